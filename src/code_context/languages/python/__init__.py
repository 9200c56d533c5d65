import builtins

from code_context.languages.language import Dialect, Language


def _library_members(name: str) -> list[str] | None:
    if name in ("ABC", "Generic", "Protocol"):
        return ["register"] if name == "ABC" else []
    type_ = getattr(builtins, name, None)
    return dir(type_) if isinstance(type_, type) else None


LANGUAGE = Language(
    __name__,
    dict.fromkeys(("py", "pyi", "pyw"), Dialect("Python", "tree_sitter_python:language")),
    prelude="prelude.pyi",
    manifests=r"(^|/)(pyproject\.toml|setup\.py|setup\.cfg|manage\.py|pytest\.ini)$",
    root_type="object",
    sequence_type="list",
    builtins=frozenset({*dir(builtins), "__file__", "__path__"}),
    library_members=_library_members,
    class_body_scope=True,
    empty_default_constructor=True,
    callable_variables=False,
    narrows_on_assignment=True,
)
