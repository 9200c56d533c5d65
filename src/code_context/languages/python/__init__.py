import builtins

from code_context.languages.language import Dialect, Language

_GRAMMAR = "tree_sitter_python:language"
_ENUMS = {"Enum": object, "Flag": object, "IntEnum": int, "IntFlag": int, "StrEnum": str}
_OF_AN_ENUM = """
    name value _add_alias_ _add_value_alias_ _all_bits_ _boundary_ _flag_mask_ _generate_next_value_ _member_map_
    _member_names_ _member_type_ _missing_ _name_ _sort_order_ _value2member_map_ _value_
"""


def _library_members(name: str) -> list[str] | None:
    if name in ("ABC", "Generic", "Protocol"):
        return ["register"] if name == "ABC" else []
    if name in _ENUMS:
        return [*_OF_AN_ENUM.split(), *dir(_ENUMS[name])]
    if name == "NamedTuple":
        return [*dir(tuple), "_asdict", "_field_defaults", "_field_types", "_fields", "_make", "_replace"]
    type_ = getattr(builtins, name, None)
    return dir(type_) if isinstance(type_, type) else None


LANGUAGE = Language(
    __name__,
    {
        **dict.fromkeys(("py", "pyi", "pyw"), Dialect("Python", _GRAMMAR)),
        "ipynb": Dialect("Jupyter Notebook", _GRAMMAR, extract=f"{__name__}.notebook:extract"),
    },
    interpreters=dict.fromkeys(("python", "pypy", "uv"), "py"),
    built_with=("pyx", "pxd", "so", "pyd", "proto", "in", "f90"),
    reroutes_imports=(
        r"sys\.path\b|addsitedir|syspath_prepend|PYTHONPATH|__path__|sys\.modules\["
        r"|PyInit_|#\[pymodule|(PYBIND11|NB)_MODULE"  # A native module.
    ),
    prelude="prelude.pyi",
    manifests=r"/(pyproject\.toml|setup\.py|setup\.cfg|manage\.py|pytest\.ini)$",
    root_type="object",
    sequence_type="list",
    builtins=frozenset({*dir(builtins), "__file__", "__path__"}),
    library_members=_library_members,
    class_body_scope=True,
    empty_default_constructor=True,
    callable_variables=False,
    narrows_on_assignment=True,
)
