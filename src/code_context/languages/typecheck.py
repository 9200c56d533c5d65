"""What a language's `mismatches.py` works with: types exactly as the source writes them.

The graph's values forget pointers, numbers and whatever else leads to no definition, so they cannot show that a type
does not fit. These rules read the syntax trees of the few files that a change calls into question. They are no type
checker: None stands for a type that is not plain to see, and it fits everything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import cache, wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple, Protocol, TypeVar

from tree_sitter import Node

from code_context.languages.language import Language
from code_context.languages.word_lines import WordLines

T = TypeVar("T")
_MAX_DEPTH = 50  # Keeps the recursion within Python's limit.
_LONGEST_TYPE = 60


class Memo:
    """Shared by all open files, since a question leads from one to the next."""

    def __init__(self) -> None:
        self.answers: dict[str, dict[Hashable, Any]] = defaultdict(dict)  # By the path of the file that is asked.
        self.depth = 0


class Source(Protocol):
    """An open file with no syntax error. Each answer is empty unless it is certain."""

    path: str
    root: Node
    memo: Memo
    words: WordLines
    is_as_written: bool  # Nothing, such as a macro or a condition around some code, was blanked out for the parser.

    def value_place(self, node: Node | None) -> "Place | None":
        """The definition or local variable that a name or a member means."""

    def type_place(self, node: Node | None) -> "Place | None":
        """The type of ours that a name means."""

    def callees(self, call: Node) -> list["Place"]:
        """The function or constructor that is called, with all of its overloads."""

    def is_library(self, node: Node | None) -> bool:
        """Whether a name means something of the language's own."""

    def texts_defining(self, name: str) -> list[WordLines]:
        """The other files that have a definition of this name."""


class Place(NamedTuple):
    source: Source
    name: Node  # For a function that has none, all of it.
    node: Node  # The definition. For a local variable, what holds its name.
    kind: str  # As in `facts.Definition`, or "local".
    on_type: bool = False  # It was reached through its type, not an instance.


class Type(NamedTuple):
    kind: str  # Each language has its own.
    shown: str
    parts: tuple["Type | None", ...] = ()
    place: Place | None = None


class Slot(NamedTuple):
    """Somewhere that takes a value of one type."""

    wanted: Type
    name: str
    role: str  # Worded for a sentence: "`size` of `load`".
    origin: Place | None = None  # The definition that says so.


class Mismatch(NamedTuple):
    node: Node
    name: str
    reason: str
    origin: Place | None = None
    doubt: str = ""


class Keys(NamedTuple):
    """A literal, or a call that fills in a record, beside the fields of its type."""

    node: Node
    type_name: str
    given: Mapping[str, Node]
    allowed: Collection[str] | None  # None if there may be others.
    required: Collection[str]  # Only those that nothing but a key can supply here.
    origin: Place | None = None
    doubt: str = ""  # Why an unknown key may be harmless.
    missing_doubt: str = ""  # The same for one that is missing.
    noun: str = "field"


class Form(NamedTuple):
    """The rough sort of a variable's value or a function's result: what decides how code may handle it."""

    kind: str  # Worded for a sentence: "a string". Empty if unknown.
    is_called: bool  # A call gives the value.
    is_pending: bool = False  # It must be awaited.
    may_be_nothing: bool = False


class TypeRules(NamedTuple):
    """A language's `mismatches.RULES`. The tables go by node type."""

    types: Mapping[str, Callable[[Source, Node], Iterator[Mismatch]]] = {}
    keys: Mapping[str, Callable[[Source, Node], Keys | None]] = {}
    clash: Callable[[Place, Place], bool] | None = None  # Whether two definitions of one name exclude each other.
    states_types: Callable[[str], bool] = bool  # Whether a definition does, by its header.
    has_untyped_literals: bool = False  # A literal takes its type from where it stands, in files that never name it.
    form_of: Callable[[Place], Form | None] | None = None
    # Whether the code around a value works only with its old form, and not with its new one.
    relies_on_form: Callable[[Node, Form, Form], bool] = lambda value, old, new: False
    # What a method does and what the one that it overrides does, if the two conflict.
    override_fault: Callable[[Place, Place], tuple[str, str] | None] | None = None


@cache
def rules_of(language: Language) -> TypeRules:
    module = f"{language.package}.mismatches"
    # By its path alone, a script with no extension has no language.
    rules: TypeRules = import_module(module).RULES if language.dialects and find_spec(module) else TypeRules()
    return rules


def remembered(question: Callable[[Source, Node], T | None]) -> Callable[[Source, Node | None], T | None]:
    """Answers once for each node. No node, a cycle and too long a chain all give None."""

    @wraps(question)
    def ask(source: Source, node: Node | None) -> T | None:
        memo = source.memo
        if node is None or memo.depth > _MAX_DEPTH:
            return None
        answers, key = memo.answers[source.path], (question, node.id)
        if key not in answers:
            answers[key] = None
            memo.depth += 1
            answers[key] = question(source, node)
            memo.depth -= 1
        answer: T | None = answers[key]
        return answer

    return ask


def quoted(type_: Type) -> str:
    """A long type is not shown: it may hold any string."""
    shown = " ".join(type_.shown.split())
    is_plain = len(shown) <= _LONGEST_TYPE and "`" not in shown
    return f"`{shown}`" if is_plain else "another type"


def wrong_type(value: Node, given: Type, slot: Slot) -> Mismatch:
    return Mismatch(value, slot.name, f"{slot.role} takes {quoted(slot.wanted)}, but gets {quoted(given)}", slot.origin)


def differing(verb: str, own: Type, inherited: Type) -> tuple[str, str]:
    return f"{verb} {quoted(own)}", f"{verb} {quoted(inherited)}"


def is_tested(value: Node, function: Node | None) -> bool:
    """Whether the function has the same expression by itself as well, as a test for nothing has."""
    code = (function.text if function else None) or b""
    return bool(re.search(re.escape(value.text or b"") + rb"\s*(\)|&&|\|\||\?|[!=]=|:|is |and |or |else |\n)", code))


def argument_role(parameter: str, position: int, function: str) -> str:
    return f"`{parameter}` of `{function}`" if parameter else f"argument {position + 1} of `{function}`"


def enclosing(node: Node, types: Collection[str]) -> Node | None:
    around = node.parent
    while around is not None and around.type not in types:
        around = around.parent
    return around
