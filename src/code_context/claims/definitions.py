"""What a sentence's names stand for, and what those definitions hold and can reach. Each answer is worked out once."""

import copy
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple, Self

from code_context.claims.citations import Citation
from code_context.claims.names import ClaimNames
from code_context.claims.wording import Name
from code_context.index.index import Index
from code_context.index.lookup import belongs_to, symbols_in_prose, types_named
from code_context.index.model import CALLABLE_KINDS, TYPE_KINDS, WORD, Edge, Symbol, Unresolved
from code_context.index.roles import is_document, is_test
from code_context.paths import folder_of

_MOST_NAMESAKES = 12
_MOST_REACHED = 1_000
_CONSTRUCTORS = ("__init__", "__new__", "initialize", "constructor", "__construct", "new")
_NO_SYMBOL_ROLES = ("parameter", "param", "argument", "arg", "option", "flag", "setting", "package")
_CALLED = re.compile(r"(?<![\w.])(?:self\.)?(\w+)\(")
_BASE_NAME = re.compile(r"\b[A-Z]\w*\b(?![.:\\])|\b(?:dict|list|str|int|tuple|set|type)\b|\w+(?=\()")
_COMMENT = re.compile(r'(?s:""".*?"""|/\*.*?\*/)|(?:^|\s)(?:#|//)\s.*|///.*', re.M)
_OF_ANOTHER_OBJECT = re.compile(r"(?<=\w)(?<!self)(?<!this)(?<!cls)(?:\.|->)\w++(?! = )")
_Cited = Callable[[str, Citation], list[Symbol]]


class Inside(NamedTuple):
    """Of a type with its ancestors and all their members."""

    names: set[str]
    words: set[str]
    own_words: set[str]  # Each a `plain_word`, without the members that it reads from other objects.


