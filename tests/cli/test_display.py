import json
import pty
import re
import termios
import threading

import pytest

from code_context.cli.display import JsonLinesProgress, PlainProgress
from code_context.cli.live import LiveProgress


def test_json_lines_tell_a_failed_stage_from_a_finished_one(capsys):
    progress = JsonLinesProgress()
    with progress.stage("One"):
        progress.warn("two\nlines")
    with pytest.raises(KeyError), progress.stage("Two"):
        raise KeyError
    events = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
    told = [event.get("state") or event["text"] for event in events]
    assert told == ["started", "two\nlines", "done", "started", "failed"]


def test_a_log_gets_one_inert_line_for_each_change_of_state(capsys):
    progress = PlainProgress()
    progress.team("core", "running", "read\n::error::x")
    progress.team("core", "running", "search")
    assert capsys.readouterr() == ("", "team: core running read ::error::x\n")


def test_a_terminal_keeps_a_line_for_each_state_of_a_team_and_gets_no_escapes(capsys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    progress, threads = LiveProgress(), threading.active_count()
    with progress.stage("Studying"), progress.stage("Scouts"):
        progress.team("core", "running", "read")
        progress.team("core", "running", "search")
        progress.team("core", "completed", "3 findings\x1b[2J")
    out, err = capsys.readouterr()
    kept = [line.rpartition("\r")[2] for line in err.split("\n")]
    assert kept[:2] == ["  core  running  read", "  core  completed  3 findings[2J"]
    assert (out, "\x1b" in err, threading.active_count()) == ("", False, threads)


def test_the_spinner_fits_the_terminal_though_standard_output_is_no_terminal(monkeypatch):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 20))
    with open(terminal, "w", encoding="utf-8") as stream, open(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr("sys.stderr", stream)
        drawn = b""
        with LiveProgress().stage("Parsing a great many files"):
            while b"Parsing" not in drawn:
                drawn += shown.read(1000)
    assert re.search(r"Parsing[^\r\x1b]*", drawn.decode(errors="replace"))[0] == "Parsing a great …"
