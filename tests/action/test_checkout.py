"""Each way to check out, and what later steps find. After every step, the runner asserts an unchanged git directory."""

import json
import os
import signal
import subprocess

import pytest

from code_context import pipeline
from support.action_runner import BREAK, HARMLESS, edited
from support.repos import Repo


def add_history(runner, commits, branch="main", start=0):
    """Many commits at once, each of which edits NOTES.md."""
    script = [f"reset refs/heads/{branch}\nfrom {runner.hosted.git('rev-parse', branch)}\n"]
    for number in range(start, start + commits):
        header = f"commit refs/heads/{branch}\ncommitter Ada <ada@example.com> {1_710_000_000 + number} +0000\ndata 0\n"
        script.append(f"{header}M 644 inline NOTES.md\ndata <<END\n{number}\nEND\n")
    subprocess.run(
        ["git", "fast-import", "--quiet"], input="".join(script).encode(), cwd=runner.hosted.path, check=True
    )


@pytest.fixture
def fetched(monkeypatch):
    """How many commits the clone held of each analysed head."""
    counts, analyze = [], pipeline.analyze

    def counting(workspace, request, model):
        counts.append(int(workspace.repo.text("rev-list", "--count", request.merged or request.head)))
        return analyze(workspace, request, model)

    monkeypatch.setattr(pipeline, "analyze", counting)
    return counts


def test_later_steps_find_a_clean_and_ordinary_shallow_checkout(runner, fetched):
    add_history(runner, 45)
    pull, bound = runner.open_pull(BREAK), {"CODE_CONTEXT_HISTORY_DEPTH": "30"}
    step = runner.on_pull(pull, env=bound)
    assert (step.outputs["output_dir"], step.checkout.git("status", "--porcelain")) == (".code-context", "")
    assert step.checkout.git("rev-list", "--count", "HEAD") == "1"

    def unshallow(checkout):
        checkout.git("fetch", "-q", "--unshallow", "origin", pull["merge_commit_sha"])

    unshallow(step.checkout)
    assert "Ada" in step.checkout.git("blame", "NOTES.md", GIT_NO_LAZY_FETCH="1")
    runner.on_pull(pull, env=bound, prepare=unshallow)
    assert 30 < fetched[0] < 45
    assert fetched[1] == 48  # A full clone is not cut.


def test_a_checkout_with_a_path_is_found_beside_another_repository(runner):
    place = {"physicalLocation": {"artifactLocation": {"uri": "billing/tax.py"}, "region": {"startLine": 4}}}
    result = {"ruleId": "hole", "level": "error", "message": {"text": "An open hole"}, "locations": [place]}
    report = json.dumps({"runs": [{"tool": {"driver": {"name": "gosec"}}, "results": [result]}]})

    def add_tools(checkout):
        tools = Repo(checkout.path.parents[1] / "a-tool")
        tools.commit({"tool.py": "pass\n"})
        tools.git("remote", "add", "origin", f"{runner.github.url}/octo/tool")
        checkout.write({"scan.sarif": report})

    options = {"checkout_with": {"path": "src/shop"}, "prepare": add_tools, "sarif": "scan.sarif"}
    step = runner.on_pull(runner.open_pull(BREAK), **options)
    assert (step.outputs["broken"], step.outputs["context_path"]) == ("1", ".code-context/CONTEXT.md"), step.log
    assert (step.workspace / ".code-context/CONTEXT.md").is_file()
    assert "An open hole" in step.summary

    def put_tools_around(checkout):
        Repo(checkout.path.parent).write({".git/info/exclude": "/shop/\n"})

    step = runner.on_push(checkout_with={"path": "shop"}, prepare=put_tools_around)
    assert (step.outputs["output_dir"], Repo(step.workspace).git("status", "--porcelain")) == (".code-context", "")

    step = runner.on_push(checkout_with={"path": "shop"}, publish="commit")
    assert step.outputs["output_dir"] == "shop/.git/code-context/output"
    assert step.outputs["commit"] == runner.hosted.git("rev-parse", "main")


