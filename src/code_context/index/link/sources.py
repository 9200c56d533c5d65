"""Open files whose names the linker resolves: what `languages/typecheck.py` calls a `Source`."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace
from tree_sitter import Node

from code_context.index.graph import Graph
from code_context.index.link.inspector import Inspector
from code_context.index.link.units import Declaration, Unit
from code_context.index.link.values import ABSENT, LIBRARY, UNKNOWN, Bound, Namesakes, Object, Overloads, Value
from code_context.index.model import Symbol
from code_context.languages import facts as f
from code_context.languages.reader.reopen import reopen
from code_context.languages.typecheck import Memo, Place
from code_context.languages.word_lines import WordLines


class Sources(Inspector):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.world())
        self.graph = graph
        self.answers = Memo()
        self.words = cache(lambda path: WordLines(graph.text(path) or ""))
        self._open: dict[str, OpenFile | None] = {}

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            facts = self.world.facts(path)
            own = replace(facts, expressions=list(facts.expressions))  # Our questions add to them.
            self._units[path] = Unit(path, *self.world.dialect(path), own)
        return self._units[path]

    def open(self, path: str) -> "OpenFile | None":
        if path not in self._open:
            file = self.graph.files.get(path)
            is_whole = file is not None and file.read_as and not file.has_error
            # A family's rules read the syntax of its first language: Java's cannot judge a Kotlin declaration.
            is_readable = is_whole and self.world.dialect(path)[0].family is None
            text = self.graph.text(path) if is_readable and not self.world.dialect(path)[1].extract else None
            self._open[path] = OpenFile(self, path, text) if text else None
        return self._open[path]

    def close(self, path: str) -> None:
        """Frees a syntax tree, unless another file has had a look at it. It takes some fifty times its text."""
        file = self._open.get(path)
        if file and not file.is_shared:
            del self._open[path]
            self.answers.answers.pop(path, None)
            file.reader.release()
            self.unit(path).memo.clear()
            self.trail.clear()  # Nothing is linked again by it.

    def release(self) -> None:
        for file in filter(None, self._open.values()):
            file.reader.release()
        self._open.clear()
        self.answers.answers.clear()
        super().release()

    def place_of(self, value: Value, asking: "OpenFile") -> Place | None:
        if type(value) is not Bound or not value.declaration.unit.dialect.checks_arguments:
            return None
        file = self.open(value.declaration.unit.path)
        if file is None:
            return None
        file.is_shared |= file is not asking
        return file.place_of(value.declaration, value.static)

    def place_of_symbol(self, symbol: Symbol) -> Place | None:
        file = self.open(symbol.path)
        return file.place_of(self.declaration_of(symbol), on_type=False) if file else None

    def signatures(self, callee: Value) -> Sequence[Bound]:
        """Empty if a call may go to something that we do not see."""
        callee = callee.function if type(callee) is Namesakes else callee
        if type(callee) is Bound and callee.declaration.kind == "class":
            return self._constructors(callee.declaration)
        if not isinstance(callee, Bound | Overloads):
            return ()
        found = callee.items if isinstance(callee, Overloads) else (callee,)
        return found if all(self._is_as_written(each.declaration) for each in found) else ()

    def _constructors(self, type_: Declaration) -> Sequence[Bound]:
        found = self.members(type_, f.CONSTRUCTOR)
        is_own = all(each.declaration.parent is type_ and self._is_as_written(each.declaration) for each in found)
        return found if is_own and not type_.fact.flags & (f.UNCHECKED | f.DYNAMIC) else ()

    def _is_as_written(self, function: Declaration) -> bool:
        if function.kind not in f.FUNCTIONS or function.fact.flags & f.UNCHECKED:
            return False
        language, owner = function.unit.language, function.parent
        if not language.overloads or function.kind != "method" or owner is None:
            return True
        root = self.settle(self.library(language, language.root_type))
        in_root = type(root) is Object and self.members(root.declaration, function.fact.name)
        return not in_root and self.lineage(owner).miss(function.fact.name) is ABSENT


class OpenFile:
    def __init__(self, sources: Sources, path: str, text: str) -> None:
        self.path, self.memo = path, sources.answers
        self._sources, self._unit = sources, sources.unit(path)
        self.reader, self.root = reopen(self._unit.language, self._unit.dialect, text.encode())
        self.is_as_written = (self.root.text or b"").strip() == text.encode().strip()
        self.words = sources.words(path)
        self.is_shared = False
        self._declared = len(self.reader.drafts)  # Those made later have other positions than in the facts.
        self._positions = {id(each): number for number, each in enumerate(self._unit.facts.definitions)}
        self._copied = [f.UNKNOWN, f.NOTHING]  # For each expression of the reader, its position in the unit.

    def value_place(self, node: Node | None) -> Place | None:
        if node is not None and not node.named_child_count and not self.reader.is_free(node):
            name = self.reader.declaring_name(node)
            return Place(self, name, name.parent or name, "local") if name else None
        value = self._evaluate(self.reader.read(node))
        return self._sources.place_of(value.value if type(value) is Namesakes else value, self)

    def type_place(self, node: Node | None) -> Place | None:
        value = self._evaluate(self.reader.read(node))
        if type(value) is Namesakes:  # A class and an interface of one name are merged.
            value = value.type if value.type != value.value else UNKNOWN
        is_type = type(value) is Bound and value.declaration.kind in ("class", "interface", "enum", "type")
        return self._sources.place_of(value, self) if is_type else None

    def callees(self, call: Node) -> list[Place]:
        signatures = self._sources.signatures(self._evaluate(self.reader.call(call)[0]))
        places = [place for each in signatures if (place := self._sources.place_of(each, self))]
        return places if len(places) == len(signatures) else []

    def is_library(self, node: Node | None) -> bool:
        if node is None or (not node.named_child_count and not self.reader.is_free(node)):
            return False
        value = self._evaluate(self.reader.read(node))
        value = value.type if type(value) is Namesakes else value
        return value is LIBRARY or (type(value) is Bound and value.declaration.unit.is_prelude)

    def texts_defining(self, name: str) -> list[WordLines]:
        graph = self._sources.graph
        paths = {symbol.path for symbol in graph.symbols_named(name)} - {self.path}
        return [self._sources.words(path) for path in graph.texts(sorted(paths))]

    def place_of(self, declaration: Declaration, on_type: bool) -> Place | None:
        position = self._positions[id(declaration.fact)]
        if position >= self._declared:
            return None
        draft = self.reader.drafts[position]
        return Place(self, draft.name_node or draft.node, draft.node, draft.kind, on_type)

    def _evaluate(self, expression: int) -> Value:
        if expression >= len(self._copied):
            self._copy_new_expressions()
        return self._sources.evaluate(self._unit, self._copied[expression])

    def _copy_new_expressions(self) -> None:
        table, own = self.reader.table, self._unit.facts.expressions
        newest = [key for key, _ in zip(reversed(table), range(len(table) - len(self._copied)), strict=False)]
        for operation, text, number, parts in reversed(newest):
            if operation == f.DEFINITION and number >= self._declared:
                self._copied.append(f.UNKNOWN)
            else:
                own.append((operation, text, number, tuple(self._copied[part] for part in parts)))
                self._copied.append(len(own) - 1)
