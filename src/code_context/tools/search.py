"""Search by pattern."""

from collections.abc import Iterator
from itertools import islice

import re2

from code_context.redaction import hide_addresses
from code_context.tools.corpus import Corpus
from code_context.tools.source import ServedFiles, compile_pattern
from code_context.tools.text import Deadline, ToolError, answer

_MAX_HITS = 50
_HITS_IN_ONE_FILE = 8
_EXCERPT_CHARS = 160


class TextSearch:
    def __init__(self, source: ServedFiles, corpus: Corpus) -> None:
        self._source = source
        self._corpus = corpus

    def search_text(self, pattern: str, path: str = "", ignore_case: bool = False) -> str:
        """Lines that match a regular expression (RE2), code before docs and tests."""
        if not pattern:
            raise ToolError("The pattern is empty", "Give the text to find.")
        flags = "(?im)" if ignore_case else "(?m)"
        regex, paths, deadline = compile_pattern(flags + pattern), self._source.select(path), Deadline()
        found = (name for name, raw in deadline.until(self._corpus.contents(paths)) if raw and regex.search(raw))
        each = max(_HITS_IN_ONE_FILE, _MAX_HITS // len(paths)) if len(paths) > 1 else _MAX_HITS + 1
        rows: list[str] = []
        while len(rows) <= _MAX_HITS and (batch := list(islice(found, 20))):
            for name in self._source.graph.texts(batch):
                if len(rows) <= _MAX_HITS:
                    hits = list(islice(self._hits(regex, name), each + 1))
                    rows += hits[:each]
                    if len(hits) > each:
                        rows.append(f"  … more in {name}")
        if len(rows) > _MAX_HITS:
            rows[_MAX_HITS:] = ["… more matches. Narrow the pattern or the path."]
        nothing = "No match. Try ignore_case, or search_ranked."
        return answer([*deadline.notes(), *(rows or [nothing])], "Narrow the pattern or the path.")

    def files_with(self, text: str) -> list[str]:
        """Not redacted, so `text` must not be a caller's guess."""
        wanted = text.encode()
        return [path for path, raw in self._corpus.contents(self._source.paths) if wanted in raw]

    def _hits(self, regex: "re2._Regexp", path: str) -> Iterator[str]:
        """Matched again after redaction, so that guessing at a secret finds nothing."""
        lines = self._source.lines(path)
        text, position, number = "\n".join(lines).encode(), 0, 1
        while match := regex.search(text, position):
            number += text.count(b"\n", position, match.start())
            column = len(text[text.rfind(b"\n", 0, match.start()) + 1 : match.start()].decode(errors="ignore"))
            yield f"{path}:{number} {excerpt(lines[number - 1], column)}"
            line_end = text.find(b"\n", match.start())
            if line_end < 0:
                return
            position, number = line_end + 1, number + 1


def excerpt(line: str, column: int = 0) -> str:
    """Addresses go before the cut, as half of one would no longer be recognised."""
    if len(line.strip()) <= _EXCERPT_CHARS:
        return line.strip()
    start = max(len(hide_addresses(line[:column])) - _EXCERPT_CHARS // 4, 0)
    line = hide_addresses(line)
    end = start + _EXCERPT_CHARS
    opening = "…" if line[:start].strip() else ""
    closing = "…" if line[end:] else ""
    return opening + line[start:end].strip() + closing
