"""The ways in which a framework's file states what is declared and mentioned.

Rules run on a stranger's text, so a pattern must take linear time: start it with a literal or `\\b`, and bound every
repeat that could run past the name.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from msgspec import Struct

KindName = Literal[
    "column",
    "schema_step",
    "guard",
    "image",
    "permission",
    "variable",
    "option",
    "route",
    "route_name",
    "template",
    "static",
    "component",
    "setting",
    "translation",
    "definition",
    # Only `index/bridges` asks for these. They are too loose to say that something is left over.
    "view",  # The end of a template's path, with or without its extension. A bar parts alternatives.
    "member",  # order.total: the last word of the receiver, then the member. Either may be empty.
    "helper",  # A function that a template calls.
    "auto_import",  # A name that a script uses with no import.
    "dotted",  # shop.mail.deliver
    "request",  # /users/{}/edit, in a call that asks for it.
    "address",  # The same, in any string.
    "endpoint",  # A route's name, as Flask and Starlette give it.
]
ANY_NAME = "*"  # Declared by a file that makes names which no rule can read.
_NEAR = 400  # How far a match may reach from one of its words, in characters.
COMMENT_START = re.compile(r"[ \t]*(?://|/\*|\*(?:[ /]|$)|#(?:[ #\t]|$)|<!--|\{#|<%#|\{\{--)", re.MULTILINE)


class Fact(Struct, frozen=True, array_like=True, gc=False):
    """A declaration or a mention of a name."""

    kind: KindName
    name: str
    line: int  # 0 where the file's path declares it.
    verb: str = ""  # Of a route or a request, in capitals. Empty for any.
    has_default: bool = False  # The code goes on without a value for this variable, option or setting.
    must_exist: bool = False  # A mention that fails unless something declares the name, or a read that fails unset.
    alias: str = ""  # What the name is called elsewhere: a field's column, or a renamed column's new name.
    value: str = ""  # What the name is set to: an image's tag, a permission's level.


class FileText:
    """A file, as rules see it."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self._offsets: dict[str, list[int]] = {}

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def matches(self, pattern: str, near: Iterable[str] = ()) -> Iterator[tuple[re.Match[str], int]]:
        """Each match with the line of its group `name`, or else of its start. Comment lines are left out.

        `near` holds words of which every match has one. Only the text around them is then searched.
        """
        stretches = self._around(near) if near else [(0, len(self.text))]
        if not stretches:
            return
        compiled = re.compile(pattern, re.MULTILINE)
        for match in chain.from_iterable(compiled.finditer(self.text, *stretch) for stretch in stretches):
            is_named = "name" in compiled.groupindex and match["name"] is not None
            line = self.line_at(match.start("name") if is_named else match.start())
            if not COMMENT_START.match(self.text, self._line_starts[line - 1]):
                yield match, line

    def _around(self, words: Iterable[str]) -> list[tuple[int, int]]:
        stretches: list[tuple[int, int]] = []
        for at in sorted(at for word in words for at in self._offsets_of(word)):
            start = max(at - _NEAR, 0)
            if stretches and start <= stretches[-1][1]:
                start = stretches.pop()[0]
            stretches.append((start, at + _NEAR))
        return stretches

    def _offsets_of(self, word: str) -> list[int]:
        if word not in self._offsets:
            found = re.finditer(re.escape(word), self.text) if word in self.text else ()
            self._offsets[word] = [each.start() for each in found]
        return self._offsets[word]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")])]


def word(text: str) -> str:
    """The text at the start of a word. A pattern that opened with that test would be tried at every character."""
    return f"{text}(?<!\\w{text})"


class Pattern(NamedTuple):
    """A fact for each match in the text. The group `name` is required; `verb` and `default` are optional."""

    kind: KindName
    files: str  # Searched for in the path.
    pattern: str
    needs: str = ""  # Text that the file must hold. It spares most files the pattern.
    spell: Callable[[str], str] = str  # From the name as written to the spelling of its kind.
    must_exist: bool = False
    near: tuple[str, ...] = ()  # See `matches`. A pattern that starts with no literal is slow without it.

    def facts(self, source: FileText) -> Iterator[Fact]:
        if self.needs not in source.text:
            return
        for match, line in source.matches(self.pattern, self.near):
            groups = match.groupdict()
            verb, has_default = (groups.get("verb") or "").upper(), groups.get("default") is not None
            yield Fact(self.kind, self.spell(match["name"]), line, verb, has_default, self.must_exist)


class ByPath(NamedTuple):
    """A file declares a name by where it lies. `files` has the group `name`."""

    kind: KindName
    files: str
    spell: Callable[[str], str] = str

    def facts(self, source: FileText) -> Iterator[Fact]:
        if match := re.search(self.files, source.path):
            yield Fact(self.kind, self.spell(match["name"]), 0)


class FunctionRule(NamedTuple):
    """A function, for what no one pattern can say."""

    kind: KindName
    files: str
    read: Callable[[FileText], Iterable[Fact]]
    needs: str = ""

    def facts(self, source: FileText) -> Iterable[Fact]:
        return self.read(source) if self.needs in source.text else ()


Rule = Pattern | ByPath | FunctionRule
