from msgspec.structs import replace

from code_context.languages import typescript
from code_context.languages.language import Dialect

_MACROS = "defineEmits defineExpose defineModel defineOptions defineProps defineSlots withDefaults"

LANGUAGE = replace(
    typescript.LANGUAGE,
    package=__name__,
    dialects={
        "vue": Dialect(
            "Vue",
            "tree_sitter_typescript:language_tsx",
            ("../typescript/queries.scm", "../typescript/jsx.scm", "queries.scm"),
            extract=f"{__name__}.markup:as_typescript",
        )
    },
    family=typescript.LANGUAGE,
    prelude="",
    interpreters={},
    builtins=typescript.LANGUAGE.builtins | frozenset(_MACROS.split()),
)
