"""Wrong inputs, broken configuration, odd checkouts and our own crashes."""

import json

import pytest

from code_context import pipeline
from code_context.events import delivery
from code_context.index.config import CONFIG_PATH
from support.action_runner import BREAK, HARMLESS

MISSPELT = {CONFIG_PATH: 'exlude = ["billing/"]\n'}


def test_a_bad_input_is_one_inert_error_with_its_remedy(runner):
    step = runner.on_push(publish="##[warning]wiki", process=True)
    assert (step.status, step.outputs["status"], step.requests) == (2, "failed", [])
    (line,) = step.log.splitlines()
    assert line.startswith("::error::The setting publish")
    assert "artifact, commit" in line
    assert "##[" not in line


def test_a_crash_is_reported_without_its_token_or_commands(runner, monkeypatch):
    token = runner.github.token()

    def crash(*_):
        raise ValueError(f"{token}\n::stop-commands::x")

    monkeypatch.setattr(pipeline, "analyze", crash)
    step = runner.on_push(github_token=token)
    assert (step.status, step.outputs["status"]) == (1, "failed")
    assert "ValueError: ***\n- ::stop-commands::x" in step.log
    assert "crashed (ValueError)" in step.summary


def test_a_publisher_that_crashes_stops_no_other(runner, monkeypatch):
    monkeypatch.setattr(delivery, "output_files", lambda analysis: 1 / 0)
    step = runner.on_pull(runner.open_pull(BREAK))
    assert (step.outputs["status"], len(runner.hosted.comments)) == ("partial", 1)
    assert "The artifact was not published. ZeroDivisionError" in step.summary


def test_a_pull_request_that_breaks_the_configuration_is_told_so(runner):
    step = runner.on_pull(runner.open_pull(HARMLESS | MISSPELT), comment="findings")
    assert step.outputs["status"] == "completed"
    assert "After this change, " in runner.hosted.comments[0]["body"]
    assert "Did you mean 'exclude'?" in runner.hosted.comments[0]["body"]


def test_a_broken_configuration_fails_the_refresh_but_no_pull_request(runner):
    runner.push("main", MISSPELT)
    assert runner.on_push().status == 1

    step = runner.on_pull(runner.open_pull(BREAK))
    assert (step.status, step.outputs["broken"]) == (0, "1")
    assert "Did you mean 'exclude'?" in runner.hosted.comments[0]["body"]

    runner.push("feature", {CONFIG_PATH: 'exclude = ["billing/"]\n'})
    step = runner.on_pull(runner.hosted.update_pull(1))
    assert (step.status, step.outputs["broken"]) == (0, "1")  # The correction is not obeyed before it is merged.
    assert "this change corrects" in runner.hosted.comments[0]["body"]


@pytest.mark.parametrize(("event", "shown"), [("pull_request", True), ("pull_request_target", False)])
def test_a_scan_counts_only_for_the_commit_that_was_checked_out(runner, event, shown):
    place = {"physicalLocation": {"artifactLocation": {"uri": "billing/tax.py"}, "region": {"startLine": 5}}}
    result = {"ruleId": "hole", "level": "error", "message": {"text": "An open hole"}, "locations": [place]}
    report = json.dumps({"runs": [{"tool": {"driver": {"name": "gosec"}}, "results": [result]}]})
    options = {"prepare": lambda checkout: checkout.write({"scan.sarif": report}), "sarif": "scan.sarif"}
    pull = runner.open_pull(HARMLESS, fork=True)
    step = runner.on_pull(pull, **options) if shown else runner.step(event, {"pull_request": pull}, **options)
    assert ("An open hole" in step.summary, "were left out" in step.log) == (shown, not shown)


def test_the_workspace_itself_is_no_output_folder(runner):
    runner.push("main", {"manifest.json": "{}\n"})
    step = runner.on_push(output_dir=".")
    assert (step.outputs["output_dir"], step.checkout.git("status", "--porcelain")) == (".git/code-context/output", "")


def test_a_full_checkout_needs_no_origin_and_a_terse_reply_about_the_pull_request_will_do(runner):
    pull = runner.open_pull(BREAK)

    def detach(checkout):
        checkout.git("fetch", "-q", "--unshallow", "origin", pull["head"]["sha"])
        checkout.git("remote", "remove", "origin")

    runner.github.fail("GET", "/pulls/1$", 200)
    step = runner.step("pull_request", {"pull_request": pull}, sha=pull["head"]["sha"], prepare=detach)
    assert (step.outputs["status"], len(runner.hosted.comments)) == ("completed", 1)


def test_a_committed_baseline_that_cannot_be_fetched_only_costs_a_warning(runner, tmp_path):
    def cut_off(checkout):
        checkout.git("fetch", "-q", "--unshallow")
        checkout.git("remote", "set-url", "origin", str(tmp_path / "gone"))

    step = runner.on_push(ref="refs/tags/v1", sha=runner.hosted.git("rev-parse", "main"), prepare=cut_off)
    assert "No committed baseline could be read" in step.summary
    assert step.outputs["status"] == "completed"
