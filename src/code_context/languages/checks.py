"""What a language has to say about whether a use is broken. Its folder may override these hooks in `checks.py`.

Hooks take plain values, and only the languages that a change needs are loaded.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from code_context.languages import language_of
from code_context.languages.language import Found
from code_context.languages.word_lines import WordLines


class Access(NamedTuple):
    """A use, from another file, of a definition whose access modifiers changed."""

    modifiers: list[str]
    path: str
    text: WordLines  # Of the definition's file.
    owner_kind: str  # Of the type that holds the definition; empty at the top level.
    owner_header: str
    user_path: str
    user_text: str
    user_line: str
    user_has_subclass: bool  # Some type in the using file inherits from one of ours.
    name: str  # As the use spells it.

    @property
    def is_private_member(self) -> bool:
        return bool(self.owner_kind) and self.modifiers == ["private"]


class Receiver(NamedTuple):
    """A type of ours on which a member was not found."""

    kind: str
    name: str  # Empty for a literal.
    paths: tuple[str, ...]  # The using file, then those of the type and its ancestors.
    source: WordLines  # Of the type and its ancestors.
    is_self: bool
    is_type: bool  # The member is taken from the type itself, not from an instance.
    decorators: tuple[str, ...]  # Of the definition that holds the use.
    is_used: bool  # Something of ours makes or extends it. Worked out only if `is_self`.
    user_text: WordLines  # Of the using file.


class Declared(NamedTuple):
    """A member of a type."""

    name: str
    kind: str
    header: str
    decorators: tuple[str, ...]
    owner_kind: str
    has_body: bool

    def has_modifier(self, *words: str) -> bool:
        return not set(words).isdisjoint(re.findall(r"\w+", re.split(rf"\b{re.escape(self.name)}\b", self.header)[0]))

    def has_decorator(self, *names: str) -> bool:
        return any(re.split(r"[.\\]", each.partition("(")[0].strip("[]"))[-1] in names for each in self.decorators)


# The header of the one class of ours that has a name, and the text of its file.
ClassFinder = Callable[[str], tuple[str, str] | None]


class Package(NamedTuple):
    """What is known about the surroundings of a package in which a name was not found."""

    text: str  # Of one of its files.
    ignored_files: Callable[[], list[str]]  # Names of source files that git would ignore in its folders.
    decorators_of: Callable[[str], list[str]]  # Those in the files that define this name.
    # Calls a function with every path of the repository and further arguments, once for each such question.
    ask_of_paths: Callable[..., Any]


class LanguageChecks:
    # The kinds of scope in which the graph sees every name: "bare", "module", "package" and "type".
    closed_scopes: frozenset[str] = frozenset()
    narrows_types: bool = False  # After a test, a value may have the members of another type than its declared one.
    is_dynamic: bool = False  # A use works if the value has the member as it runs, whatever type is declared.
    # How an implementation's parameters must match those required. Empty where no member is ever required.
    signature_rule: Literal["", "same", "no more", "any"] = ""
    has_unlisted_names: bool = False  # Libraries put names into scope that no line of the file mentions.
    has_checked_exceptions: bool = False
    super_prefix: str = ""  # What stands before a method's name in a call of the base class's own.
    missing_name_errors: tuple[str, ...] = ()  # What running a use of a missing name raises.
    argument_errors: tuple[str, ...] = ()  # What a call with the wrong arguments raises.

    # Who may use a definition.

    def forbids(self, access: Access) -> bool:
        return False

    def build_constraint(self, path: str, text: str) -> str:
        """What limits the builds that hold a file. Empty if every build does."""
        return ""

    def platform_file(self, path: str) -> tuple[str, str]:
        """The module that a file stands for, and the platform on which it does. That is empty for a plain file."""
        return path, ""

    def is_built_only_for_tests(self, path: str, text_of: Callable[[str], str | None]) -> bool:
        """For a file whose path does not tell. `text_of` reads any file of the commit."""
        return False

    def is_built(self, path: str) -> bool:
        """False if the language's tools pass over the file."""
        return True

    # Names that exist though no definition shows them.

    def is_predefined(self, name: str, kind: str) -> bool:
        """Whether the language or its usual tools may supply the name, for a use of this kind."""
        return False

    def may_be_in_scope(self, name: str, kind: str, code: WordLines) -> bool:
        """Whether a file's lines may give a meaning to a bare name that the graph does not find."""
        return False

    def may_be_generated(self, name: str, package: Package) -> bool:
        return False

    def may_have_member(self, receiver: Receiver, name: str) -> bool:
        return False

    def gives_members(self, code: str) -> bool:
        """Whether code that names a type hands it to something that adds members to it."""
        return False

    def decorators_add_members(self, path: str) -> bool:
        """Whether a use may count on a member that only a class's decorator gives it."""
        return False

    def is_open_module(self, path: str, text: str) -> bool:
        """Whether a module may export other names than those that its text declares."""
        return False

    def shares_globals(self, text: str) -> bool:
        """Whether a file's top-level names are seen by other such files with no import."""
        return False

    def may_be_mistaken(self, path: str, siblings: Collection[str]) -> bool:
        """Whether an import that the graph leads to this file may mean a module from outside."""
        return False

    def is_package(self, path: str) -> bool:
        """Whether the modules beside this file are members of it."""
        return False

    def declares_global(self, line: str) -> bool:
        """Whether a line inside a function may make a top-level name."""
        return False

    def attaches(self, name: str, line: str) -> bool:
        """Whether a line gives the name to some module or object from outside."""
        return False

    def extends_elsewhere(self, text: str, type_name: str) -> bool:
        """Whether a file adds members to a type that another file declares or, with no type's name, to a module."""
        return False

    def expected_path(self, module: str, importer: str, resolve: Callable[[str], Found | None]) -> str:
        """Where the file of an import that leads nowhere would be. Empty unless it must be one of ours."""
        return ""

    def makes_names(self, text: str) -> bool:
        """Whether a module gives itself names as it runs."""
        return False

    # Only where `has_unlisted_names`: what else may answer a use, and whether any build holds it.

    build_files: str = r"(?!)"  # Matches the paths that say what is built.
    library_lists: str = r"(?!)"  # Matches the paths whose edit may put new names into scope, with no import.
    extensions_implement: bool = False  # A required member may come from an extension of an interface.

    def may_bring(self, name: str, line: str) -> bool:
        """Whether a line that has the name may declare or import it."""
        return False

    def may_bring_any(self, line: str) -> bool:
        """Whether a line imports names without listing them."""
        return False

    def is_extension(self, name: str, header: str) -> bool:
        """Whether a definition's own header gives it a receiver."""
        return False

    def may_be_extended(self, outside_bases: Collection[str], user_text: WordLines) -> bool:
        """Whether a library may give a type of ours a member that its own one hid, with no mark of an override."""
        return False

    def is_left_out(self, path: str, builds: Mapping[str, str]) -> bool:
        """`builds` has the text of each of the `build_files`; it is empty if it could not be read."""
        return False

    def are_built_together(self, path: str, other: str, builds: Mapping[str, str]) -> bool:
        return True

    def exclude_each_other(self, path: str, other: str) -> bool:
        """Whether no build can hold both files, though nothing in their paths tells them apart."""
        return False

    def conditional_lines(self, lines: Sequence[str]) -> set[int]:
        """The numbers of those that are compiled only under a condition that may never hold."""
        return set()

    # Inheritance.

    def is_required(self, member: Declared) -> bool:
        """Whether the types that derive from its owner must implement it."""
        return False

    def must_implement(self, path: str, header: str, ancestors: Sequence[str]) -> bool:
        """Whether a class is held to what its ancestors, given by their headers, require. It may have no header."""
        return not re.search(r"\b(abstract|partial|declare|trait)\s", header)

    def may_have_unseen_base(self, header: str, extends_ours: bool) -> bool:
        """Whether a class with some base that is not ours may inherit implementations from it."""
        return True

    def is_marked_override(self, member: Declared) -> bool:
        return False

    def may_mark_freely(self, header: str) -> bool:
        """Whether the mark of an override has some other use in this type."""
        return False

    def are_distinct_types(self, names: Collection[str]) -> bool:
        """Whether library types of these different names are certainly different."""
        return False

    def declared_exceptions(self, name: str, source: str) -> list[str] | None:
        """None if the method's source is too unusual to tell."""
        return []

    def is_uncovered(self, thrown: str, allowed: Sequence[str], text: str, find_class: ClassFinder) -> bool:
        """Whether an exception, named in a file of this text, is checked and is none of those allowed."""
        return False

    def may_override(self, name: str, source: str) -> bool:
        """Whether a method's text shows that a base class has one of its name."""
        return bool(
            re.search(rf"(?i:\boverride\b)|\b(super|parent|base)\b(\([^()]*\))?(\.|::){re.escape(name)}\b", source)
        )

    def is_static(self, header: str) -> bool:
        return bool(re.search(r"\bstatic\b", header.partition("(")[0]))

    # Code that is ready for a name to be missing, or tests for a type.

    def tests_type(self, receiver: str, code: str) -> bool:
        """Whether the code tests the type or the members of an expression. An empty one stands for any."""
        return False

    def may_guard(self, receiver: str, code: str) -> bool:
        """Whether the code hands an expression to a function that may vouch for its type."""
        return False

    def is_guard(self, header: str) -> bool:
        """Whether a function says that it vouches for the type of a value."""
        return False

    def probes_for(self, name: str, code: str) -> bool:
        """Whether the code asks if the name exists."""
        return False

    def is_unchecked(self, text: str) -> bool:
        """Whether a file tells the type checker to pass over all of it."""
        return False

    def silences_errors(self, line: str) -> bool:
        """Whether the line tells the type checker to accept a missing name or wrong arguments."""
        return False


def checks_of(path: str, first_line: str = "") -> LanguageChecks:
    """A script without an extension has its language's checks only if its first line is given."""
    language = language_of(path, first_line)
    return _load(f"{language.package}.checks") if language.dialects else LanguageChecks()


@cache
def _load(module: str) -> LanguageChecks:
    checks: LanguageChecks = import_module(module).Checks() if find_spec(module) else LanguageChecks()
    return checks
