import pytest

from code_context.report.bundle_page import framed
from support.action_runner import BREAK, HARMLESS, edited
from support.github import READ_ONLY

NEW_FUNCTION = edited(
    "search/words.py",
    "def split_words",
    "def first(text):\n            return split_words(text)[0]\n\n\n        def split_words",
)
REFRESH = "code-context/refresh"


def tip(runner, branch="main"):
    return runner.hosted.git("rev-parse", branch)


def changed_by(runner, commit):
    return runner.hosted.git("diff-tree", "-r", "--name-only", "--no-commit-id", commit).split()


def test_only_our_files_are_committed_once_and_they_serve_as_a_baseline(runner):
    theirs = {".code-context/notes.md": "mine\n", ".code-context/bundles/BUNDLE.offer.md": "# Our offer\n"}
    gone = {".code-context/bundles/BUNDLE.gone.md": framed("Gone", "index", "Old.")}
    source = runner.push("main", theirs | gone | HARMLESS)
    step = runner.on_push(publish="commit")
    ours = tip(runner)
    assert (step.outputs["commit"], tip(runner, "main^"), runner.hosted.artifacts) == (ours, source, [])
    bundles = {f".code-context/bundles/BUNDLE.{area}.md" for area in ("gone", *step.json("scores"))}
    assert set(changed_by(runner, ours)) == {".code-context/CONTEXT.md", ".code-context/manifest.json", *bundles}
    assert (step.checkout.git("status", "--porcelain"), step.checkout.git("rev-parse", "HEAD")) == ("", source)

    assert runner.on_push(before=source, publish="commit").outputs["status"] == "skipped"
    assert "main is up to date" in runner.step("schedule", {}, publish="commit").log
    step = runner.on_pull(runner.open_pull(BREAK), publish="commit")
    assert "Starting from the bundles committed on main." in step.log
    assert (tip(runner), len(runner.hosted.artifacts), step.checkout.git("status", "--porcelain")) == (ours, 1, "")


def test_a_refresh_announces_the_edit_that_it_replaces_and_refuses_a_foreign_page(runner):
    runner.push("main", {".code-context/CONTEXT.md": "# Our glossary\n"} | HARMLESS)
    source = tip(runner)
    assert "CONTEXT.md, which code-context did not write" in runner.on_push(publish="commit").log
    assert tip(runner) == source

    runner.push("main", {".code-context/CONTEXT.md": None} | NEW_FUNCTION)
    assert "by hand" not in runner.on_push(publish="commit").log
    edit = runner.push("main", {".code-context/CONTEXT.md": "# Better words\n", "NOTES.md": "Mine.\n"})
    assert f"git show {edit[:12]}:.code-context/CONTEXT.md" in runner.on_push(publish="commit").log
    assert tip(runner, "main^") == edit


def test_a_lost_race_is_retried_on_top_of_the_persons_commit(runner, over_http):
    won = []
    runner.github.fail("POST", "receive-pack", before=lambda: won.append(runner.push("main", {"NOTES.md": "Mine.\n"})))
    step = runner.on_push(publish="commit")
    assert (step.outputs["commit"], tip(runner, "main^")) == (tip(runner), won[0])


@pytest.mark.parametrize("branch", ["main", "context"])
def test_a_slow_refresh_does_not_replace_a_newer_one(runner, branch):
    old = tip(runner)
    runner.push("main", NEW_FUNCTION)
    newer = runner.on_push(publish="commit", branch=branch).outputs["commit"]
    assert "moved on" in runner.on_push(sha=old, publish="commit", branch=branch).log
    assert tip(runner, branch) == newer


def test_a_named_branch_grows_by_one_commit_for_each_change(runner):
    first = runner.on_push(publish="commit", branch="context").outputs["commit"]
    source = runner.push("main", NEW_FUNCTION)
    step = runner.on_push(publish="commit", branch="context")
    assert "Starting from the bundles committed on context." in step.log
    assert (tip(runner), tip(runner, "context"), tip(runner, "context^")) == (source, step.outputs["commit"], first)


def test_a_refused_push_gets_its_remedy_and_falls_back_to_an_artifact(runner, over_http):
    runner.hosted.protect("main")
    step = runner.on_push(publish="commit")
    assert (step.status, step.outputs["status"], len(runner.hosted.artifacts)) == (0, "partial", 1)
    assert "GH006" in step.summary
    assert "publish: pull_request" in step.summary

    token = runner.github.token(permissions=READ_ONLY)
    step = runner.on_push(publish="commit", github_token=token, env={"ACTIONS_RESULTS_URL": ""})
    assert (step.status, step.outputs["status"]) == (1, "failed")
    assert "permissions:\n  contents: write" in step.summary


