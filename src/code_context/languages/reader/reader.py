"""The calls with which a language's syntax declares what a file holds."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct
from tree_sitter import Node

from code_context.languages import facts as f
from code_context.languages.language import Language
from code_context.languages.reader.expressions import Arguments, Expressions, text
from code_context.languages.reader.scopes import Binding, DefinitionDraft, Lazy, Scope, UseKey

Form = Callable[["Reader", Node], int]
Declaration = Callable[["Reader", Node], None]
Callee = Callable[["Reader", Node], tuple[Lazy, Arguments]]
ParameterKind = Literal["positional", "either", "keyword", "rest", "rest_keywords"]
T = TypeVar("T")
_MAX_VALUES = 5


class Syntax(Struct, frozen=True):
    """How to read what `queries.scm` captures. The tables go by node type.

    @definition.<kind>  `describe` names it; one left unnamed is a lambda or a shape that a variable may adopt
    @scope              a block with names of its own
    @scope.conditional  a block that may not run, and whose names outlive it
    @declaration        `declarations` binds names: imports, assignments, returns
    @call               `calls` gives the callee and the arguments
    @decorator          stands before a definition, outside its node; see `decorators_before`
    @use                `forms` reads it, for the names in it
    @name               a bare name that may be a use; cheaper than @use
    @branch             adds one to the complexity
    @comment            may document the definition below it

    `describe` and `declarations` run in source order and must not read expressions: they pass them on as `Lazy`.
    """

    describe: Callable[["Reader", DefinitionDraft], None]
    declarations: Mapping[str, Declaration]
    calls: Mapping[str, Callee]
    forms: Mapping[str, Form]
    repair: Callable[[bytes], bytes] = bytes  # Rewrites what the grammar cannot parse. No byte may move.
    recover: Callable[[bytes], bytes] = bytes  # A bolder repair: tried if errors remain, and kept if it leaves fewer.


class Reader(Expressions):
    def __init__(self, language: Language, syntax: Syntax, source: bytes) -> None:
        super().__init__(language, len(source), syntax.forms)
        self.syntax = syntax
        self.source = source
        self.drafts: list[DefinitionDraft] = []
        self.draft_of: dict[int, DefinitionDraft] = {}  # By node id.
        self.exports: dict[str, list[DefinitionDraft]] | None = {} if language.explicit_exports else None
        self.decorated: dict[int, list[Node]] = {}  # By the id of the node that follows the decorators.
        self.namespace = ""
        self.doc = ""
        self.incomplete = False
        self.damaged_names: set[str] = set()
        self.has_tests = False
        self.extends_import_path = False
        self.call_nodes: list[Node] = []  # In the order of their ends.
        self._made: dict[object, Any] = {}
        self.later: list[Callable[[], object]] = []  # Runs once every name is declared.

    def release(self) -> None:
        """Break the cycles, so that counting references frees all this: a collection costs twice as much."""
        self.scopes.release()
        for draft in self.drafts:
            draft.inner = None
        vars(self).clear()

    def once(self, make: Callable[["Reader"], T]) -> T:
        """Something of a language's own that serves the whole file, made when it is first needed."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    def call(self, node: Node) -> tuple[int, Arguments]:
        """The callee and arguments of a call node."""
        noted = self._calls.get(node.id)
        if noted is None and (describe := self.syntax.calls.get(node.type)):
            return self.note_call(node, *describe(self, node))
        return noted or (f.UNKNOWN, Arguments())

    def decorators_before(self, node: Node) -> list[Node]:
        return self.decorated.get(node.id, [])

    def draft(self, kind: str, node: Node, outer: Scope, name: str = "", flags: int = 0) -> DefinitionDraft:
        draft = DefinitionDraft(len(self.drafts), kind, node, outer, name=name, flags=flags)
        self.drafts.append(draft)
        return draft

    def scope_of(self, node: Node) -> Scope:
        """The scope that a declaration at this node goes to."""
        return self.scopes.at(node.start_byte).holder

    def define(self, draft: DefinitionDraft, name: Node | None, exported: bool = True, key: str = "") -> None:
        """Name a definition and put it in the scope around it, under `key` if that is not its name."""
        draft.name_node, draft.name = name, text(name) or draft.name
        if exported:
            draft.flags |= f.EXPORTED
        scope, key = draft.outer.holder, key or draft.name
        if draft.kind == "function" and scope.is_type_body():
            draft.kind = "method"
        if draft.owner is not None or not key:
            return
        if scope.members is not None:
            scope.members.setdefault(key, []).append(draft)
        else:
            binding = Binding(draft.outer.start, draft.outer.end, self.definition(draft), named=True)
            scope.locals.setdefault(key, []).append(binding)

    def extend(self, draft: DefinitionDraft, owner: Lazy, owner_name: str) -> None:
        """Make a method, or an extension's members, part of a type that is declared elsewhere. Precedes `define`."""
        draft.owner, draft.owner_name = owner, owner_name

    def implicit_constructor(self, owner: DefinitionDraft) -> DefinitionDraft:
        """One that the language supplies. Its parameters are the caller's to add."""
        draft = self.draft("constructor", owner.node, owner.inner or owner.outer, f.CONSTRUCTOR, f.HIDDEN)
        draft.parameters, draft.parameter_types = [], []
        self.define(draft, None)
        return draft

    def inherit(self, draft: DefinitionDraft, base: Lazy, type_arguments: Sequence[Lazy] = ()) -> None:
        draft.bases = [*(draft.bases or ()), lambda: self.apply(self.use_as("inherits", base), type_arguments)]

    def add_unseen_members(self, draft: DefinitionDraft) -> None:
        """Something gives the type members that we cannot list. As a base, that holds for its other parts too."""
        if not draft.flags & f.DYNAMIC:
            draft.flags |= f.DYNAMIC
            draft.bases = [*(draft.bases or ()), lambda: f.UNKNOWN]

    def extend_elsewhere(self, node: Node, owner: Lazy, owner_name: str, base: Lazy = f.UNKNOWN) -> None:
        """Give one more base to a type that any file may declare. An unknown base stands for unseen members."""
        extension = self.draft("extension", node, self.scopes.file)
        extension.bases = [lambda: self.force(base)]
        self.extend(extension, owner, owner_name)

    def add_parameter(
        self, draft: DefinitionDraft, name: str, type_: Lazy, kind: ParameterKind = "positional", optional: bool = False
    ) -> None:
        """Add to the signature. `type_` gives a value of one argument's type."""
        if draft.parameters is None or draft.parameter_types is None:
            draft.parameters, draft.parameter_types = [], []
        draft.parameters.append(f.Parameter(name, kind, optional or kind in ("rest", "rest_keywords")))
        draft.parameter_types.append(type_)

    def add_type_parameter(self, draft: DefinitionDraft, name: str, bound: Lazy = None) -> None:
        draft.type_parameters += (name,)
        if draft.inner is not None:
            variable = Binding(0, draft.inner.end, lambda: self.make(f.VARIABLE, name, 0, (self.instance(bound),)))
            variable.typed = True
            draft.inner.locals.setdefault(name, []).append(variable)

    def bind_throughout(self, scope: Scope, name: str, value: Lazy, typed: bool = False) -> None:
        scope.locals.setdefault(name, []).append(Binding(scope.start, scope.end, value, typed))

    def bind_parameter(self, draft: DefinitionDraft, name: str, value: Lazy, typed: bool = False) -> None:
        """It holds in the body only: `config config.Config` names another `config` on the right."""
        if draft.inner is not None and draft.body is not None:
            binding = Binding(draft.body.start_byte, draft.inner.end, value, typed)
            draft.inner.locals.setdefault(name, []).append(binding)

    def declare(
        self, name: Node, statement: Node, value: Lazy = None, type_: Lazy = None, flags: int = f.EXPORTED
    ) -> DefinitionDraft | None:
        """A new variable or field; `type_` gives a value of its declared type. A local one has no draft.

        It holds from the end of `statement`, which is also the text of its symbol.
        """
        block = self.scopes.at(name.start_byte)
        scope = block.holder
        held = self.draft_of.get(value.id) if isinstance(value, Node) else None
        if held is not None and not held.name and held.kind in ("lambda", "class"):
            return self._adopt(held, name, statement, type_, flags)
        if scope.members is not None:
            return self.add_member(scope, name, statement, value, type_, flags)
        binding = Binding(statement.end_byte, block.end, value if type_ is None else type_, type_ is not None)
        scope.locals.setdefault(text(name), []).append(binding)
        return None

    def _adopt(self, held: DefinitionDraft, name: Node, statement: Node, type_: Lazy, flags: int) -> DefinitionDraft:
        """A lambda or a class expression takes the name of the variable that holds it."""
        if held.kind == "lambda":
            held.kind = "function"
        held.statement, held.declared = statement, type_
        held.flags |= flags
        if type_ is not None:
            held.flags |= f.UNCHECKED
        self.define(held, name, exported=False)
        return held

    def name_function(self, held: DefinitionDraft, name: Node | None, statement: Node) -> None:
        """Make a symbol of a lambda that is stored in something other than a variable."""
        if held.kind == "lambda":
            held.kind = "method"
        held.name, held.name_node, held.statement = text(name), name, statement
        held.flags |= f.EXPORTED

    def assign_field(self, owner: DefinitionDraft, name: Node, statement: Node, value: Lazy, type_: Lazy) -> None:
        """`self.name = value`. Run it `later`: a method or a declaration in the type's body says more."""
        scope = owner.inner
        if scope is not None and all(known.kind == "field" for known in (scope.members or {}).get(text(name), ())):
            self.add_member(scope, name, statement, value, type_, f.HIDDEN)

    def add_member(
        self, scope: Scope, name: Node, statement: Node, value: Lazy, type_: Lazy, flags: int
    ) -> DefinitionDraft:
        """A field or variable of a container, or one more value for the one that it has."""
        key, members = text(name), scope.members if scope.members is not None else {}
        draft = next((known for known in members.get(key, ()) if known.kind in ("field", "variable")), None)
        if draft is None:
            draft = self.draft("field" if scope.is_type_body() else "variable", statement, scope, key, flags)
            draft.name_node = name
            members.setdefault(key, []).append(draft)
        if draft.type is None:
            draft.type = type_
        if value is not None:
            self.add_value(draft, value)
        return draft

    def add_value(self, draft: DefinitionDraft, value: Lazy) -> None:
        if draft.values is None:
            draft.values = []
        if len(draft.values) < _MAX_VALUES:
            draft.values.append(value)
        elif len(draft.values) == _MAX_VALUES:
            draft.values.append(f.UNKNOWN)  # Stands for all the others.

    def assign(self, name: Node, statement: Node, value: Lazy, outwards: bool = True) -> bool:
        """Give a local variable a new value. False if there is none of that name."""
        key, block = text(name), self.scopes.at(name.start_byte)
        scope: Scope | None = block.holder
        while scope is not None and key not in scope.locals:
            scope = scope.parent.holder if scope.parent and outwards else None
        if scope is None:
            return False
        bindings = scope.locals[key]
        declared = next((binding for binding in reversed(bindings) if not binding.narrows), bindings[0])
        if not declared.typed:
            bindings.append(Binding(statement.end_byte, block.end, value))
        elif self.language.narrows_on_assignment:
            stated = declared.value
            narrowed = Binding(statement.end_byte, block.end, lambda: self.first(self.force(value), self.force(stated)))
            narrowed.typed = True
            bindings.append(narrowed)
        return True

    def narrow(self, name: Node, start: int, end: int, value: Lazy) -> None:
        """Between two bytes, a test has shown what a local name holds."""
        key = text(name)
        scope: Scope | None = self.scope_of(name)
        while scope is not None and key not in scope.locals:
            scope = scope.parent.holder if scope.parent else None
        if scope is not None:
            scope.locals[key].append(Binding(start, end, value, narrows=True))

    def returns(self, statement: Node, value: Lazy) -> None:
        function = self.scopes.at(statement.start_byte).function
        if function is not None and function.type is None:
            self.add_value(function, value)

    def module(self, name: str, node: Node, deferred: bool = False, member: str = "", sought: str = "") -> int:
        """An imported module, or a `member` of it that may be a module too.

        `deferred`: not as the file loads. `sought`: what the module rules are asked for, if not `name`.
        """
        expression = self.make(f.IMPORT, sought or name)
        if member:
            expression = self.attribute(expression, member)
        in_function = self.scopes.at(node.start_byte).function is not None
        key: UseKey = ("defers" if deferred or in_function else "loads", expression, 0, name)
        # Under a position of its own, since the same node may be a use of a name as well.
        self.uses[-1 - node.start_byte] = (key, node.start_point[0])
        return expression

    def alias(self, name: str, node: Node, target: Lazy, flags: int = 0) -> DefinitionDraft:
        """Another name for something, not yet in any scope."""
        draft = self.draft("alias", node, self.scope_of(node), name, flags | f.HIDDEN)
        draft.type = target
        return draft

    def import_name(self, name: str, node: Node, target: Lazy, original: str = "") -> None:
        """Bring `target` into scope as `name`. `node` is where the source names it."""
        self.later.append(lambda: self.use("imports", self.force(target), node, original or name))
        scope = self.scope_of(node)
        if scope.members is not None:
            scope.members.setdefault(name, []).append(self.alias(name, node, target, f.FILE_LOCAL))
        else:
            scope.locals.setdefault(name, []).append(Binding(scope.start, scope.start, target, named=True))

    def import_all(self, node: Node, source: Lazy) -> None:
        scope = self.scope_of(node)
        while scope.members is None and scope.parent:
            scope = scope.parent.holder
        scope.wildcards += (source,)

    def export(self, name: str, draft: DefinitionDraft) -> None:
        draft.flags |= f.EXPORTED
        if self.exports is not None and draft not in self.exports.setdefault(name, []):
            self.exports[name].append(draft)

    def shape(self, node: Node, members: Mapping[str, Lazy], bases: list[Callable[[], int]], flags: int) -> int:
        """An object literal, made only when its value is needed."""
        outer = self.scopes.at(node.start_byte)
        draft = self.draft("shape", node, outer, flags=flags)
        draft.inner, draft.bases = Scope(node.start_byte, node.end_byte, outer), bases
        draft.inner.members = {name: [self.alias(name, node, value)] for name, value in members.items()}
        return self.definition(draft)
