from msgspec.structs import replace

from code_context.languages import typescript
from code_context.languages.language import Dialect

_RUNES = "$bindable $derived $effect $host $inspect $props $state $$props $$restProps $$slots"

LANGUAGE = replace(
    typescript.LANGUAGE,
    package=__name__,
    dialects={
        "svelte": Dialect(
            "Svelte",
            "tree_sitter_typescript:language_typescript",
            ("../typescript/queries.scm", "queries.scm"),
            extract=f"{__name__}.markup:as_typescript",
        )
    },
    family=typescript.LANGUAGE,
    prelude="",
    interpreters={},
    builtins=typescript.LANGUAGE.builtins | frozenset(_RUNES.split()),
)
