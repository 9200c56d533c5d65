"""GitHub's CODEOWNERS file. The last rule that matches a path decides."""

import re

from pathspec import GitIgnoreSpec

from code_context.index.graph import Graph

PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_WORD = re.compile(r"(?:\\.|\S)+")
_HANDLE = re.compile(r"@([\w.-]+(?:/[\w.-]+)?)")


class CodeOwners:
    def __init__(self, text: str) -> None:
        self._rules: list[tuple[GitIgnoreSpec, tuple[str, ...]]] = []
        for line in text.splitlines():
            pattern, *owners = _WORD.findall(re.sub(r"(^|\s)#.*", "", line)) or [""]
            # GitHub skips negations and ranges; a leading bracket is also how GitLab heads a section.
            if not pattern or pattern.startswith(("!", "[", "^[")):
                continue
            # Unlike in .gitignore, `docs/*` stops at the folder's own files.
            patterns = [pattern, f"!{pattern}/**"] if pattern.endswith("/*") else [pattern]
            try:
                spec = GitIgnoreSpec.from_lines(patterns)
            except ValueError:
                continue
            # Owners given by e-mail address are dropped: no address is ever published.
            self._rules.append((spec, tuple(found[1] for owner in owners if (found := _HANDLE.match(owner)))))

    @classmethod
    def read(cls, graph: Graph) -> "CodeOwners":
        path = next((path for path in PLACES if path in graph.files), None)
        return cls((path and graph.text(path)) or "")

    def owners(self, path: str) -> tuple[str, ...]:
        return next((owners for spec, owners in reversed(self._rules) if spec.match_file(path)), ())