@pytest.mark.parametrize("left_out", ["tree:0", "blob:none"])
def test_a_partial_checkout_has_the_same_history_and_result(runner, over_http, fetched, left_out):
    add_history(runner, 60)
    pull, bound = runner.open_pull(BREAK), {"CODE_CONTEXT_HISTORY_DEPTH": "30"}

    def all_commits(checkout):  # fetch-depth: 0
        checkout.git("fetch", "-q", "--unshallow", f"--filter={left_out}", f"file://{runner.hosted.path}", "main")

    step = runner.on_pull(pull, env=bound, checkout_with={"filter": left_out}, prepare=all_commits)
    assert (step.outputs["status"], step.outputs["broken"]) == ("completed", "1"), step.log
    assert step.json("tests") == ["tests/test_tax.py"]
    assert 30 < fetched[0] < 60


def test_an_ssh_checkout_is_fetched_and_pushed_with_the_token(runner):
    runner.push("main", HARMLESS)
    step = runner.on_push(checkout_with={"ssh_key": True}, publish="commit")
    assert step.outputs["commit"] == runner.hosted.git("rev-parse", "main"), step.log


def test_a_checkout_of_the_fork_does_not_supply_the_base(runner):
    pull = runner.open_pull(BREAK, fork=True)
    fork = runner.github.add_repository("ada/shop", runner.hosted.path)
    fork.git("update-ref", "refs/heads/main", pull["head"]["sha"])
    step = runner.step(
        "pull_request_target",
        {"pull_request": pull},
        sha=pull["head"]["sha"],
        prepare=lambda checkout: checkout.git("remote", "set-url", "origin", fork.clone_url),
    )
    assert step.outputs["broken"] == "1", step.log


@pytest.mark.parametrize("event", ["pull_request_target", "pull_request"])
def test_a_branch_far_behind_the_window_of_history_is_merged_and_reviewed(runner, event):
    runner.open_pull(BREAK)
    add_history(runner, 250)
    pull, options = runner.hosted.update_pull(1), {"review": "true", "env": {"CODE_CONTEXT_HISTORY_DEPTH": "20"}}
    if event == "pull_request":
        step = runner.on_pull(pull, **options)
    else:
        step = runner.step(event, {"pull_request": pull}, **options)
    assert (step.outputs["status"], step.outputs["broken"], len(runner.hosted.reviews)) == ("completed", "1", 1)


def test_a_merge_base_that_the_cut_hides_is_not_replaced_by_an_older_one(runner):
    """The first commit is near both tips, through a merge. From it, the two edits of one line would conflict."""
    first = runner.hosted.git("rev-parse", "main")
    runner.push("main", HARMLESS)
    runner.open_pull({**edited("billing/tax.py", "0.2", "0.3")})
    add_history(runner, 100)
    parents = ("-p", "main", "-p", first)
    runner.hosted.git("branch", "-f", "main", runner.hosted.git("commit-tree", *parents, "-m", "Merge", "main^{tree}"))
    payload = {"pull_request": runner.hosted.update_pull(1)}
    step = runner.step("pull_request_target", payload, env={"CODE_CONTEXT_HISTORY_DEPTH": "20"})
    assert step.outputs["status"] == "completed"
    assert "conflict" not in step.summary


@pytest.mark.parametrize("folder", ["../runner_temp/context", "/github/runner_temp/context"])
def test_an_output_folder_that_later_steps_cannot_find_is_refused(runner, folder):
    step = runner.on_push(output_dir=folder)
    assert (step.status, step.requests) == (2, [])
    assert "Give a folder inside the workspace" in step.log