class Definitions:
    """A whole file stands here as a symbol of the kind `file`, whose id is its path."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.graph = index.graph
        self._cited: _Cited = lambda name, citation: []
        self.paths = cache(index.once(ClaimNames).paths)
        self.named = cache(self._named)
        self.words = cache(self._words)
        self.lineage = cache(self._lineage)
        self.members = cache(self._members)
        self.inside = cache(self._inside)
        self.reach = cache(self._reach)
        self.uses = cache(self._uses)
        self.unresolved_named = cache(index.graph.unresolved_named)
        self.lines = cache(self._lines)
        self._steps = cache(self._next_steps)
        self._by_owner = cache(self._members_by_owner)
        self._holders = cache(self._files_by_owner)
        self._declaring = cache(self._files_declaring)
        self._reopening = cache(self._files_reopening)
        self.assigned_fields = cache(self._assigned_fields)
        self._by_name = cache(self._functions_by_name)
        self._unresolved = cache(self._unresolved_by_line)

    def for_page(self, cited: _Cited) -> Self:
        """It shares every answer with the other pages'. `cited` gives the symbols of a name at one of its citations."""
        other = copy.copy(self)
        other._cited = cited
        return other

    def meant(self, name: Name) -> list[Symbol]:
        """Every definition that the name may stand for. None, if it may also stand for something else."""
        if name.role in _NO_SYMBOL_ROLES:
            return []
        if files := self.files(name):
            return [self._file(path) for path in files] if len(files) <= _MOST_NAMESAKES else []
        found = self._cited(name.text, name.citation) if name.citation else []
        if found:  # With their overloads.
            forms = {(symbol.path, symbol.qualified) for symbol in found}
            found = [symbol for symbol in self.named(found[0].name) if (symbol.path, symbol.qualified) in forms]
        elif name.owner or not self._may_be_local(name):
            found = self.named(name.text)
        if name.owner:
            found = [symbol for symbol in found if self._is_owned(symbol, name.owner)]
        is_whole = not any(self.graph.files[symbol.path].has_error for symbol in found)
        return found if is_whole and len(found) <= _MOST_NAMESAKES else []

    def files(self, name: Name) -> list[str]:
        is_path = "/" in name.text or ("." in name.text and not self.named(name.text))
        return self.paths(name.text) if is_path else []

    def text(self, symbol: Symbol) -> str:
        return "\n".join(self.lines(symbol.path)[symbol.first_line - 1 : symbol.end_line])

    def without_comments(self, symbol: Symbol) -> str:
        return _COMMENT.sub("", self.text(symbol))

    def edges(self, symbol: Symbol) -> list[Edge]:
        """The resolved uses on its lines."""
        return self.graph.edges_at(symbol.path, symbol.first_line, symbol.end_line)

    def unresolved(self, symbol: Symbol) -> list[Unresolved]:
        uses = self._unresolved(symbol.path)
        start = bisect_left(uses, symbol.first_line, key=_line)
        return uses[start : bisect_right(uses, symbol.end_line, key=_line)]

    def holds(self, symbols: Iterable[Symbol], word: str) -> bool:
        return any(word in self.words(symbol) for symbol in symbols)

    def whole(self, symbol: Symbol) -> list[Symbol]:
        """A type with its ancestors and all their members, wherever those are declared."""
        if symbol.kind not in TYPE_KINDS:
            return [symbol]
        return [part for owner in self.lineage(symbol) for part in (owner, *self.members(owner))]

    def callables(self, symbol: Symbol) -> list[Symbol]:
        """What calling it runs: itself, or a type's nearest constructors."""
        if symbol.kind in CALLABLE_KINDS:
            return [symbol]
        for owner in self.lineage(symbol) if symbol.kind in TYPE_KINDS else ():
            if found := [m for m in self.members(owner) if m.kind == "constructor" or m.name in _CONSTRUCTORS]:
                return found
        return []

    def subtypes(self, symbol: Symbol) -> list[Symbol]:
        """Its descendants, or the methods that override it."""
        return self._closure(symbol, self._heirs)[1:]

    @cached_property
    def unparsed_words(self) -> Counter[str]:
        """Of templates, and of all else that can use code without the graph seeing it."""
        files = self.graph.files.items()
        paths = (path for path, file in files if not (file.language or file.skipped or is_document(path)))
        return Counter(word for text in self.graph.texts(paths).values() for word in WORD.findall(text))

    def _may_be_local(self, name: Name) -> bool:
        """A plain word may as well be a variable, or a library's."""
        return bool(re.fullmatch(r"[a-z]+", name.text)) and name.role not in ("function", "method", "helper")

    def _is_owned(self, symbol: Symbol, owner: Name) -> bool:
        if files := self.files(owner):
            return symbol.path in files
        return belongs_to(self.graph, symbol, owner.bare)

    def _file(self, path: str) -> Symbol:
        return Symbol(path, path, path, "file", path, 1, 1, len(self.lines(path)), None, True, 0, None, (), "", "")

    def _named(self, name: str) -> list[Symbol]:
        return symbols_in_prose(self.graph, name)

    def _lines(self, path: str) -> list[str]:
        return (self.graph.text(path) or "").split("\n")

    def _assigned_fields(self, path: str) -> set[str]:
        return set(re.findall(r"[.>](\w+) = ", self.graph.text(path) or ""))

    def _words(self, symbol: Symbol) -> frozenset[str]:
        """Those of its text, and the names of what it uses under an alias."""
        targets = (self.graph.symbol(edge.target) for edge in self.edges(symbol))
        used = (word for target in targets if target for word in WORD.findall(target.name))
        return frozenset((*WORD.findall(self.text(symbol)), *used))

    def _inside(self, symbol: Symbol) -> Inside:
        parts = self.whole(symbol)
        own = (word for part in parts for word in WORD.findall(_OF_ANOTHER_OBJECT.sub("", self.text(part))))
        words = {word for part in parts for word in self.words(part)}
        return Inside({part.name for part in parts}, words, set(map(plain_word, own)))

    def _uses(self, symbol: Symbol) -> list[Edge]:
        """From outside itself, imports aside."""
        return [
            edge
            for edge in self.graph.edges_to(symbol.id)
            if edge.kind not in ("imports", "overrides")
            and not (edge.path == symbol.path and symbol.first_line <= edge.line <= symbol.end_line)
        ]

    def _unresolved_by_line(self, path: str) -> list[Unresolved]:
        return sorted(self.graph.unresolved(path), key=_line)

    def _members(self, owner: Symbol) -> list[Symbol]:
        """Go, Rust and C++ declare members outside their type, and C# and Ruby reopen it."""
        folder = folder_of(owner.path)
        holders = self._holders(folder).get(owner.name, ())
        beside = (path for path in holders if path == owner.path or not self._declares(path, owner.name))
        users = (edge.path for edge in self.graph.edges_to(owner.id) if not self._declares(edge.path, owner.name))
        paths = dict.fromkeys([*beside, *users, *self._reopening(owner.name)])
        return [member for path in paths for member in self._by_owner(path).get(owner.name, ())]

    def _declares(self, path: str, name: str) -> bool:
        return path in self._declaring(name)

    def _files_declaring(self, name: str) -> set[str]:
        return {symbol.path for symbol in self.named(name) if symbol.kind in TYPE_KINDS}

    def _files_reopening(self, name: str) -> list[str]:
        return [other.path for other in self.named(name) if re.search(r"\bpartial\b", other.header)]

    def _files_by_owner(self, folder: str) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self._folders[folder]:
            for owner in self._by_owner(path):
                files[owner].append(path)
        return files

    def _members_by_owner(self, path: str) -> dict[str, list[Symbol]]:
        members = defaultdict(list)
        for symbol in self.graph.symbols(path):
            for owner in WORD.findall(symbol.qualified)[-2:-1]:
                members[owner].append(symbol)
        return members

    def _functions_by_name(self, path: str) -> dict[str, list[Symbol]]:
        functions: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in self.graph.symbols(path):
            if symbol.kind in ("function", "method") and len(functions[symbol.name]) < _MOST_NAMESAKES:
                functions[symbol.name].append(symbol)
        return functions

    @cached_property
    def _folders(self) -> defaultdict[str, list[str]]:
        folders = defaultdict(list)
        for path in self.graph.code_paths:
            folders[folder_of(path)].append(path)
        return folders

    def _lineage(self, symbol: Symbol) -> list[Symbol]:
        """Itself, then its ancestors."""
        return self._closure(symbol, self._bases)

    def _bases(self, symbol: Symbol) -> list[Symbol]:
        """Those that the graph has, and any type named like one that it does not."""
        edges = self.graph.edges_of(symbol.id)
        ids = (edge.target for edge in edges if edge.kind == "inherits")
        uses = [use for use in self.unresolved(symbol) if use.source == symbol.id]
        followed = {edge.name for edge in edges} | {use.name for use in uses if use.state == "outside"}
        written = {*written_bases(symbol), *(use.name for use in uses if use.kind == "inherits")}
        guesses = (base for name in sorted(written - followed) for base in types_named(self.graph, name))
        return [*filter(None, map(self.graph.symbol, ids)), *guesses]

    def _heirs(self, symbol: Symbol) -> list[Symbol]:
        ids = (edge.source for edge in self.graph.edges_to(symbol.id) if edge.kind in ("inherits", "overrides"))
        return list(filter(None, map(self.graph.symbol, ids)))

    def _closure(self, start: Symbol, step: Callable[[Symbol], list[Symbol]]) -> list[Symbol]:
        found, seen = [start], {start.id}
        for symbol in found:
            for other in step(symbol):
                if other.id not in seen:
                    seen.add(other.id)
                    found.append(other)
        return found

    def _reach(self, start: Symbol, depth: int) -> list[Symbol] | None:
        """Itself, and all that it may run within `depth` calls. None if that is too much to read."""
        level = self.whole(start)
        if start.kind in CALLABLE_KINDS:
            level += self.subtypes(start)
        found = dict.fromkeys(level)
        for _ in range(depth):
            level = list(dict.fromkeys(other for each in level for other in self._steps(each) if other not in found))
            found.update(dict.fromkeys(level))
            if len(found) > _MOST_REACHED:
                return None
        self.graph.texts(symbol.path for symbol in found)
        return list(found)

    def _next_steps(self, symbol: Symbol) -> list[Symbol]:
        steps: list[Symbol] = []
        for edge in self.edges(symbol):
            target = self.graph.symbol(edge.target)
            if not target or edge.kind in ("imports", "inherits", "overrides"):
                continue
            if target.kind not in TYPE_KINDS:
                steps += [target, *self.subtypes(target)]
            elif edge.kind == "calls":
                steps += [target] if target.kind == "component" else self.callables(target)
        for name in dict.fromkeys(use.name for use in self.unresolved(symbol) if use.state != "outside"):
            guesses = (other for other in self.named(name) if other.kind in CALLABLE_KINDS)
            steps += [other for other in guesses if not is_test(other.path)][:_MOST_NAMESAKES]
        # The arguments of a macro are not parsed.
        unseen = set(_CALLED.findall(self.text(symbol))) - {symbol.name, *(edge.name for edge in self.edges(symbol))}
        steps += [other for name in sorted(unseen) for other in self._by_name(symbol.path).get(name, ())]
        return [step for step in steps if is_test(symbol.path) or not is_test(step.path)]


def written_bases(symbol: Symbol) -> list[str]:
    """The names after a type's own in its header, type arguments aside."""
    declared = re.sub(r"<[^<>]*>|\[[^\[\]]*\]", "", symbol.header.partition(symbol.name)[2])
    return _BASE_NAME.findall(declared)


def plain_word(word: str) -> str:
    return word.replace("_", "").casefold()


def place(use: Edge | Symbol) -> str:
    return f"{use.path}:{use.line}"


def _line(use: Edge | Unresolved) -> int:
    return use.line
