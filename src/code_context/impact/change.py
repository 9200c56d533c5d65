"""A change as it would land: the index of both sides, and what differs between them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from code_context.errors import CodeContextError
from code_context.git.diff import FileDiff, Hunk, changed_files, with_hunks
from code_context.git.merge import land
from code_context.impact.model import Location
from code_context.impact.positions import Locator
from code_context.impact.symbols import SymbolDiff, changed_symbols
from code_context.index.areas import AreaMap
from code_context.index.areas.rendered import area_with_templates
from code_context.index.background import importing_meanwhile, in_background
from code_context.index.index import Index, build_sides
from code_context.index.roles import is_test
from code_context.index.scope import PathScope
from code_context.index.working import WorkingFiles, read_working_files
from code_context.index.workspace import Workspace

_FOR_AN_UPDATE = ("code_context.index.update", "code_context.index.relink")


class Change(Struct, frozen=True, dict=True):
    base: Index  # The base's tip; after a conflict, the merge base.
    head: Index  # The merge result; after a conflict, the head itself.
    head_commit: str  # The change's own last commit.
    files: dict[str, FileDiff]  # By `FileDiff.path`. Their lines are those of `base` and `head`.
    conflicts: tuple[str, ...]
    unread: dict[str, str] = {}  # Of the work tree, what does not count, with the reason.
    outside: dict[str, FileDiff] = {}  # Changed too, but left out of `files` by `paths`.

    @cached_property
    def _with_outside(self) -> "Change":
        return replace(self, files=self.files | self.outside, outside={})

    @property
    def whole(self) -> "Change":
        """With the edits outside the scope. Ask this one where a line has moved, or whether a file was edited."""
        return self._with_outside if self.outside else self

    @cached_property
    def symbols(self) -> list[SymbolDiff]:
        return changed_symbols(self.base.graph, self.head.graph, list(self.files.values()))

    @cached_property
    def areas(self) -> list[str]:
        """The ids of the areas that the diff touches on either side, most changed code first: the focus."""
        code: Counter[str] = Counter()
        rest: Counter[str] = Counter()
        for file in self.files.values():
            lines = code if self.is_parsed(file) and not is_test(file.path) else rest
            for area in self.areas_of(file):
                lines[area] += 1 + file.added + file.deleted
        return sorted(code | rest, key=lambda area: (-code[area], -rest[area], area))

    def is_parsed(self, file: FileDiff) -> bool:
        listed = self.head.graph.files.get(file.path) or self.base.graph.files[file.old_path]
        return bool(listed.language)

    def areas_of(self, file: FileDiff) -> list[str]:
        """The area that holds the file, then the one that it left."""
        sides = ((self.head, file.path, file.new_blob), (self.base, file.old_path, file.old_blob))
        found = (area_with_templates(index.areas, index.graph, path) for index, path, blob in sides if blob)
        return list(dict.fromkeys(area.id for area in found if area))

    def area_of(self, path: str) -> str | None:
        """The id of the area of a path on either side."""
        index = self.head if path in self.head.graph.files else self.base
        area = area_with_templates(index.areas, index.graph, path)
        return area.id if area else None

    def area_name(self, area_id: str) -> str:
        area = self.head.areas.get(area_id) or self.base.areas.get(area_id)
        return area.name if area else area_id

    def new_path(self, old_path: str) -> str:
        return self._renamed.get(old_path, old_path)

    def old_path(self, path: str) -> str:
        file = self.whole.files.get(path)
        return file.old_path if file else path

    def imported_names(self, path: str) -> set[str]:
        """What a file of the head imports from the repository's other files."""
        if path not in self._imported:
            self._imported[path] = {edge.name for edge in self.head.graph.edges_from(path) if edge.kind == "imports"}
        return self._imported[path]

    def locate_symbols(self, diffs: Sequence[SymbolDiff]) -> list[Location]:
        """What was removed is shown in the base."""
        kept = iter(self.locator.locate((diff.new.path, diff.new.line) for diff in diffs if diff.new))
        places = []
        for diff in diffs:
            if diff.new:
                places.append(next(kept))
            else:
                places.append(Location(diff.symbol.path, diff.symbol.line, self.base.commit))
        return places

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        return {}

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return {file.old_path: file.path for file in self.whole.files.values() if file.status == "renamed"}

    @cached_property
    def locator(self) -> Locator:
        return Locator(self.base.workspace, self.base.commit, self.head.commit, self.head_commit, self.whole.files)


def _rewritten(file: FileDiff, before: Index, after: Index) -> FileDiff:
    """Git takes UTF-16 for binary and gives no hunks. If we read the file, all of its lines count as new."""
    old, new = before.graph.files.get(file.old_path), after.graph.files.get(file.path)
    if file.hunks is not None or new is None or not new.language:
        return file
    return replace(file, hunks=(Hunk(1, old.lines if old else 0, 1, new.lines),))


def read_change(
    workspace: Workspace,
    base: str,
    head: str | WorkingFiles | None,
    *,
    merged: str | None = None,
    previous: AreaMap | None = None,
) -> Change:
    """No `head` means the work tree. `merged` names a merge of the head that exists already, and saves making one."""
    repo, settings = workspace.repo, workspace.settings
    # Git looks at every file of the work tree, which takes a while in a large one.
    with in_background(lambda: workspace.cache), importing_meanwhile((*_FOR_AN_UPDATE, *workspace.needed_later)):
        head = head or read_working_files(workspace)
    if isinstance(head, WorkingFiles):
        head_commit, unread = head.commit, head.unread
    else:
        head_commit, unread = repo.commit(head), {}
    landing = land(repo, repo.commit(base), head_commit, merged and repo.commit(merged))
    for commit in (landing.before, landing.after):
        repo.fetch_blobs(commit)
    files = changed_files(repo, landing.before, landing.after)
    if len(files) > settings.max_diff_files:
        cause = f"The change has {len(files):,} files, over the limit of {settings.max_diff_files:,}"
        raise CodeContextError(cause, "Check the base, or raise CODE_CONTEXT_MAX_DIFF_FILES.")
    before, after = build_sides(workspace, landing.before, landing.after, previous=previous)
    tracked = [file for file in files if file.path in after.graph.files or file.old_path in before.graph.files]
    tracked = with_hunks(repo, tracked, settings.max_file_bytes)
    by_path = {file.path: _rewritten(file, before, after) for file in tracked}
    scope = PathScope(settings.paths)
    scope.check(after.graph, before.graph)
    inside = {path: file for path, file in by_path.items() if scope.holds(path) or scope.holds(file.old_path)}
    outside = {path: file for path, file in by_path.items() if path not in inside}
    return Change(before, after, head_commit, inside, landing.conflicts, unread, outside)
