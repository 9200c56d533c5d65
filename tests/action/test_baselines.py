import shutil
from datetime import UTC, datetime

import pytest

from code_context.report.bundle_page import framed
from support.action_runner import BREAK, HARMLESS, WORKFLOW
from support.github import ALL_PERMISSIONS
from support.repos import Repo


def days_kept(artifact):
    return round((datetime.fromisoformat(artifact["expires_at"]) - datetime.now(UTC)).total_seconds() / 86_400)


def started_from(artifact):
    return f"Starting from the artifact {artifact['name']} of run {artifact['workflow_run']['id']}."


@pytest.fixture
def baseline(runner):
    runner.on_push()
    return runner.hosted.artifacts[0]


def test_a_pull_request_starts_from_its_bases_artifact_within_twelve_requests(runner, baseline):
    pull = runner.open_pull(BREAK)
    runner.push("main", {"NOTES.md": "Later work.\n"})
    runner.step("schedule", {}, env={"GITHUB_RETENTION_DAYS": "30"})
    for _ in range(2):
        step = runner.on_pull(pull)
        assert started_from(baseline) in step.log
        assert len([request for request in step.requests if ".git/" not in request.path]) <= 12
    assert "cache.sqlite" in runner.files_of(baseline)
    assert [days_kept(artifact) for artifact in runner.hosted.artifacts[:3]] == [7, 30, 7]


def test_artifacts_of_the_wrong_origin_are_never_downloaded(runner, baseline):
    hosted, pull = runner.hosted, runner.open_pull(BREAK)
    sha = pull["base"]["sha"]
    for run in (
        hosted.start_run("push", "main", sha, WORKFLOW, head_repository_id=1),
        hosted.start_run("push", "feature", sha),
        hosted.start_run("pull_request", "main", sha),
        hosted.start_run("workflow_run", "main", sha),
        hosted.start_run("push", "main", sha, ".github/workflows/other.yml"),
    ):
        planted = hosted.add_artifact(run, "code-context", hosted.archives[baseline["id"]])
    assert started_from(baseline) in runner.on_pull(pull).log
    assert len(runner.github.sent("GET", "/zip$")) == 1
    assert started_from(planted) in runner.on_pull(pull, baseline_workflow="other.yml").log


@pytest.mark.parametrize(("fault", "notice"), [("expired", "expired"), ("digest", "digest"), ("zip", "damaged")])
def test_a_bad_baseline_is_ignored_with_a_notice(runner, baseline, fault, notice):
    if fault == "expired":
        baseline["expired"] = True
    else:
        runner.hosted.archives[baseline["id"]] = b"PK not a zip"
        baseline["digest"] = baseline["digest"] if fault == "digest" else None
    step = runner.on_pull(runner.open_pull(BREAK))
    assert step.outputs["status"] == "completed"
    assert notice in step.log
    assert "Starting from nothing." in step.log


def test_without_actions_read_the_run_names_it_and_goes_on(runner):
    step = runner.on_push(github_token=runner.github.token(permissions={**ALL_PERMISSIONS, "actions": None}))
    assert step.outputs["status"] == "completed"
    assert "permissions:\n  actions: read" in step.summary


def test_with_no_artifact_service_only_a_run_that_wants_an_artifact_warns(runner):
    pull, no_service = runner.open_pull(BREAK), {"ACTIONS_RESULTS_URL": ""}
    assert "`include-hidden-files: true`" in runner.on_pull(pull, env=no_service).summary
    assert "no artifact service" not in runner.on_pull(pull, env=no_service, publish="commit").summary


def test_a_second_attempt_replaces_its_artifact(runner):
    run = runner.hosted.start_run("push", "main", runner.hosted.git("rev-parse", "main"))
    urls = [runner.on_push(run=run).outputs["artifact_url"] for _ in range(2)]
    (artifact,) = runner.hosted.artifacts
    assert urls[1].endswith(str(artifact["id"]))


def test_a_force_push_and_a_schedule_refresh_but_a_tag_makes_no_baseline(runner, baseline):
    hosted, first = runner.hosted, baseline["workflow_run"]["head_sha"]
    runner.push("main", BREAK)
    runner.push("main", HARMLESS, start=first)
    assert started_from(baseline) in runner.on_push(before="f" * 40).log
    runner.step("schedule", {"repository": {}})
    hosted.git("update-ref", "refs/tags/main", first)
    step = runner.on_push(ref="refs/tags/main", publish="commit")
    assert [artifact["name"] for artifact in hosted.artifacts] == [*["code-context"] * 3, f"code-context-{first[:12]}"]
    assert step.outputs["commit"] == ""
    assert [days_kept(artifact) for artifact in hosted.artifacts] == [7, 7, 35, 7]


def pull_into(runner, clone, *args):
    variables = {"GITHUB_API_URL": runner.github.url, "GH_TOKEN": runner.github.token("ada")}
    return clone.run("pull", *args, **variables)


@pytest.fixture
def clone(runner, tmp_path):
    shutil.copytree(runner.dev.path, tmp_path / "laptop")
    laptop = Repo(tmp_path / "laptop")
    laptop.git("remote", "set-url", "origin", "git@github.com:octo/shop.git")
    return laptop


def test_pull_downloads_the_bundles_and_says_which_are_stale(runner, baseline, clone):
    clone.commit(HARMLESS)
    gone = framed("Gone", "index", "Old.")
    clone.write({".code-context/bundles/BUNDLE.gone.md": gone, ".code-context/bundles/BUNDLE.offer.md": "mine"})
    done = pull_into(runner, clone)
    assert "1 commit behind HEAD. Stale, as their files differ here: 1 of " in done.stdout, done.stderr
    folder = clone.path / ".code-context"
    here = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
    uploaded = runner.files_of(baseline)
    del uploaded["cache.sqlite"]
    (copy,) = (name for name in here if name.startswith("replaced/"))
    del here[".gitignore"]
    assert here == {**uploaded, "bundles/BUNDLE.offer.md": b"mine", copy: gone.encode()}


def test_pull_takes_a_forks_bundles_only_when_told_to(runner, clone):
    runner.on_pull(runner.open_pull(BREAK, fork=True))
    for args, remedy in (((), "no trusted artifact"), (("--pr", 1), "--allow-fork")):
        refused = pull_into(runner, clone, *args)
        assert (refused.returncode, remedy in refused.stderr) == (1, True)
        assert not (clone.path / ".code-context").exists()
    assert "a commit that this clone lacks" in pull_into(runner, clone, "--pr", 1, "--allow-fork").stdout


def test_pull_names_the_pull_requests_commit_though_a_comment_started_the_run(runner, clone):
    runner.hosted.permissions["ada"] = "write"
    pull = runner.open_pull(HARMLESS)
    runner.on_comment(pull, "/context")
    assert f"made from {pull['head']['sha'][:12]}" in pull_into(runner, clone, "--pr", 1).stdout
