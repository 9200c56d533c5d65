"""Objects are read through a git process that stays."""

import os
import shutil
import signal
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from code_context.git.repository import GitError, Repository
from code_context.git.worktree import working_commit


def children_of_this_process():
    return {pid for listing in Path("/proc/self/task").glob("*/children") for pid in listing.read_text().split()}


def test_each_name_gets_its_own_answer(repo):
    commit = repo.commit({"a.txt": "one\n", "empty": "", "folder/b.txt": "blob 3\n\n"})
    opened = Repository.open(repo.path)
    names = ["a.txt", "gone 12", f"a.txt\nflush\ncontents {commit}:a.txt", "empty", "folder/b.txt"]
    assert list(opened.blobs(f"{commit}:{name}" for name in names)) == [b"one\n", None, None, b"", b"blob 3\n\n"]
    assert opened.sizes([f"{commit}:{name}" for name in names]) == [4, -1, -1, 0, 8]
    assert opened.read(commit, "folder") is None


def test_more_than_a_pipe_holds_can_be_asked_and_answered(repo):
    commit = repo.commit({"a.txt": "x" * 1000})
    assert list(Repository.open(repo.path).blobs([f"{commit}:a.txt"] * 5000)) == [b"x" * 1000] * 5000


def test_objects_that_come_later_are_found(repo):
    first = repo.commit({"a.txt": "1"})
    opened = Repository.open(repo.path)
    assert opened.read(first, "a.txt") == b"1"
    second = repo.commit({"a.txt": "2"})
    repo.git("gc", "--quiet", "--prune=now")
    assert opened.read(second, "a.txt") == b"2"
    repo.write({"a.txt": "3"})
    assert opened.read(working_commit(opened), "a.txt") == b"3"


def test_a_folder_that_is_deleted_and_made_again_is_read_as_it_is_now(repo, tmp_path):
    folder = tmp_path / "clone"
    first = repo.commit({"a.txt": "1"})
    repo.git("clone", "-q", repo.path.as_uri(), folder)
    opened = Repository.open(folder)
    assert opened.read(first, "a.txt") == b"1"
    second = repo.commit({"a.txt": "2"})
    shutil.rmtree(folder)
    repo.git("clone", "-q", repo.path.as_uri(), folder)
    assert opened.read(second, "a.txt") == b"2"


def test_threads_do_not_take_each_others_answers(repo):
    commit = repo.commit({f"{number}.txt": str(number) * 9000 for number in range(8)})
    opened = Repository.open(repo.path)
    with ThreadPoolExecutor(8) as threads:
        read = list(threads.map(lambda number: opened.read(commit, f"{number % 8}.txt"), range(200)))
    assert read == [str(number % 8).encode() * 9000 for number in range(200)]


def test_a_damaged_object_is_an_error_and_the_next_question_is_answered(repo):
    commit = repo.commit({"a.txt": "sound", "b.txt": "to be damaged"})
    blob = repo.git("rev-parse", "HEAD:b.txt").strip()
    stored = repo.path / ".git/objects" / blob[:2] / blob[2:]
    stored.unlink()
    stored.write_bytes(zlib.compress(b"blob 9000\0" + bytes(range(256)) * 40)[:-60])
    opened = Repository.open(repo.path)
    with pytest.raises(GitError, match=r"git cat-file failed: .+ Check the repository"):
        list(opened.blobs([blob]))
    assert opened.read(commit, "a.txt") == b"sound"


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
def test_one_process_serves_and_ends_with_the_repository(repo):
    commit = repo.commit({"a.txt": "1"})
    before = children_of_this_process()
    opened = Repository.open(repo.path)
    for _ in range(3):
        opened.read(commit, "a.txt")
    assert len(children_of_this_process() - before) == 1
    del opened
    assert not children_of_this_process() - before


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
def test_a_process_that_ended_while_idle_is_replaced(repo):
    commit = repo.commit({"a.txt": "1"})
    before = children_of_this_process()
    opened = Repository.open(repo.path)
    opened.read(commit, "a.txt")
    (pid,) = map(int, children_of_this_process() - before)
    os.kill(pid, signal.SIGTERM)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert opened.read(commit, "a.txt") == b"1"
