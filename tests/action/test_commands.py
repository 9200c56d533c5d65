from shutil import rmtree

import pytest

from code_context import pipeline


def test_a_mistyped_command_is_explained_to_writers_only(runner):
    hosted, pull = runner.hosted, runner.open_pull({"NOTES.md": "Notes.\n"})
    hosted.permissions["ada"] = "write"
    for body, login in (("/context focsu billing", "mallory"), ("/contextual help", "ada")):
        assert runner.on_comment(pull, body, login).outputs["status"] == "skipped"
    assert [comment["user"]["login"] for comment in hosted.comments] == ["mallory", "ada"]

    step = runner.on_comment(pull, "/context focsu billing")
    assert (step.status, hosted.artifacts, hosted.check_runs) == (0, [], [])
    assert "Did you mean /context focus?" in hosted.comments[-1]["body"]
    assert "| `/context ask <question>` |" in hosted.comments[-1]["body"]

    runner.on_comment(pull, "/context @bob<img/src=x>")
    assert "@bob" not in hosted.comments[-1]["body"]
    assert "<img" not in hosted.comments[-1]["body"]


@pytest.mark.parametrize(
    ("fault", "status", "reply"),
    [("closed", 0, "Pull request 1 is closed."), ("fetch", 1, "can be reached"), ("crash", 1, "ZeroDivisionError")],
)
def test_a_command_that_cannot_be_followed_tells_a_writer_why(runner, over_http, monkeypatch, fault, status, reply):
    hosted, pull = runner.hosted, runner.open_pull({"NOTES.md": "Notes.\n"})
    hosted.permissions["ada"] = "write"
    if fault == "closed":
        hosted.pulls[1]["state"] = "closed"
    elif fault == "fetch":
        runner.github.fail("GET", "/info/refs", 403)
    else:
        monkeypatch.setattr(pipeline, "analyze", lambda *_: 1 / 0)
    runner.on_comment(pull, "/context", "mallory")
    assert runner.on_comment(pull, "/context").status == status
    assert [comment["user"]["login"] for comment in hosted.comments] == ["mallory", "ada", "github-actions[bot]"]
    assert reply in hosted.comments[-1]["body"]


def test_a_writer_is_told_of_a_wrong_workflow_but_never_of_an_input_s_value(runner):
    hosted, pull = runner.hosted, runner.open_pull({"NOTES.md": "Notes.\n"})
    hosted.permissions["ada"] = "write"
    wrong = {"publish": "from-a-secret", "full": "perhaps", "comment_key": "api"}
    assert runner.on_comment(pull, "/context", "mallory", **wrong).status == 2
    assert runner.on_comment(pull, "/context", **wrong).status == 2
    assert [comment["user"]["login"] for comment in hosted.comments] == ["mallory", "ada", "github-actions[bot]"]
    reply = hosted.comments[-1]["body"]
    assert reply.startswith("<!-- code-context-api answer")
    assert "inputs or settings is wrong" in reply
    assert "perhaps" not in reply
    assert "from-a-secret" not in reply

    assert runner.on_comment(pull, "/context", prepare=lambda checkout: rmtree(checkout.path / ".git")).status == 1
    assert "Add a step with actions/checkout" in hosted.comments[-1]["body"]
