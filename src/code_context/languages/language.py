"""What a language's folder provides.

__init__.py   LANGUAGE: the data below, light enough to import always
queries.scm   which nodes are definitions, scopes, declarations, calls, uses, branches and comments
syntax.py     SYNTAX: how to read those nodes
modules.py    Rules: where an import leads
prelude.*     the standard library's generic types, in the language itself, as far as they carry the user's types
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from code_context.groups import grouped
from code_context.paths import PathTree, ancestors, folder_of


class Dialect(NamedTuple):
    name: str
    grammar: str  # `module:function` of a tree-sitter wheel.
    queries: tuple[str, ...] = ("queries.scm",)
    checks_arguments: bool = True  # A wrong count of arguments is an error.
    # For code inside another format: `module:function` that gives the code, each line in its place, or else None.
    extract: str = ""


class Language(Struct, frozen=True, eq=False):
    package: str
    dialects: Mapping[str, Dialect]  # By file extension.
    prelude: str  # A file name; its extension picks the dialect. It adds to the family's, and may be empty.
    family: "Language | None" = None  # The language whose global names this one shares, both ways.
    manifests: str = r"(?!)"  # Found in `/path` for each file that the module rules read.
    interpreters: Mapping[str, str] = {}  # From a name after `#!` to a file extension.
    file_names: Mapping[str, str] = {}  # The same from a file's name that has none.
    built_with: tuple[str, ...] = ()  # Extensions of files in other languages that can define what this one uses.
    reroutes_imports: str = ""  # Matches a line that changes where imports are looked up.
    root_type: str = ""  # The prelude type that every type inherits from.
    sequence_type: str = ""  # The prelude type whose members a tuple has.
    builtins: frozenset[str] = frozenset()  # Names that need no declaration, besides those of the prelude.
    # Every member of a library type, if known. A subtype that has lost a method then certainly lacks it.
    library_members: Callable[[str], Collection[str] | None] = lambda _: None
    global_names: bool = False  # Top-level definitions are found by name, with no import of their file.
    sees_outer_namespaces: bool = True  # Code in `a.b` may use the names of `a` bare.
    prefix: Callable[[str], str] = lambda _: ""  # What a file's path puts before its global names.
    implicit_members: bool = False  # A bare name may be a member of the enclosing type.
    class_body_scope: bool = False  # A bare name may be a member, but only directly in the class body.
    explicit_exports: bool = False
    erases_type_imports: bool = False  # An import that brings only types loads nothing.
    overloads: bool = False  # Argument types choose among definitions of one name, inherited ones too.
    extensions: bool = False  # Members may be declared outside their type.
    argument_labels: bool = False  # A parameter's name must be written in calls, and tells overloads apart.
    getters_are_properties: bool = False  # `a.name` may call `getName()` of a type in another language of the family.
    shallowest_base_wins: bool = False  # Otherwise the first base and all its ancestors come first.
    inherits_constructors: bool = True
    empty_default_constructor: bool = False  # A class that declares and inherits none takes no arguments.
    narrows_on_assignment: bool = False  # An assigned value says more than the variable's declared type.
    closures_see_later_locals: bool = True  # A function sees the variables that are declared below it.
    callable_variables: bool = True  # Calling a variable calls it. Where variables are only labels, it refers to it.
    functional_interfaces: bool = False  # A lambda can stand for an interface with one abstract method.
    structural_interfaces: bool = False  # A type implements every interface whose methods it has.

    def is_akin(self, other: "Language") -> bool:
        return (self.family or self) is (other.family or other)

    def manifests_among(self, paths: Iterable[str]) -> list[str]:
        is_manifest = re.compile(self.manifests).search
        return [path for path in paths if is_manifest(f"/{path}")]

    @property
    def prelude_owner(self) -> "Language":
        return self if self.prelude or self.family is None else self.family

    def rules(self, tree: "Tree") -> "ModuleRules":
        rules: ModuleRules = import_module(f"{self.package}.modules").Rules(tree)
        return rules


class Tree(Protocol):
    """The commit's files. Each question is recorded, so that a change of its answer relinks the files that asked.

    So rules may keep what they derive from `manifests`, but nothing that they derive from the other answers.
    """

    def has_file(self, path: str) -> bool: ...

    def has_folder(self, path: str) -> bool: ...

    def named(self, file_name: str) -> Sequence[str]:
        """Every file with this last part or, if it ends with a slash, every folder."""

    def manifests(self) -> Mapping[str, str]:
        """The text of each file that matches `Language.manifests`."""


class Found(NamedTuple):
    """`folder` is a module with no file; `namespace` is a prefix of global names; `library` is the language's own."""

    kind: Literal["file", "folder", "namespace", "library"]
    name: str


