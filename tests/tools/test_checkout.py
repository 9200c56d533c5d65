"""A server that stays up while the repository changes under it."""

import gc
import shutil
import weakref

import pytest

from code_context.git.object_reader import READER_ARGUMENTS
from code_context.git.repository import Repository
from code_context.mcp_server.checkout import Checkout
from code_context.output import OutputFolder
from support.repos import Repo


@pytest.fixture
def clone(shop, tmp_path):
    shop.git("clone", "-q", "--depth=2", shop.path.as_uri(), tmp_path / "clone")
    return Repo(tmp_path / "clone")


def serving(repo):
    checkout = Checkout(repo.workspace(), OutputFolder.of(repo.path, None), "HEAD")
    return checkout, lambda name, *arguments: checkout.current().toolbox.tools()[name](*arguments)


def test_answers_follow_a_fetch_a_repack_and_a_switch(clone):
    _, call = serving(clone)
    assert "shallow" in call("file_history", "shop/prices.py")
    clone.git("fetch", "-q", "--unshallow")
    assert "shallow" not in call("file_history", "shop/prices.py")
    clone.git("switch", "-qc", "work")
    clone.commit({"shop/tax.py": "def vat(): ...\n"})
    clone.git("gc", "-q", "--prune=now")
    assert call("search_text", "vat") == "shop/tax.py:1 def vat(): ..."
    clone.git("switch", "-q", "main")
    assert call("search_text", "vat").startswith("No match")
    assert call("search_ranked", "vat").startswith("No passage")


def test_edits_outlast_the_deletion_of_the_cache(clone):
    _, call = serving(clone)
    clone.write({"README.md": "Edited.\n"})
    before = call("git", "diff")
    shutil.rmtree(clone.path / ".git/code-context")
    assert "+Edited." in before
    assert call("git", "diff") == before


def test_neither_old_indexes_nor_git_processes_pile_up(clone, monkeypatch):
    started, start = [], Repository.start
    monkeypatch.setattr(Repository, "start", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    checkout, call = serving(clone)
    first = weakref.ref(checkout.current().index)
    gc.disable()
    try:
        for turn in range(6):
            clone.write({"README.md": f"Edit {turn}\n" * (turn + 1)})
            assert f"Edit {turn}" in call("read_file", "README.md")
        assert first() is None
    finally:
        gc.enable()
    readers = [process for process in started if tuple(process.args[1:]) == READER_ARGUMENTS]
    assert 1 <= sum(process.poll() is None for process in readers) <= 2
