"""In a process of its own, since the tests' process has threads, beside which no worker is started."""

import subprocess
import sys

OPENING = """
import os, pathlib, signal, threading
from code_context.git.repository import Repository
from code_context.index.other_cores import on_second_core
from code_context.index.workspace import Workspace
from code_context.settings.index import IndexSettings
workspace = Workspace(Repository.open(pathlib.Path()), IndexSettings(workers=2), use_cache={use_cache})
here = os.getpid()
"""


def printed(repo, script, use_cache=True):
    repo.commit({"a.py": ""})
    command = [sys.executable, "-c", OPENING.format(use_cache=use_cache) + script]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, timeout=60)
    return done.stdout.strip() or done.stderr.strip().splitlines()[-1]


SHARING = """
workspace.cache.put("before", 1)
def work():
    workspace.cache.put("there", 2)
    return os.getpid() != here, workspace.cache.get("before", int)
with on_second_core(workspace, work) as result:
    workspace.cache.put("here", 3)
    print(result(), sorted(workspace.cache.used_keys()), [workspace.cache.get(key, int) for key in ("before", "there")])
"""


def test_both_processes_use_the_cache(repo):
    assert printed(repo, SHARING) == "(True, 1) ['before', 'here', 'there'] [1, 2]"


def test_a_cache_in_memory_keeps_what_it_had(repo):
    assert printed(repo, SHARING, use_cache=False) == "(True, 1) ['before', 'here', 'there'] [1, None]"


def test_what_a_worker_dies_on_is_done_here(repo):
    script = """
def work():
    if os.getpid() != here:
        os.kill(os.getpid(), signal.SIGKILL)
    return "done here"
with on_second_core(workspace, work) as result:
    print(result())
"""
    assert printed(repo, script) == "done here"


def test_an_error_shows(repo):
    script = "with on_second_core(workspace, lambda: int('x')) as result: result()"
    assert printed(repo, script).startswith("ValueError")


def test_no_worker_is_started_beside_another_thread(repo):
    script = """
threading.Thread(target=threading.Event().wait, daemon=True).start()
with on_second_core(workspace, os.getpid) as result:
    print(result() == here)
"""
    assert printed(repo, script) == "True"


def test_workers_fill_the_cache_past_an_item_that_fails(repo):
    script = """
from code_context.index.other_cores import fill_cache
fill_cache(workspace, lambda item: workspace.cache.put(item, [int(item), os.getpid() != here]), ["1", "x", "3", "4"])
print(sorted(workspace.cache.used_keys()), [workspace.cache.get(item, list) for item in "1x34"])
"""
    assert printed(repo, script) == "['1', '3', '4'] [[1, True], None, [3, True], [4, True]]"


def test_a_spinner_does_not_keep_work_on_one_core(repo):
    script = """
from code_context.cli.live import LiveProgress
workspace.progress = LiveProgress()
with workspace.progress.stage("Waiting"), on_second_core(workspace, os.getpid) as result:
    print(threading.active_count(), result() != here)
"""
    assert printed(repo, script) == "2 True"
