"""The opening words of documentation, without its markup."""

import re

from tree_sitter import Node

from code_context.languages.reader.expressions import last_row, text
from code_context.text import cut_at_word, join_lines

_MARKERS = re.compile(r"^\s*(/\*+!?|//[/!]?|\*+(?!/)|#+)? ?|\*+/\s*$", re.MULTILINE)
_TAG = re.compile(r"</?(summary|p)>")
_INLINE_TAG = re.compile(r"\{@(?:code|link|linkplain|literal) #?([^{}]*)\}")
_NOT_PROSE = re.compile(r"@\w|<\w+|:\w[\w ]*:(?!`)|go:|eslint-|\+build|prettier-|biome-|\w+: [!-~]+$|-\*-|!")
_LICENCE = re.compile(r"copyright|licen[cs]e", re.IGNORECASE)
_LONGEST = 300
_SEARCHED = 4 * _LONGEST


def first_paragraph(prose: str) -> str:
    lines: list[str] = []
    for line in cut_at_word(prose, _SEARCHED).split("\n"):
        line = line.strip()
        if any(map(str.isalnum, line)) and not _NOT_PROSE.match(line):
            lines.append(line)
        elif lines:
            break
    paragraph = join_lines(lines)
    if len(paragraph) <= _LONGEST:
        return paragraph
    return cut_at_word(paragraph, _LONGEST) + "…"


class Comments:
    def __init__(self, source: bytes, nodes: list[Node]) -> None:
        self._source = source
        self._by_last_row = {last_row(node): node for node in nodes}
        self._taken: set[int] = set()
        self._above: dict[int, str] = {}  # A row may hold many definitions.

    def above(self, row: int) -> str:
        if row - 1 not in self._by_last_row:
            return ""
        if row not in self._above:
            self._above[row] = self._block_above(row)
        return self._above[row]

    def _block_above(self, row: int) -> str:
        block: list[str] = []
        while (node := self._by_last_row.get(row - 1)) is not None and self._starts_its_line(node):
            self._taken.add(row - 1)
            block.append(cut_at_word(text(node), _SEARCHED).rstrip())
            row = node.start_point[0]
        prose = _TAG.sub("", _MARKERS.sub("", cut_at_word("\n".join(reversed(block)), _SEARCHED)))
        return first_paragraph(_INLINE_TAG.sub(r"`\1`", prose))

    def of_file(self, first_code_row: int) -> str:
        """The first block before any code that is neither a licence nor about a definition."""
        for row in sorted(row for row in self._by_last_row if row < first_code_row):
            ends_a_block = row + 1 not in self._by_last_row
            if row in self._taken or not ends_a_block:
                continue
            doc = self.above(row + 1)
            if doc and not _LICENCE.search(doc):
                return doc
        return ""

    def _starts_its_line(self, node: Node) -> bool:
        return not self._source[node.start_byte - node.start_point[1] : node.start_byte].strip(b" \t\xef\xbb\xbf")
