"""Imports that led to a file before the change, and lead nowhere now. To the graph they look like a third party's."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from posixpath import basename

from code_context.impact.change import Change
from code_context.impact.dependencies import dependency_changes
from code_context.index.graph import Graph
from code_context.index.model import Unresolved
from code_context.languages.word_lines import WordLines
from code_context.paths import folder_of

_NO_WORD = "/"  # Stands for an import such as `..`, which may mean any file.


def module_name(path: str) -> str:
    """Without any of its extensions: `a` for `a.d.ts`."""
    return basename(path).split(".")[0]


class StaleImports:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._base, self._head = change.base.graph, change.head.graph
        # A file may have thousands of imports, and a lost file thousands of users.
        self._newly_outside = cache(self._find_newly_outside)
        self._unresolved_imports = cache(self._find_unresolved_imports)
        self._packages_by_word = cache(lambda path: _by_word(self._newly_outside(path), _words_of_package))
        self._old_packages = cache(lambda path: set(self._base.packages(path)))
        self._names = cache(self._named_before)
        self._is_named_in = cache(self._has_import_naming)
        self._lines = cache(_word_lines)
        self.left_behind = cache(self._is_left_behind)

    def lead_to(self, lost: str, use: Unresolved) -> bool:
        """Whether the use's name came from the file `lost`, by a stale import of its own or of a re-exporter."""
        if lost in self._head.files:
            return False
        chain, seen = [use.path], {use.path}
        for path in chain:
            if self._is_named_in(lost, path):
                return True
            if not self._newly_outside(path):
                unseen = (used for used in self._head.links(path) if used not in seen)
                onward = [used for used in unseen if self._may_pass_on(used, use.name)]
                chain += onward
                seen.update(onward)
        return False

    def _is_left_behind(self, path: str) -> bool:
        """Whether the file moved, and kept a relative import that resolved only from its old folder."""
        old_path = self._change.old_path(path)
        relative = [package for package in self._newly_outside(path) if package.startswith(".")]
        moved = folder_of(old_path) != folder_of(path)
        return moved and any(self._was_written(package, old_path) for package in relative)

    def statements(self) -> Iterator[tuple[Unresolved, str]]:
        """Each stale import of a quoted path or of `*`, with the lost file. It may bind no name, and so have no use."""
        lost_by_user: dict[str, list[str]] = {}
        for lost in (file.old_path for file in self._change.files.values() if file.old_path not in self._head.files):
            for path in filter(self._newly_outside, map(self._change.new_path, self._base.users(lost))):
                lost_by_user.setdefault(path, []).append(lost)
        self._base.texts(map(self._change.old_path, lost_by_user))  # In one process.
        for path in self._head.texts(lost_by_user):
            losses = lost_by_user[path][::-1]
            by_word = _by_word(losses, _words_of_file)
            for package in self._newly_outside(path):
                words = _words_of_package(package) - {_NO_WORD}
                suspects = _rarest_first(by_word, words) if words else losses
                meant = next((lost for lost in suspects if self._names(lost, package)), None)
                if meant and (line := self._line_of(package, path)):
                    yield Unresolved("imports", path, path, line, package, "outside"), meant

    def _line_of(self, package: str, path: str) -> int | None:
        written = re.escape(package)
        statement = re.compile(rf"""(["']){written}\1|\bfrom {written} import \*""")
        lines = self._lines(self._head, path).holding(package)
        return next((number for number, line in lines if statement.search(line)), None)

    def _may_pass_on(self, path: str, name: str) -> bool:
        """Whether the file may re-export a name that it can no longer import."""
        return bool(self._newly_outside(path)) or name in self._unresolved_imports(path)

    def _find_unresolved_imports(self, path: str) -> set[str]:
        return {use.name for use in self._head.unresolved(path) if use.kind == "imports"}

    def _find_newly_outside(self, path: str) -> list[str]:
        """The file's imports that lead out of the repository, and did not before."""
        before = self._old_packages(self._change.old_path(path))
        return [package for package in self._head.packages(path) if package not in before]

    def _has_import_naming(self, lost: str, path: str) -> bool:
        packages = _rarest_first(self._packages_by_word(path), {*_words_of_file(lost), _NO_WORD})
        return any(self._names(lost, package) for package in packages)

    def _named_before(self, lost: str, package: str) -> bool:
        """Whether some file named `lost` by this import, which now leads nowhere."""
        words = _words_of_package(package) - {_NO_WORD}
        if words & self._declared or (words and self._is_ignored(lost)):
            return False
        users = (user for user in self._base.users(lost) if package not in self._old_packages(user))
        return any(self._was_written(package, user) for user in users)

    def _was_written(self, package: str, old_path: str) -> bool:
        lines = [line for _, line in self._lines(self._base, old_path).holding(package)]
        if any(f'/{package}"' in line for line in lines):  # Then the bare word is the name that this import gives.
            return any(f'"{package}"' in line for line in lines)
        # A file of the lost package itself only declares the word.
        return any(_written(package).search(line) for line in lines if not line.startswith("package "))

    @cached_property
    def _declared(self) -> set[str]:
        """A deleted module lives on if the change declares it as a dependency."""
        return {each.name.replace("-", "_") for each in dependency_changes(self._change) if each.old is None}

    def _is_ignored(self, lost: str) -> bool:
        """A deleted file lives on if the change ignores it, or its folder, as a build's output."""
        return not self._ignored.isdisjoint(lost.split("/"))

    @cached_property
    def _ignored(self) -> set[str]:
        texts = self._head.texts(path for path in self._change.files if basename(path) == ".gitignore")
        lines = {path: text.split("\n") for path, text in texts.items()}
        added = (lines[path][number - 1] for path in lines for number in self._change.files[path].added_lines())
        return {basename(line.strip().rstrip("/*")) for line in added}


def _written(package: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w./-]){re.escape(package)}(?![\w/-])")


def _word_lines(graph: Graph, path: str) -> WordLines:
    return WordLines(graph.text(path) or "")


def _words_of_package(package: str) -> set[str]:
    return set(re.findall(r"[\w-]+", package)) or {_NO_WORD}


def _words_of_file(path: str) -> set[str]:
    return {module_name(path), *folder_of(path).split("/")}


def _by_word(items: Iterable[str], words_of: Callable[[str], set[str]]) -> dict[str, list[str]]:
    by_word: dict[str, list[str]] = {}
    for item in items:
        for word in words_of(item):
            by_word.setdefault(word, []).append(item)
    return by_word


def _rarest_first(by_word: dict[str, list[str]], words: set[str]) -> Iterator[str]:
    """A file's own name says more than that of a folder with many files."""
    for word in sorted(words & by_word.keys(), key=lambda word: (len(by_word[word]), word)):
        yield from by_word[word]
