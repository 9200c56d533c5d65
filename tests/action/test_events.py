import json
from importlib.util import find_spec

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from code_context.errors import UsageError
from code_context.events import handler
from code_context.events.commands import parse_command
from code_context.events.jobs import Command, CommandJob, Ignored, Job, PullRequestJob, RefreshJob
from code_context.events.payload import parse_event
from code_context.github.model import Repo

A, B, ZEROS = "a" * 40, "b" * 40, "0" * 40
PULL = {"number": 3, "head": {"sha": A}, "base": {"sha": B}}


def parse(name, payload, **run):
    return parse_event(name, json.dumps(payload).encode(), **run)


def comment(body, login="ada", issue=None, action="created"):
    issue = issue or {"number": 3, "pull_request": {}}
    return {"action": action, "issue": issue, "comment": {"id": 9, "body": body, "user": {"login": login}}}


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/context", Command("rerun")),
        ("\ufeff\r\n  /Context \r\nfull of hope", Command("rerun")),
        ("/context FULL", Command("full")),
        ("/context focus `src/a b.py`\r\nthanks", Command("focus", "src/a b.py")),
        ("/context ask who calls\r\n`total`?", Command("ask", "who calls `total`?")),
        ("/context ask", Command("help", "/context ask needs a question.")),
        ("/context focus\nbilling", Command("help", "/context focus needs words or a path, on the same line.")),
        ("/context focus ``", Command("help", "/context focus needs words or a path, on the same line.")),
        ("/context Focsu billing", Command("help", '"Focsu" is not a command. Did you mean /context focus?')),
        ("/context billing", Command("help", '"billing" is not a command.')),
        ("/context ghp_" + "aB3" * 20, Command("help", '"[redacted]" is not a command.')),
        ("/context help", Command("help")),
        ("/context-menu is broken", None),
        ("/context/page.tsx moved", None),
        ("/contxt", None),
        ("/contextual", None),
        ("> /context", None),
        ("> you wrote\n/context", None),
        ("```\n/context\n```", None),
        ("    /context", None),
        ("\t/context", None),
        ("<!--\n/context\n-->", None),
        ("try /context", None),
        (
            "/context ask " + "x" * 2001,
            Command("help", "/context ask takes at most 2,000 characters."),
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_commands(body, command):
    assert parse_command(body) == command


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(["/context", " ", "    ", "\t", "\n", "\r\n", ">", "```", "ask", "focus", "\0"])
        | st.text(max_size=3)
    )
)
def test_a_command_is_only_ever_the_start_of_a_plain_paragraph(parts):
    body = "".join(parts)
    if command := parse_command(body):
        block, inline = MarkdownIt().parse(body.removeprefix("\ufeff"))[:2]
        assert (block.type, block.level) == ("paragraph_open", 0)
        assert inline.content.lower().startswith("/context")
        assert "\n" not in command.argument


@pytest.mark.parametrize(
    ("name", "payload"),
    [
        ("pull_request", {"action": "closed", "pull_request": PULL}),
        ("pull_request_target", {"action": "labeled", "pull_request": {**PULL, "state": "closed"}}),
        ("push", {"ref": "refs/heads/old", "after": ZEROS}),
        ("issue_comment", comment("/context", login="helper[bot]")),
        ("issue_comment", comment("/context", issue={"number": 3})),
        ("issue_comment", comment("/context", action="edited")),
        ("workflow_run", {"workflow_run": {"event": "push", "head_sha": A}}),
        ("check_run", {"action": "completed", "check_run": {"external_id": "3"}}),
        ("star", {}),
    ],
)
def test_events_with_nothing_to_do(name, payload):
    assert isinstance(parse(name, payload), Ignored)


def test_jobs_survive_a_queue():
    jobs = [parse("pull_request", {"pull_request": PULL}, sha=B), parse("issue_comment", comment("/context full"))]
    assert (jobs[0].merged, jobs[1]) == (
        B,
        CommandJob(repo=Repo(), number=3, comment_id=9, author="ada", command=Command("full")),
    )
    assert msgspec.json.decode(msgspec.json.encode(jobs), type=list[Job]) == jobs


def test_a_privileged_run_does_not_take_its_own_commit_for_the_merge():
    assert parse("pull_request_target", {"pull_request": PULL}, sha=B).merged is None


def test_a_schedule_needs_no_payload():
    assert parse_event("schedule", b"", A, "refs/heads/main") == RefreshJob(repo=Repo(), head=A)


def test_the_rerun_button_finds_a_forks_pull_request():
    event = {"action": "rerequested", "check_run": {"external_id": "3", "pull_requests": []}}
    assert parse("check_run", event) == PullRequestJob(repo=Repo(), number=3)


@pytest.mark.parametrize("sha", ["--upload-pack=x", A + "\n", "main"])
def test_only_a_commit_id_passes_for_one(sha):
    with pytest.raises(UsageError, match="not understood"):
        parse("pull_request", {"pull_request": {**PULL, "head": {"sha": sha}}})


KEYS = "action pull_request number head base sha issue comment id body user workflow_run merge_group check_run after"
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from([A, "created", "rerequested", "/context"]),
    lambda inner: st.dictionaries(st.sampled_from(KEYS.split()), inner),
)


@given(st.sampled_from(["pull_request", "push", "issue_comment", "workflow_run", "merge_group", "check_run"]), VALUES)
def test_any_payload_is_a_job_or_a_usage_error(name, payload):
    try:
        assert isinstance(parse(name, payload), Job)
    except UsageError as error:
        assert name in error.cause


def test_the_modules_that_are_imported_during_the_fetches_exist():
    """A failure there is silent, and would only make every run slower."""
    assert all(map(find_spec, handler._NEEDED_LATER))
