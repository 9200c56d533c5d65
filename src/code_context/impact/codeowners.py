"""GitHub's CODEOWNERS file. The last rule that matches a path decides."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from code_context.index.graph import Graph

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_COMMENT = re.compile(r"(^|\s)#.*")
_WORD = re.compile(r"(?:\\.|\S)+")
_HANDLE = re.compile(r"@([\w.-]+(?:/[\w.-]+)?)")
_WILDCARD = re.compile(r"[*?\\]|\[.*")


class _Rule:
    def __init__(self, pattern: str, owners: list[str]) -> None:
        self._pattern = pattern
        # Large files hold thousands of rules: a path that lacks this part spares us the pattern.
        self.literal = max((part.strip("/") for part in _WILDCARD.split(pattern)), key=len)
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

    @classmethod
    def read(cls, graph: Graph) -> "CodeOwners":
        path = next((path for path in PLACES if path in graph.files), "")
        return cls(graph.text(path) or "")

    def owners(self, path: str) -> tuple[str, ...]:
        return next((rule.owners for rule in self._rules if rule.literal in path and rule.spec.match_file(path)), ())
