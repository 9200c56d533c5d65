"""Keeps the index and the tools in step with a work tree that is being edited."""

import gc
import threading
import time
from dataclasses import dataclass, replace

from code_context.bundles.manifest import MANIFEST_FILE, parse_manifest
from code_context.git.merge import fork_point
from code_context.impact.change import Change, read_change
from code_context.index.index import Index
from code_context.index.working import WorkingFiles
from code_context.index.workspace import Workspace
from code_context.output import OutputFolder
from code_context.text import count
from code_context.tools import Toolbox

# An index refers to itself, so only a full collection frees it, and Python would hardly ever start one.
_STATES_BETWEEN_COLLECTIONS = 5


@dataclass(frozen=True)
class State:
    index: Index
    change: Change
    toolbox: Toolbox
    caveat: str = ""  # What the answers leave out.


class Checkout:
    """The client is a model, so it is told that there are untracked files, and never which."""

    def __init__(self, workspace: Workspace, output: OutputFolder, base: str) -> None:
        self._workspace = workspace
        self._output = output
        self._base = base
        self._lock = threading.Lock()
        self._stamp: object = None
        self._state: State | None = None
        self._states_read = 0
        self._looked_at = 0

    def current(self) -> State:
        asked_at = time.monotonic_ns()
        with self._lock:
            # Calls that wait together share one look at the work tree, if it began after they were made.
            if not self._state or self._looked_at <= asked_at:
                started_at = time.monotonic_ns()
                self._state = self._look()
                self._looked_at = started_at
            return self._state

    def _look(self) -> State:
        repo, state = self._workspace.repo, self._state
        files = WorkingFiles(self._workspace)
        base = repo.commit(self._base)
        manifest = self._output.read(MANIFEST_FILE)
        # Taken first, so that an edit made while we read is seen by the next call.
        stamp = files.tree.fingerprint(), base, manifest, repo.shallow_commits()
        if not state or stamp != self._stamp or self._is_lost(state):
            state = self._read(base, files.tracked_commit, manifest)
            self._stamp = stamp
        return replace(state, caveat=_caveat(files))

    def _is_lost(self, state: State) -> bool:
        """The commit of uncommitted edits goes with the cache, which anyone may delete."""
        return self._workspace.repo.objects("info", [state.index.commit]) == [None]

    def _read(self, base: str, head: str, raw_manifest: bytes | None) -> State:
        self._states_read += 1
        if self._states_read % _STATES_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        # From the fork, the head side is the work tree itself and not a trial merge, so lines match the editor's.
        fork = fork_point(self._workspace.repo, base, head)
        manifest = parse_manifest(raw_manifest or b"")
        change = read_change(self._workspace, fork, head, previous=manifest.areas if manifest else None)
        earlier = self._state.toolbox if self._state else None
        return State(change.head, change, Toolbox(change.head, change, earlier))


def _caveat(files: WorkingFiles) -> str:
    sentences = []
    if files.untracked:
        untracked = count(len(files.untracked), "untracked source file")
        sentences.append(f"Left out: {untracked}. A new file counts after `git add -N`.")
    if files.tree.filtered:
        sentences.append(f"Left out: unstaged edits to {count(len(files.tree.filtered), 'file')} behind a git filter.")
    return " ".join(sentences)
