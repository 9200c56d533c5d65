"""The files of the commit that tools may serve, and how a caller names them."""

import posixpath
from difflib import get_close_matches
from functools import cached_property, lru_cache

import re2

from code_context.index.index import Index
from code_context.index.lookup import areas_under
from code_context.index.roles import is_document, is_test
from code_context.redaction import holds_secrets, redact, redact_and_cut
from code_context.tools.text import ToolError

_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")"}
_GLOB_PART = re2.compile(r"\*\*/?|[^\x00]")
_NOT_SERVED = -1


class ServedFiles:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.graph = index.graph
        self._redacted = lru_cache(maxsize=512)(self._redact)

    @cached_property
    def paths(self) -> list[str]:
        """Code, then documents, then tests, then the rest: when an answer is cut, the end matters least."""
        ranks = {path: _rank(path, bool(file.language)) for path, file in self.graph.files.items()}
        return sorted((path for path, rank in ranks.items() if rank != _NOT_SERVED), key=ranks.__getitem__)

    def select(self, scope: str) -> list[str]:
        """The files of a path, an area's id or a glob. All of them for no scope."""
        scope = _normal(scope)
        if scope == ".":
            return self.paths
        if scope in self.graph.files:
            return [self.file(scope)]
        if found := self._in_folder(scope) or self._in_area(scope) or self._matching(scope):
            return found
        raise self._missing(scope)

    def file(self, path: str) -> str:
        path = _normal(path)
        refuse_secrets(path)
        if path not in self.graph.files:
            raise self._missing(path)
        return path

    def lines(self, path: str) -> list[str]:
        """Redacted as a whole, so that a slice cannot hide what makes a secret recognisable."""
        lines = self._redacted(path)
        if lines is None:
            reason = self.graph.files[path].skipped or "binary or too large"
            raise ToolError(f"{path} cannot be read as text ({reason})", "Choose another file.")
        return lines

    def _redact(self, path: str) -> list[str] | None:
        text = self.graph.text(path)
        return None if text is None else redact(text).removesuffix("\n").split("\n")

    def _in_folder(self, folder: str) -> list[str]:
        return [path for path in self.paths if path.startswith(f"{folder}/")]

    def _in_area(self, name: str) -> list[str]:
        members = {path for area in areas_under(self.index.areas, [name]) for path in area.files}
        return [path for path in self.paths if path in members]

    def _matching(self, glob: str) -> list[str]:
        """A glob may start in any folder. It goes through RE2, as a run of stars would stall `re`."""
        pattern = "".join(_GLOB_PARTS.get(part) or re2.escape(part) for part in _GLOB_PART.findall(glob))
        matches = compile_pattern(f"(?m)^(?:.*/)?(?:{pattern})(?:/.*)?$").findall("\n".join(self.paths))
        return [path for path in matches if path in self.graph.files and not holds_secrets(path)]

    def _missing(self, path: str) -> ToolError:
        name = posixpath.basename(path)[:100]
        names = get_close_matches(name, {posixpath.basename(known) for known in self.paths}, 1, 0.8)
        near = [known for known in self.paths if posixpath.basename(known) in names][:3]
        remedy = f"Did you mean {', '.join(near)}?" if near else "Paths start at the repository root; try list_files."
        return ToolError(f"{redact_and_cut(path, 200)!r} names no tracked file", remedy)


@lru_cache(maxsize=1 << 17)
def _rank(path: str, is_parsed: bool) -> int:
    if holds_secrets(path):
        return _NOT_SERVED
    if is_parsed:
        return 2 if is_test(path) else 0
    return 1 if is_document(path) else 3


def refuse_secrets(path: str) -> None:
    if holds_secrets(path):
        raise ToolError(f"{path} holds secrets by convention, so it is not served", "Read the code that uses it.")


def compile_pattern(pattern: str) -> "re2._Regexp":
    options = re2.Options()
    options.log_errors = False
    options.never_nl = True
    options.never_capture = True
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        problem = redact_and_cut(error.args[0].decode(errors="replace"), 200)
        remedy = "Escape ( [ { with a backslash. There is no lookaround or backreference."
        raise ToolError(f"The pattern is not valid: {problem}", remedy) from None


def _normal(path: str) -> str:
    return posixpath.normpath(path.strip().strip("`"))
