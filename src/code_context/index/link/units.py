"""A file and its definitions while they are being linked."""

from typing import Any
from zlib import crc32

from code_context.languages.facts import Definition, Facts
from code_context.languages.language import Dialect, Language

Memo = dict[Any, Any]


def key_of(path: str, name: str) -> int:
    """Stands for every definition of a name in a file. A collision only costs a needless relink."""
    return crc32(f"{path}#{name}".encode())


class Unit:
    __slots__ = ("_declarations", "_path_key", "dialect", "facts", "is_prelude", "language", "memo", "path")

    def __init__(self, path: str, language: Language, dialect: Dialect, facts: Facts) -> None:
        self.path, self.language, self.dialect, self.facts = path, language, dialect, facts
        self.is_prelude = not path
        self._path_key = key_of(path, "")
        self.memo: Memo = {}
        self._declarations: dict[int, Declaration] = {}

    def key_of(self, name: str) -> int:
        """As `key_of` for this file, without reading its path again."""
        return crc32(name.encode(), self._path_key)

    def declaration(self, index: int) -> "Declaration":
        found = self._declarations.get(index)
        if found is None:
            found = self._declarations[index] = Declaration(self, self.facts.definitions[index])
        return found

    def release(self) -> None:
        for declaration in self._declarations.values():
            declaration.memo.clear()
        self._declarations.clear()
        self.memo.clear()


class Declaration:
    __slots__ = ("anonymous", "fact", "key", "kind", "memo", "unit")

    def __init__(self, unit: Unit, fact: Definition) -> None:
        self.unit, self.fact, self.kind = unit, fact, fact.kind
        self.anonymous = not fact.name
        self.key = unit.key_of(fact.name)
        self.memo: Memo = {}

    @property
    def parent(self) -> "Declaration | None":
        return self.unit.declaration(self.fact.parent) if self.fact.parent >= 0 else None

    @property
    def symbol_id(self) -> str:
        """The graph has no symbol of this id if the definition is hidden."""
        return f"{self.unit.path}#{self.fact.label}"