def test_one_refresh_pull_request_is_kept_until_a_person_adds_to_it(runner):
    hosted = runner.hosted
    runner.github.fail("POST", "/pulls$", 502, stored=True)
    first = runner.on_push(publish="pull_request").outputs["commit"]
    runner.step("workflow_dispatch", {}, publish="pull_request")
    assert tip(runner, REFRESH) == first

    source = runner.push("main", NEW_FUNCTION)
    runner.on_push(publish="pull_request")
    assert (tip(runner), tip(runner, f"{REFRESH}^"), list(hosted.pulls)) == (source, source, [1])

    personal = runner.push(REFRESH, {"NOTES.md": "Mine.\n"})
    runner.push("main", HARMLESS)
    assert "not ours" in runner.on_push(publish="pull_request").summary
    assert tip(runner, REFRESH) == personal


@pytest.mark.parametrize("where", ["under", "within"])
def test_a_refresh_branch_that_ends_in_our_commit_is_kept_if_it_holds_other_work(runner, where):
    if where == "under":
        runner.push(REFRESH, {"NOTES.md": "Mine.\n"}, start="main")
    ours = runner.on_push(publish="commit", branch=REFRESH).outputs["commit"]
    if where == "within":
        runner.dev.git("fetch", "-q", "origin", REFRESH)
        runner.dev.git("checkout", "-q", ours)
        runner.dev.write({"README.md": "Tidied.\n"})
        runner.dev.git("commit", "-qa", "--amend", "--no-edit", GIT_COMMITTER_NAME="tidy[bot]")
        runner.dev.git("push", "-qf", "origin", f"HEAD:{REFRESH}")
    before = tip(runner, REFRESH)
    runner.push("main", NEW_FUNCTION)
    assert "not ours" in runner.on_push(publish="pull_request").summary
    assert tip(runner, REFRESH) == before


def test_a_refresh_that_a_rewind_made_wrong_is_withdrawn_and_a_named_branch_is_always_made(runner):
    runner.on_push(publish="commit")
    runner.push("main", NEW_FUNCTION)
    assert runner.on_push(publish="pull_request").outputs["commit"] == tip(runner, REFRESH)
    runner.hosted.git("update-ref", "refs/heads/main", "main^")
    runner.on_push(publish="pull_request")
    runner.on_push(publish="commit", branch="context")
    assert runner.hosted.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split() == ["context", "main"]


def test_a_branch_whose_name_is_in_the_way_is_not_taken_for_a_lost_race(runner):
    runner.hosted.git("branch", "code-context", "main")
    assert "Set `branch` to another name." in runner.on_push(publish="pull_request").summary


def test_a_passing_fault_of_the_git_server_is_outlasted(runner, over_http):
    runner.github.fail("GET", "/info/refs", 503)
    runner.github.fail("POST", "receive-pack", 502, stored=True)
    source, step = tip(runner), runner.on_push(publish="commit")
    assert (step.outputs["status"], step.outputs["commit"]) == ("completed", tip(runner)), step.log
    assert tip(runner, "main^") == source


def test_merging_the_refresh_pull_request_opens_no_other(runner):
    before = tip(runner)
    runner.on_push(publish="pull_request")
    runner.hosted.merge_pull(1)
    assert runner.on_push(before=before, publish="pull_request").outputs["status"] == "skipped"
    assert "main is up to date" in runner.step("schedule", {}, publish="pull_request").log
    assert list(runner.hosted.pulls) == [1]


def test_a_large_repository_keeps_its_parse_cache_in_an_artifact_that_may_fail_quietly(runner, monkeypatch):
    monkeypatch.setattr("code_context.events.delivery.FILES_WORTH_A_CACHE", 7)
    assert runner.on_push(publish="commit").outputs["commit"] == tip(runner)
    step = runner.on_pull(runner.open_pull(BREAK), publish="commit")
    assert "Starting from the bundles committed on main." in step.log
    assert [line for line in step.log.splitlines() if line.startswith("Parsing")] == ["Parsing 1 file"]

    runner.github.fail("GET", "/actions/artifacts$", 403)
    runner.github.fail("POST", "/CreateArtifact$", 403)
    runner.push("main", NEW_FUNCTION)
    step = runner.on_push(publish="commit")
    assert (step.outputs["status"], step.outputs["commit"]) == ("completed", tip(runner))
    assert "The parse cache was not uploaded" in step.log
    assert "::warning" not in step.log
