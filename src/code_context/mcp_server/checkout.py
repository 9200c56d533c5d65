"""Keeps the index and the tools in step with a work tree that is being edited."""

import os
import threading
from dataclasses import dataclass

from code_context.bundles.manifest import MANIFEST_FILE, parse_manifest
from code_context.git.repository import Repository, decode
from code_context.git.worktree import working_commit
from code_context.impact.change import read_change
from code_context.index.index import Index
from code_context.index.workspace import Workspace
from code_context.output import OutputFolder
from code_context.tools import Toolbox


@dataclass(frozen=True)
class State:
    index: Index
    toolbox: Toolbox


class Checkout:
    def __init__(self, workspace: Workspace, output: OutputFolder, base: str) -> None:
        self._workspace = workspace
        self._output = output
        self._base = base
        self._lock = threading.Lock()
        self._stamp: object = None
        self._state: State | None = None

    def current(self) -> State:
        with self._lock:
            # Taken first, so that an edit made while we read is seen by the next call.
            stamp = _stamp(self._workspace.repo, self._base), self._output.read(MANIFEST_FILE)
            if not self._state or stamp != self._stamp:
                self._state, self._stamp = self._read(stamp[1]), stamp
            return self._state

    def _read(self, raw_manifest: bytes | None) -> State:
        repo = self._workspace.repo
        # From the merge base, the head side is the work tree itself and not a trial merge, so lines match the editor's.
        # If there is none, read_change says so.
        base = decode(repo.attempt("merge-base", repo.commit(self._base), "HEAD").stdout).strip() or self._base
        manifest = parse_manifest(raw_manifest or b"")
        change = read_change(self._workspace, base, working_commit(repo), previous=manifest.areas if manifest else None)
        return State(change.head, Toolbox(change.head, change, self._state.toolbox if self._state else None))


def _stamp(repo: Repository, base: str) -> object:
    """Differs after any edit, commit or switch of branch. Far cheaper than hashing the edits."""
    commits = repo.attempt("rev-parse", "HEAD", base).stdout
    paths = b"" if repo.bare else repo.run("ls-files", "-z")
    root = os.fsencode(repo.root) + b"/"
    return commits, paths, [_file_stamp(root + path) for path in paths.split(b"\0")[:-1]]


def _file_stamp(path: bytes) -> tuple[int, ...]:
    try:
        status = os.lstat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
