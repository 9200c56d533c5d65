"""What one file says, before any other file is known. Facts depend on the blob alone, so they are cached by its id.

Local variables are gone by this point: each use of one is replaced by the expression that it was given.
"""

from typing import Final, Literal

from msgspec import Struct

# An expression is (operation, text, number, parts). Parts are positions in the file's table of expressions.
Expression = tuple[int, str, int, tuple[int, ...]]

UNKNOWN: Final = 0  # Also the position of the one unknown expression.
NOTHING: Final = 1  # Null, or a value of no interest. Also its position.
# `text`, looked up from the definition `number` (-1: the file) outwards. With parts, the nearest definition that takes
# the ARGUMENTS parts[0], and first among the members of the receivers parts[1:].
NAME: Final = 2
DEFINITION: Final = 3  # The definition `number`.
SELF: Final = 4  # The receiver, of the type parts[0] or a subtype.
SUPER: Final = 5  # The receiver parts[0], seen as its bases.
MEMBER: Final = 6  # parts[0].text; `number` is 1 if a pattern took it out. parts[1] may hold extensions for it.
CALL: Final = 7  # The result of calling parts[0] with the ARGUMENTS parts[1].
ARGUMENTS: Final = 8  # parts are positional, text lists the keywords, number is 1 if the count is open.
INSTANCE: Final = 9  # A value of the type parts[0].
CLASS_OF: Final = 10  # The type of the value parts[0].
APPLY: Final = 11  # The generic parts[0] with the type arguments parts[1:].
SUBSCRIPT: Final = 12  # As APPLY to parts[2:] if parts[0] is a type; else parts[1].
VARIABLE: Final = 13  # The type variable `text`, bounded by parts[0].
EITHER: Final = 14
FIRST: Final = 15  # The first part that is known.
GROUP: Final = 16  # A tuple.
PART: Final = 17  # Item `number` of the tuple parts[0]; parts[1] if it is no tuple.
IMPORT: Final = 18  # The module `text`, by the language's module rules.
NAMESPACE: Final = 19  # The dotted global name `text`; empty for the root.
LIBRARY: Final = 20  # `text` in the language's prelude.
EXPECTED: Final = 21  # The type that parts[0], called with parts[1], wants as its argument `number`.
PARAMETER: Final = 22  # The type of parameter `number` of the function type parts[0].
INJECTED: Final = 23  # The PROVIDER called `text` that is nearest to the definition `number`.

# ARGUMENTS whose text starts with LABELLED are all among its parts, and each has a label, which may be empty.
LABELLED: Final = ":"
TRAILING: Final = "{}"  # The label of a lambda that follows the parentheses.
HAVING: Final = "."  # Starts the name of a VARIABLE that stands for some type with a member of the remaining name.
LAMBDA_RECEIVER: Final = -1  # As a PARAMETER: the one that a function type calls `this`.

# Members that a prelude or a language's syntax declares to give a type a behaviour.
CALLED: Final = "__call__"
CONSTRUCTOR: Final = "<new>"
ELEMENT: Final = "__element__"  # What iteration gives.
RESULT: Final = "__result__"  # What awaiting or unwrapping gives.
TARGET: Final = "__target__"  # Where members that the type lacks are looked up: a smart pointer's content.
WHOLE_MODULE: Final = "="  # An export that stands for the module itself.
LISTED: Final = "<listed>"  # A module's member whose own members name all that a wildcard import takes from it.
PROVIDED_AS: Final = "<as>"  # Precedes the name under which a PROVIDER is injected, if that is not its own.
SHARED_WILDCARD: Final = "*"  # An alias whose members are in scope in every file.

# Flags of a definition.
EXPORTED: Final = 1
HIDDEN: Final = 2  # Gives types, but is no symbol.
RECEIVER: Final = 4  # Takes its receiver as a first argument when it is called through its type.
UNCHECKED: Final = 8  # May accept other arguments than it declares.
BODILESS: Final = 16  # A prototype, an overload's signature or an abstract method.
OPEN: Final = 32  # A type whose members may be spread over several declarations.
DYNAMIC: Final = 64  # A type with members that no declaration shows.
PROVIDER: Final = 128  # Can be INJECTED.
FILE_LOCAL: Final = 256  # Kept out of the global namespace.
PRIVATE: Final = 512  # The language forbids its use from another file.

CONTAINERS: Final = frozenset({"class", "interface", "enum", "module", "namespace", "extension", "shape"})
FUNCTIONS: Final = frozenset({"function", "method", "constructor", "macro", "lambda"})

UseKind = Literal["calls", "references", "stores", "inherits", "imports", "loads", "defers"]


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    kind: Literal["positional", "either", "keyword", "rest", "rest_keywords"]
    optional: bool


class Outline(Struct, array_like=True, gc=False):
    """What people are shown of a definition. See `index.model.Symbol`."""

    label: str
    name: str
    kind: str
    line: int
    first_line: int
    end_line: int
    parent: str
    exported: bool
    complexity: int
    parameters: tuple[Parameter, ...] | None
    decorators: tuple[str, ...]
    header: str
    doc: str


class Definition(Struct, array_like=True, gc=False):
    """What linking needs of a definition. Besides the kinds of symbols: alias, lambda, shape, namespace, extension."""

    name: str
    kind: str
    label: str  # Unique in the file, and the same when lines move.
    parent: int
    flags: int
    line: int
    value: int  # A variable's value, a function's result, an alias's target.
    declared: int  # The type of the variable that holds this function.
    owner: int  # The type that this extends, if it is declared outside that type.
    global_name: str
    parameters: tuple[Parameter, ...] | None
    parameter_types: tuple[int, ...]
    type_parameters: tuple[str, ...]
    bases: tuple[int, ...]
    members: dict[str, tuple[int, ...]] | None
    wildcards: tuple[int, ...]  # Modules and types whose every member is in scope.


class Use(Struct, array_like=True, gc=False):
    """All the places where a file does one thing. `loads` and `defers` import a module: as the file loads, or later."""

    kind: UseKind
    expression: int
    arguments: int
    name: str
    lines: list[int]


class Facts(Struct, array_like=True, gc=False):
    uses: bytes  # An encoded list[Use]. Only the file's own linking reads it.
    expressions: list[Expression]
    definitions: list[Definition]
    members: dict[str, tuple[int, ...]]
    exports: dict[str, tuple[int, ...]] | None  # None where every member can be imported.
    wildcards: tuple[int, ...]
    namespace: str
    globals: dict[str, tuple[int, ...]]  # By dotted name; `+Type.member` extends a type; `a.b.` marks a namespace.
    incomplete: bool  # A syntax error or a dynamic export may hide definitions.
    damaged_names: frozenset[str]  # The words of definitions that hold a syntax error. Any may be a local variable.


class Digest(Struct, array_like=True, gc=False):
    """What is kept at hand for every parsed file."""

    skipped: str = ""
    lines: int = 0
    symbols: int = 0
    functions: int = 0
    complexity: int = 0
    max_complexity: int = 0
    doc: str = ""
    names: tuple[str, ...] = ()
    provides: tuple[str, ...] = ()
    incomplete: bool = False  # A syntax error may hide definitions.
    has_error: bool = False  # It has a syntax error, perhaps confined to one definition.
    has_tests: bool = False  # It holds tests beside the code that they test.
    extension: str = ""  # By which it was read; empty if it was not. A script's comes from its `#!` line.
    says_generated: bool = False
