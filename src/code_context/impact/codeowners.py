"""GitHub's CODEOWNERS file. The last rule that matches a path decides."""

import re
from collections import Counter
from functools import cached_property
from heapq import merge
from typing import TYPE_CHECKING

from code_context.groups import grouped
from code_context.index.graph import Graph

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_COMMENT = re.compile(r"(^|\s)#.*")
_WORD = re.compile(r"(?:\\.|\S)+")
_HANDLE = re.compile(r"@([\w.-]+(?:/[\w.-]+)?)")
_WILDCARD = re.compile(r"[*?\\]|\[.*")
_PIECE = 12  # Characters.


class _Rule:
    def __init__(self, pattern: str, owners: list[str]) -> None:
        self._pattern = pattern
        # Large files hold thousands of rules: a path that lacks one of these parts spares us the pattern.
        literals = [part.strip("/") for part in _WILDCARD.split(pattern)]
        self.literal = max(literals, key=len)
        self.pieces = [piece for name in "/".join(literals).split("/") for piece in (name[:_PIECE], name[-_PIECE:])]
        # Owners given by e-mail address are dropped: no address is ever published.
        self.owners = tuple(found[1] for owner in owners if (found := _HANDLE.match(owner)))

    @cached_property
    def spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        # Unlike in .gitignore, `docs/*` stops at the folder's own files.
        deeper = [f"!{self._pattern}/**"] if self._pattern.endswith("/*") else []
        try:
            return GitIgnoreSpec.from_lines([self._pattern, *deeper], backend="simple")
        except (ValueError, re.error):
            return GitIgnoreSpec([])  # GitHub too skips a line that it cannot read.


class CodeOwners:
    def __init__(self, text: str) -> None:
        lines = (_WORD.findall(_COMMENT.sub("", line)) for line in reversed(text.splitlines()))
        # GitHub has no negations; a leading bracket is how GitLab heads a section.
        self._rules = [_Rule(line[0], line[1:]) for line in lines if line and not line[0].startswith(("!", "[", "^["))]
        shared = Counter(piece for rule in self._rules for piece in rule.pieces)
        rarest = [min(rule.pieces, key=lambda piece: (not piece, shared[piece])) for rule in self._rules]
        self._by_piece = grouped(range(len(rarest)), rarest.__getitem__)
        self._lengths = set(map(len, self._by_piece))

    @classmethod
    def read(cls, graph: Graph) -> "CodeOwners":
        path = next((path for path in PLACES if path in graph.files), "")
        return cls(graph.text(path) or "")

    def owners(self, path: str) -> tuple[str, ...]:
        pieces = {path[start : start + length] for length in self._lengths for start in range(len(path))}
        numbers = merge(*(self._by_piece[piece] for piece in pieces & self._by_piece.keys()))
        rules = (self._rules[number] for number in numbers)
        return next((rule.owners for rule in rules if rule.literal in path and rule.spec.match_file(path)), ())
