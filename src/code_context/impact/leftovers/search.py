"""One pass over the head's text for any number of words. Files too large or too odd to parse are searched too."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from code_context.impact.change import Change
from code_context.impact.leftovers.file_roles import is_comment, is_searched
from code_context.index.model import SourceFile
from code_context.index.screening import decoded

_WORD = re.compile(r"[A-Za-z0-9_]+")
_ALL_BUT_WORDS_TO_SPACES = bytes(byte if _WORD.match(chr(byte)) else ord(" ") for byte in range(256))
_IMPORT = re.compile(r"^\s*(?:import|from|use|using|#include)\b|\bfrom [\"']|\brequire(?:_relative)?[ (]")
_FEW_WORDS = 24  # Looking for so many, one by one, costs less than splitting a file into its words.
_BYTES_IN_ONE_READ = 16_000_000
_LONGEST_LINE = 2_000  # A longer one is data.


class Line(NamedTuple):
    """Of the head."""

    path: str
    number: int
    text: str

    @property
    def is_import(self) -> bool:
        return bool(_IMPORT.search(self.text))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def rarest_words(texts: Iterable[str]) -> dict[str, str]:
    """For each text, the word to search for: one that few of the others share, and of those the longest."""
    words = {text: words_in(text) for text in texts}
    shared = Counter(word for own in words.values() for word in set(own))
    return {text: min(own, key=lambda word: (shared[word], -len(word))) for text, own in words.items() if own}


class SearchResult:
    def __init__(
        self, change: Change, words: Collection[str], among: Callable[[SourceFile], bool] = is_searched
    ) -> None:
        self._change = change.whole
        self.texts: dict[str, str] = {}  # Of the files that hold one of the words.
        self._holders: dict[str, set[str]] = defaultdict(set)
        self._held: dict[str, list[str]] = defaultdict(list)  # The words of each holder.
        self._added: dict[str, set[int]] = {}
        self._replaced: dict[str, dict[int, frozenset[str]]] = {}
        if words:
            self._search({word.encode() for word in words}, among)

    def files(self, words: Iterable[str]) -> set[str]:
        return {path for word in words for path in self._holders.get(word, ())}

    def holds(self, path: str, word: str) -> bool:
        return path in self._holders.get(word, ())

    def lines(self, words: Collection[str], paths: Iterable[str] | None = None) -> Iterator[Line]:
        """Those that hold one of the words, comments aside."""
        wanted = frozenset(words)
        for path in sorted(self.files(words) if paths is None else paths):
            lines = self.texts[path].split("\n")
            for position in _positions_that_may_hold(wanted.intersection(self._held[path]), lines):
                text = lines[position]
                if len(text) > _LONGEST_LINE or wanted.isdisjoint(words_in(text)):
                    continue
                if not is_comment(path, text):
                    yield Line(path, position + 1, text)

    def is_added(self, line: Line) -> bool:
        if line.path not in self._added:
            file = self._change.files.get(line.path)
            self._added[line.path] = file.added_lines() if file else set()
        return line.number in self._added[line.path]

    def is_new(self, line: Line, name: str) -> bool:
        """Whether the change wrote the name here, and did not just edit a line that had it."""
        if not self.is_added(line):
            return False
        if line.path not in self._replaced:
            self._replaced[line.path] = self._replaced_words(line.path)
        return not self._replaced[line.path][line.number].issuperset(words_in(name))

    def _replaced_words(self, path: str) -> dict[int, frozenset[str]]:
        file, replaced = self._change.files[path], {}
        before = (self._change.base.graph.text(file.old_path) or "").split("\n")
        for hunk in file.hunks or ():
            words = frozenset(words_in("\n".join(before[hunk.old_start - 1 : hunk.old_lines.stop - 1])))
            replaced.update(dict.fromkeys(hunk.new_lines, words))
        return replaced

    def _search(self, words: set[bytes], among: Callable[[SourceFile], bool]) -> None:
        head = self._change.head
        for files in _batches([file for file in head.graph.files.values() if among(file)]):
            for file, blob in zip(files, head.workspace.repo.blobs(file.blob for file in files), strict=True):
                content = _searchable(blob or b"")
                if len(words) <= _FEW_WORDS and not any(word in content for word in words):
                    continue
                for word in words.intersection(content.translate(_ALL_BUT_WORDS_TO_SPACES).split()):
                    self._holders[word.decode()].add(file.path)
                    self._held[file.path].append(word.decode())
                    if file.path not in self.texts:
                        self.texts[file.path] = decoded(content).replace("\r\n", "\n")


def _positions_that_may_hold(words: Collection[str], lines: Sequence[str]) -> Iterable[int]:
    if len(words) > _FEW_WORDS:
        return range(len(lines))
    return sorted({position for word in words for position, text in enumerate(lines) if word in text})


def _searchable(blob: bytes) -> bytes:
    """UTF-16 becomes UTF-8. What still holds a zero byte is binary, and gives nothing."""
    if b"\0" not in blob[:8000]:
        return blob
    return b"" if "\0" in decoded(blob[:8000]) else decoded(blob).encode()


def _batches(files: Sequence[SourceFile]) -> Iterator[Sequence[SourceFile]]:
    start = size = 0
    for end, file in enumerate(files, 1):
        size += file.size
        if size >= _BYTES_IN_ONE_READ or end == len(files):
            yield files[start:end]
            start, size = end, 0
