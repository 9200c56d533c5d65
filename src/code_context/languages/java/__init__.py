from code_context.languages.java.jdk import BUILTINS, MEMBERS
from code_context.languages.language import Dialect, Language

LANGUAGE = Language(
    __name__,
    {"java": Dialect("Java", "tree_sitter_java:language")},
    prelude="prelude.java",
    manifests=r"/(pom\.xml|[^/]*\.gradle(\.kts)?)$",
    built_with=("kt", "scala", "groovy", "clj", "aj", "proto", "thrift", "avsc", "avdl", "xsd", "aidl", "g4"),
    root_type="Object",
    builtins=BUILTINS,
    library_members=MEMBERS.get,
    global_names=True,
    sees_outer_namespaces=False,
    implicit_members=True,
    overloads=True,
    inherits_constructors=False,
    functional_interfaces=True,
)