class Candidates:
    """The files that define one global name. They are sorted out once, for all the origins that choose among them."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._groups: dict[Hashable, dict[str, PathTree]] = {}

    def by(self, group_of: Callable[[str], str]) -> Mapping[str, PathTree]:
        if group_of not in self._groups:
            self._groups[group_of] = {key: PathTree(paths) for key, paths in grouped(self.paths, group_of).items()}
        return self._groups[group_of]

    @cached_property
    def tree(self) -> PathTree:
        return PathTree(self.paths)


class ModuleRules:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def origin(self, importer: str) -> str:
        """The part of the importing file's path that `resolve` and `choose` depend on."""
        return folder_of(importer)

    def resolve(self, origin: str, module: str) -> Found | None:
        """None for a module outside the repository."""
        return None

    def submodule(self, parent: Found, name: str) -> Found | None:
        """A module that can be reached as a member of another."""
        return None

    def has_submodules(self, path: str) -> bool:
        """Whether `submodule` can find any in this file."""
        return False

    def files_called(self, name: str) -> Sequence[str]:
        """The files whose top-level definitions a compiler would put into a class of this name."""
        return ()

    def choose(self, origin: str, candidates: Candidates) -> Sequence[str]:
        """Those that `origin` can mean."""
        return candidates.paths

    def import_group(self, origin: str) -> str:
        """The imports that a file makes for every file hold within its group."""
        return ""

    def implicit_imports(self, origin: str) -> Sequence[str]:
        """Namespaces that a manifest brings into scope."""
        return ()

    def providers(self, path: str) -> Sequence[str]:
        """Other files whose providers can be injected into this one, nearest first."""
        return ()


class ProjectRules(ModuleRules):
    """For languages in which a name that several projects define means one's own, or else a declared dependency's."""

    def describe(self, path: str, text: str) -> tuple[str, list[str]]:
        """The name of a manifest's project, and the names of those that it depends on."""
        raise NotImplementedError

    @cached_property
    def _projects(self) -> dict[str, tuple[str, set[str]]]:
        def plain(name: str) -> str:
            return "".join(filter(str.isalnum, name.lower()))

        projects: dict[str, tuple[str, set[str]]] = {}
        for path, text in self.tree.manifests().items():
            name, dependencies = self.describe(path, text)
            projects.setdefault(folder_of(path), (plain(name), set()))[1].update(map(plain, dependencies))
        return projects

    @cached_property
    def project(self) -> Callable[[str], str]:
        """The folder of the project that holds a folder."""
        projects = self._projects
        return cache(lambda folder: next((above for above in ancestors(folder) if above in projects), ""))

    def import_group(self, origin: str) -> str:
        return self.project(origin)

    def _home(self, path: str) -> str:
        return self.project(folder_of(path))

    @cached_property
    def _homes_by_name(self) -> dict[str, list[str]]:
        return grouped(self._projects, lambda home: self._projects[home][0])

    def choose(self, origin: str, candidates: Candidates) -> Sequence[str]:
        own, homes = self.project(origin), candidates.by(self._home)
        if own in homes:
            return homes[own].nearest(origin)
        if len(homes) == 1:
            return candidates.paths
        seen, nearer = {own}, {own}
        while nearer:  # Direct dependencies, then theirs.
            wanted = {name for home in nearer & self._projects.keys() for name in self._projects[home][1]}
            nearer = {home for name in wanted for home in self._homes_by_name.get(name, ())} - seen
            if declared := nearer & homes.keys():
                return homes[declared.pop()].paths if len(declared) == 1 else ()
            seen |= nearer
        return ()
