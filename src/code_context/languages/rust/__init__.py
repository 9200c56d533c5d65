from code_context.languages.language import Dialect, Language

_BUILTINS = """
    AsMut AsRef Clone Copy Debug Default Drop Eq Err Fn FnMut FnOnce From Hash Into None Ord PartialEq PartialOrd Send
    Sized String Sync ToString TryFrom assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq drop env
    eprint eprintln format include_str matches panic print println todo unimplemented unreachable write writeln
"""

LANGUAGE = Language(
    __name__,
    {"rs": Dialect("Rust", "tree_sitter_rust:language")},
    prelude="prelude.rs",
    manifests=r"/Cargo\.toml$",
    built_with=("proto", "lalrpop", "in"),
    root_type="Any",
    builtins=frozenset(_BUILTINS.split()),
    extensions=True,
)
