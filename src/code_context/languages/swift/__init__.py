from code_context.languages.language import Dialect, Language
from code_context.languages.swift.library import BUILTINS, MEMBERS

LANGUAGE = Language(
    __name__,
    {"swift": Dialect("Swift", "tree_sitter_swift:language")},
    prelude="prelude.swift",
    manifests=r"/Package\.swift$",
    built_with=("h", "m", "mm", "c", "gyb", "stencil", "proto", "graphql", "intentdefinition"),
    builtins=BUILTINS,
    library_members=MEMBERS.get,
    global_names=True,
    implicit_members=True,
    overloads=True,
    extensions=True,
    argument_labels=True,
    callable_variables=False,
)