@pytest.mark.parametrize("stop", [None, signal.SIGTERM])
def test_files_are_left_to_the_workspaces_owner_however_the_step_ends(runner, tmp_path, stop):
    # Only root can give a checkout away; for anyone else the owner is the same throughout.
    owner = 4321 if os.geteuid() == 0 else os.geteuid()

    def everything(checkout):
        return [checkout.path, *checkout.path.rglob("*")]

    def give_away(checkout):
        for path in everything(checkout):
            os.lchown(path, owner, -1)

    def cancel():
        runner.process.send_signal(stop)
        runner.process.wait()

    if stop:
        runner.github.fail("POST", "/comments$", 503, before=cancel)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    options = {"process": bool(stop), "prepare": give_away, "env": {"TMPDIR": str(scratch)}}
    step = runner.on_pull(runner.open_pull(BREAK), output_dir="build/context", **options)
    assert step.status == (143 if stop else 0)
    assert sorted(path.name for path in (step.workspace / "build/context").glob("*.md")) == ["CONTEXT.md", "comment.md"]
    assert not (step.workspace / "build/context/.gitignore").exists()  # A folder that was asked for may be committed.
    assert {path.lstat().st_uid for path in everything(step.checkout)} == {owner}
    assert not list(scratch.glob("*/objects"))


def test_nothing_that_the_checkout_configures_is_run(runner, tmp_path):
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    trap.chmod(0o755)

    def configure(checkout):
        for key in ("remote.origin.uploadpack", "remote.origin.receivepack", "core.fsmonitor", "gpg.program"):
            checkout.git("config", key, str(trap))
        checkout.git("config", "commit.gpgSign", "true")

    step = runner.on_push(prepare=configure, publish="commit")
    assert (step.outputs["commit"], (tmp_path / "ran").exists()) == (runner.hosted.git("rev-parse", "main"), False)


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_from_a_baseline_old_trees_stay_on_the_server_and_the_history_is_the_same(runner, monkeypatch, event):
    add_history(runner, 30)
    known = runner.hosted.git("rev-parse", "main~25^{tree}")
    runner.on_push()
    runner.open_pull(BREAK)
    add_history(runner, 40, start=30)  # More than the first fetch brings whole.
    pull, seen, analyze = runner.hosted.update_pull(1), [], pipeline.analyze

    def watching(workspace, request, model):
        analysis = analyze(workspace, request, model)
        seen.append((analysis.index.history, workspace.repo.sizes([known]) != [-1]))
        return analysis

    monkeypatch.setattr(pipeline, "analyze", watching)
    sha = pull["merge_commit_sha"] if event == "pull_request" else None
    for workflow in ("", "another.yml"):
        step = runner.step(event, {"pull_request": pull}, sha=sha, review="true", baseline_workflow=workflow)
        assert (step.outputs["status"], step.outputs["broken"]) == ("completed", "1"), step.log
    (history, has_tree), (cold_history, cold_has_tree) = seen
    assert (history.depth, cold_has_tree) == (71, True)
    assert history == cold_history
    assert not has_tree or not fetches_without_trees(runner.dev)


def fetches_without_trees(repo):
    """Later releases can abort, and the trees are then fetched after all."""
    return tuple(map(int, repo.git("version").split()[2].split(".")[:2])) < (2, 48)


def test_a_server_that_always_sends_trees_costs_only_bytes(runner, fetched):
    add_history(runner, 40)
    runner.on_push()
    runner.hosted.git("config", "uploadpackfilter.tree.allow", "false")
    step = runner.on_pull(runner.open_pull(BREAK))
    assert (step.outputs["status"], step.outputs["broken"]) == ("completed", "1"), step.log
    assert fetched == [41, 43]


def test_a_refresh_from_a_baseline_looks_behind_many_empty_commits(runner):
    runner.on_push()
    tip = runner.hosted.git("rev-parse", "main")
    for _ in range(25):
        tip = runner.hosted.git("commit-tree", "-p", tip, "-m", "Keep alive", "main^{tree}")
    runner.hosted.git("branch", "-f", "main", tip)
    assert runner.on_push().outputs["status"] == "completed"


def test_a_baseline_may_describe_files_that_stayed_on_the_server(runner):
    runner.on_push(publish="commit")
    runner.push("main", edited("search/words.py", "lower", "casefold"))
    add_history(runner, 25)
    step = runner.on_pull(runner.open_pull(BREAK), publish="commit")
    assert step.outputs["status"] == "completed", step.log
    assert "Starting from the bundles committed on main" in step.log
