import json
import os
import signal
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

from code_context.app.confinement import Bounds, Interrupted, OutOfTime, run_confined

BOUNDS = Bounds(seconds=30, memory_bytes=200_000_000, file_bytes=100_000, silence_seconds=30)
PR_SET_CHILD_SUBREAPER = 36
PRELUDE = "import json, os, subprocess, time\nfrom code_context.app.confinement import confine\nmessage = confine()\n"


def run(code, wanted=lambda: True, message=b"hello", **bounds):
    return run_confined([sys.executable, "-I", "-c", PRELUDE + code], message, replace(BOUNDS, **bounds), wanted)


def test_the_child_gets_its_message_and_no_secret_of_the_app(monkeypatch, capfd):
    for name in ("APP_PRIVATE_KEY", "WEBHOOK_SECRET", "DATABASE_URL"):
        monkeypatch.setenv(name, "top-secret")
        monkeypatch.setenv(f"CODE_CONTEXT_{name}", "top-secret")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-the-model")
    assert run("print(json.dumps([len(message.strip()), list(os.environ.values())]))", message=b"x" * 200_000) == (
        0,
        "",
    )
    length, values = json.loads(capfd.readouterr().err)
    assert length == 200_000
    assert "for-the-model" in values
    assert "top-secret" not in values


def test_memory_and_files_are_bounded(tmp_path):
    assert run("bytearray(50_000_000)") == (0, "")
    assert run("bytearray(300_000_000)")[1].endswith("MemoryError\n")
    assert run(f"open({str(tmp_path / 'big')!r}, 'wb').write(bytes(500_000))")[0] == 1
    assert (tmp_path / "big").stat().st_size == 100_000


def test_a_slow_child_is_stopped():
    with pytest.raises(OutOfTime):
        run("time.sleep(60)", seconds=0.2)


def test_an_unwanted_child_takes_its_own_children_along(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    started = tmp_path / "started"
    with pytest.raises(Interrupted):
        script = f"exec 3>{pipe}; touch {started}; sleep 60; echo survived >&3"
        run(f"subprocess.run({script!r}, shell=True)", wanted=lambda: not started.exists())
    os.set_blocking(reader, True)
    assert os.read(reader, 100) == b""


def test_a_child_ends_itself_when_its_worker_freezes():
    assert run("time.sleep(60)", wanted=lambda: time.sleep(0.5) or True, silence_seconds=0.2)[0] == -signal.SIGKILL


def test_a_worker_that_inherits_orphans_as_process_1_does_keeps_no_zombie():
    child = [sys.executable, "-I", "-c", PRELUDE + "subprocess.Popen(['sleep', '60'])"]
    worker = f"""
import ctypes, os
from code_context.app.confinement import Bounds, run_confined
assert ctypes.CDLL(None).prctl({PR_SET_CHILD_SUBREAPER}, 1, 0, 0, 0) == 0
assert run_confined({child!r}, b"", {BOUNDS!r}, lambda: True)[0] == 0
print(os.wait())
"""
    done = subprocess.run([sys.executable, "-I", "-c", worker], capture_output=True, text=True)
    assert "ChildProcessError" in done.stderr, done
