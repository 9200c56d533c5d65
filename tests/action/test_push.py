"""Committing and pushing given pages: no one's work is lost, and nothing else in the tree changes."""

import os

import pytest

from code_context.errors import CodeContextError
from code_context.git import remote
from code_context.git.clone import lasting_clone
from code_context.git.commits import commit_files
from code_context.git.push import push
from code_context.github.client import GitHub
from code_context.publish.branch import Refresh
from support.action_runner import HARMLESS

PAGE = ".code-context/CONTEXT.md"
MINE = {"NOTES.md": "Mine.\n"}


@pytest.fixture
def clone(runner, tmp_path):
    (tmp_path / "clone").mkdir()
    return lasting_clone(tmp_path / "clone", f"file://{runner.hosted.path}", contents=True)


def refresh_of_main(runner, clone, text="New.\n"):
    github = GitHub(runner.github.url, runner.github.token(), runner.hosted.name)
    return Refresh(clone, github, "main", remote.fetch_tip(clone, "main"), {"CONTEXT.md": text})


def blobless(clone):
    return clone.with_config(("remote.origin.promisor", "true"), ("remote.origin.partialclonefilter", "blob:none"))


def page_on(clone, parent, text=b"New.\n"):
    return commit_files(clone, parent, {PAGE: text}, name="a[bot]", email="a@example.com", message="Refresh\n")


@pytest.mark.parametrize("change", ["extend", "replace", "delete", "create"])
def test_a_branch_that_moved_since_we_looked_is_left_alone(runner, clone, change):
    main = remote.fetch_tip(clone, "main")
    seen = None
    if change != "create":
        runner.push("context", HARMLESS, start="main")
        seen = remote.fetch_tip(clone, "context")
    commit = None if change == "delete" else page_on(clone, seen if change == "extend" else main)
    theirs = runner.push("context", MINE, start="context" if seen else "main")
    assert push(clone, commit, "context", seen) is False
    assert runner.hosted.git("rev-parse", "context") == theirs


def test_pages_that_a_person_wrote_since_our_commit_stay(runner, clone):
    refresh = refresh_of_main(runner, clone)
    theirs = runner.push("main", {PAGE: "Corrected.\n"})
    assert "moved on" in refresh.commit_to("main").note
    assert runner.hosted.git("rev-parse", "main") == theirs


def test_the_pages_of_a_commit_that_a_force_push_dropped_are_not_committed(runner, clone):
    kept = runner.hosted.git("rev-parse", "main")
    runner.push("main", {"secret.py": "def withdrawn():\n    pass\n"})
    refresh = refresh_of_main(runner, clone)
    runner.hosted.git("update-ref", "refs/heads/main", kept)
    assert refresh.commit_to("main").commit == refresh.propose_on("context").commit == ""
    assert runner.hosted.git("for-each-ref", "--format=%(objectname)") == kept


def test_our_commit_is_a_persons_once_they_have_amended_it(runner, clone):
    ours = refresh_of_main(runner, clone).propose_on("context").commit
    message = runner.hosted.git("log", "-1", "--format=%B", ours)
    amended = runner.push("context", {PAGE: "Corrected.\n"}, start="main", message=message)
    with pytest.raises(CodeContextError, match="not ours"):
        refresh_of_main(runner, clone, "Newer.\n").propose_on("context")
    assert runner.hosted.git("rev-parse", "context") == amended


@pytest.mark.parametrize("path", [".code-context", ".code-context/bundles"])
def test_a_file_in_place_of_our_folder_is_not_replaced(runner, clone, path):
    runner.push("main", {path: "Mine.\n"})
    with pytest.raises(CodeContextError, match="is committed as a file or a link"):
        refresh_of_main(runner, clone).commit_to("main")


def test_someones_own_page_is_recognised_in_a_clone_that_has_not_fetched_it(runner, clone):
    runner.push("main", {PAGE: "Mine.\n"})
    with pytest.raises(CodeContextError, match="which code-context did not write"):
        refresh_of_main(runner, blobless(clone)).commit_to("main")


def test_a_commit_needs_no_other_file_and_keeps_odd_ones_and_its_own_bytes(runner, clone):
    (runner.dev.path / "link").symlink_to("README.md")
    odd = {os.fsdecode(b"caf\xe9/a\nb"): "Odd.\n", ".gitattributes": "* text=auto\n"}
    parent = runner.push("main", odd)
    remote.fetch_tip(blobless(clone), "main")
    assert clone.read(parent, "README.md") is None
    commit = page_on(clone.with_config(("core.autocrlf", "true")), parent, b"One\r\n")
    assert push(clone, commit, "main", parent)
    assert runner.hosted.git("diff-tree", "-r", "--name-only", parent, "main") == PAGE
    assert clone.read(commit, PAGE) == b"One\r\n"
