"""What people changed lately, and together. Bots and our own output are left out, so a refresh moves no figure."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import TypeVar

from msgspec import Struct

from code_context.git.log import LogEntry, Touched, list_commits, touched_files
from code_context.index.model import SourceFile
from code_context.index.roles import is_test
from code_context.index.storage.memo import remember_each
from code_context.index.workspace import Workspace
from code_context.output import DEFAULT_FOLDER
from code_context.redaction import cut_for_storage, hide_addresses

Number = TypeVar("Number", int, float)
_LONGEST_SUBJECT = 300
SWEEP_FILES = 30  # A commit of more files is a sweep (a reformat, a licence header) and shows no coupling.
_MOST_READ_PER_KEPT = 10  # Bounds the walk through a history that is nearly all bots.
_BOT = re.compile(
    r"\[bot\]|[-_ .](ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions?|pre-commit-ci|code-context$)",
    re.IGNORECASE,
)
_FIX = re.compile(r"\b(fix(e[sd])?|bug(fix)?|hotfix|regression|revert)\b(?!.*\b(typos?|spelling|lint)\b)", re.I)


class Commit(Struct, frozen=True, array_like=True, gc=False):
    id: str
    author: str
    time: int  # Seconds since the epoch.
    subject: str
    files: tuple[str, ...]  # Under their latest names. Some may since have been deleted.
    added: tuple[str, ...] = ()  # Those of `files` that it made.

    @property
    def is_fix(self) -> bool:
        return bool(_FIX.search(self.subject))


class Hotspot(Struct, frozen=True):
    path: str
    commits: int
    fixes: int
    complexity: int


class CoChange(Struct, frozen=True):
    path: str
    partner: str
    together: int
    commits: int  # Of `path`, sweeps aside.


class Contributor(Struct, frozen=True):
    name: str
    commits: int
    share: float


class History(Struct, dict=True):
    commits: Sequence[Commit]  # Newest first, without merges.
    shallow: bool  # The clone's history ends before the window is full.

    @property
    def depth(self) -> int:
        """With none, history figures are "not measured"."""
        return len(self.commits)

    def commits_of(self, path: str) -> list[Commit]:
        return [self.commits[position] for position in self._positions.get(path, ())]

    def commits_touching(self, paths: Iterable[str]) -> list[Commit]:
        positions = {position for path in paths for position in self._positions.get(path, ())}
        return [self.commits[position] for position in sorted(positions)]

    def co_changes(self, path: str, least: int = 2) -> list[CoChange]:
        """Most frequent first. A partner may since have been deleted."""
        focused = [commit for commit in self.commits_of(path) if len(commit.files) <= SWEEP_FILES]
        counts = Counter(other for commit in focused for other in commit.files if other != path)
        return [CoChange(path, other, count, len(focused)) for other, count in _ranked(counts) if count >= least]

    def contributors(self, paths: Iterable[str] | None = None) -> list[Contributor]:
        commits = self.commits if paths is None else self.commits_touching(paths)
        counts = Counter(commit.author for commit in commits)
        return [Contributor(name, count, round(count / len(commits), 2)) for name, count in _ranked(counts)]

    def hotspots(self, files: Mapping[str, SourceFile], limit: int = 10) -> list[Hotspot]:
        """The code among `files` that is both complex and often changed, worst first. Tests are left out."""
        weights = {
            path: len(positions) * files[path].complexity ** 0.5
            for path, positions in self._positions.items()
            if len(positions) > 2 and path in files and files[path].complexity and not is_test(path)
        }
        worst = {path: self.commits_of(path) for path, _ in _ranked(weights)[:limit]}
        return [
            Hotspot(path, len(commits), sum(commit.is_fix for commit in commits), files[path].complexity)
            for path, commits in worst.items()
        ]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, commit in enumerate(self.commits):
            for path in commit.files:
                positions[path].append(position)
        return dict(positions)


def read_history(workspace: Workspace, commit: str) -> History:
    """The last `history_depth` commits that people made, up to `commit`."""
    if stored := stored_history(workspace, commit):
        return stored
    boundary = workspace.repo.shallow_commits()
    history = _read(workspace, commit, boundary)
    # What a treeless clone lacks today, it may have tomorrow.
    if boundary or not history.shallow:
        workspace.cache.put(_key(workspace, commit), history)
    return history


def stored_history(workspace: Workspace, commit: str) -> History | None:
    return workspace.cache.get(_key(workspace, commit), History)


def _key(workspace: Workspace, commit: str) -> str:
    ends = zlib.crc32("".join(sorted(workspace.repo.shallow_commits())).encode())
    return f"history/{commit}/{workspace.settings.history_depth}/{ends}"


def _read(workspace: Workspace, commit: str, boundary: frozenset[str]) -> History:
    commits: list[Commit] = []
    latest_name: dict[str, str] = {}
    person = cache(_person)
    ours = f"/{DEFAULT_FOLDER}/"
    cut = False
    for entry, touched in _walk(workspace, commit, boundary):
        if touched is None:
            cut = True
            continue
        files = tuple({latest_name.get(path, path): None for path in touched.paths if ours not in f"/{path}"})
        added = tuple(latest_name.get(path, path) for path in touched.added if ours not in f"/{path}")
        if touched.moves:
            latest_name.update({old: latest_name.get(new, new) for old, new in touched.moves})
        if files and (author := person(entry.author, entry.email)):
            subject = cut_for_storage(hide_addresses(entry.subject), _LONGEST_SUBJECT)
            commits.append(Commit(entry.id, author, entry.time, subject, files, added))
            if len(commits) == workspace.settings.history_depth:
                return History(commits, shallow=False)
    return History(commits, shallow=cut)


def _person(name: str, email: str) -> str:
    """Empty for a bot. Some people give their address as their name."""
    if _BOT.search(name) or "[bot]@" in email:
        return ""
    return re.sub(r"\b@\S+", "", name) or "unknown"


def _walk(workspace: Workspace, commit: str, boundary: frozenset[str]) -> Iterator[tuple[LogEntry, Touched | None]]:
    """None stands for a commit whose changes this clone cannot show. Only commits new to the cache are compared."""
    depth = workspace.settings.history_depth
    skip, count = 0, depth + depth // 8 + 1
    while skip < depth * _MOST_READ_PER_KEPT:
        entries = list_commits(workspace.repo, commit, skip, count)
        # A boundary commit seems to add every file.
        wanted = [entry.id for entry in entries if entry.id not in boundary]
        known = remember_each(workspace.cache, "touched", wanted, Touched, partial(touched_files, workspace.repo))
        yield from ((entry, known.get(entry.id)) for entry in entries)
        if len(entries) < count:
            return
        skip, count = skip + count, (skip + count) // 2 + 1


def _ranked(counts: Mapping[str, Number]) -> list[tuple[str, Number]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
