"""The stored fields of Django, SQLAlchemy and SQLModel models."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from code_context.frameworks.columns import column_fact
from code_context.frameworks.rules import Fact, FileText, FunctionRule

_BASES = r"(?:[^()]|\([^()]{0,200}\)){0,300}+"  # A call may make a base: `Tracked("order")`.
_CLASS = rf"^class (?P<name>\w+)\((?P<bases>{_BASES})\):[^\n]*\n(?P<body>(?:[ \t#][^\n]*\n?|\r?\n)*+)"
# A statement of the class's own, with the lines that continue it.
_STATEMENT = re.compile(
    r"^(?: {4}|\t)(?P<name>[A-Za-z]\w*)(?P<rest> ?[:=][^\n]*(?:\n(?: {5}|\t\t| {4}[)\]])[^\n]*)*+)", re.MULTILINE
)
_DJANGO_FIELD = re.compile(
    r"=\s*(?:models\.(\w+Field|ForeignKey)|(ForeignKey|(?:Char|Text|Boolean|Integer|Date|DateTime|JSON|Array)Field))\("
)
_DJANGO_SHAPE = re.compile(r"\b(?:null|unique|db_index|primary_key)=True|\b(?:max_length|max_digits)=\d+")
_NO_TABLE = re.compile(r"\b(?:abstract(?:__)? ?= ?True|proxy ?= ?True|managed ?= ?False)")
_COLUMN = re.compile(r"""\b(?:Column|mapped_column)\(\s*(?:["'](\w+)["'])?""")
_TABLE_NAME = re.compile(r"""__tablename__[^=\n]{0,20}= ?["'](\w+)""")
_NOT_STORED = re.compile(r"\b(?:[rR]elationship|ClassVar|column_property|association_proxy|query_expression)\b")
_MOST_BASES = 20
_MOST_INHERITED = 200


class _Class(NamedTuple):
    name: str
    bases: str
    body: str
    start: int  # Of the body, in the file.


def _tables(source: FileText) -> Iterator[tuple[_Class, list[tuple[str, str, int]]]]:
    """Each class with the name, text and line of its statements, and of those of its bases that have no table."""
    mixins: dict[str, _Class] = {}
    for found, _ in source.matches(_CLASS):
        model = _Class(found["name"], found["bases"], found["body"], found.start("body"))
        is_sqlmodel_base = "SQLModel" in source.text and "table=True" not in model.bases
        if _NO_TABLE.search(model.body) or is_sqlmodel_base:
            mixins[model.name] = model
            continue
        owners = [model]
        for owner in owners:
            if len(owners) < _MOST_BASES:
                owners += [mixins[name] for name in re.findall(r"\w+", owner.bases) if name in mixins]
        every = ((owner, each) for owner in owners for each in _STATEMENT.finditer(owner.body))
        statements = islice(every, model.body.count("\n") + _MOST_INHERITED)
        yield model, [(s["name"], s["rest"], source.line_at(owner.start + s.start())) for owner, s in statements]


def _django(source: FileText) -> Iterator[Fact]:
    for model, statements in _tables(source):
        for name, text, line in statements:
            if field := _DJANGO_FIELD.search(text):
                code = re.sub(r"#.*", "", text)
                shape = " ".join([field[1] or field[2], *sorted(_DJANGO_SHAPE.findall(code))])
                yield column_fact(model.name, name, line, shape=shape)


def _sqlalchemy(source: FileText) -> Iterator[Fact]:
    if not any(mark in source.text for mark in ("__tablename__", "table=True", "db.Model")):
        return
    for model, statements in _tables(source):
        table = _TABLE_NAME.search(model.body)
        is_sqlmodel = "table=True" in model.bases
        if not (table or is_sqlmodel or "db.Model" in model.bases):
            continue
        for name, text, line in statements:
            column = _COLUMN.search(text)
            is_typed = text.startswith(":") and (is_sqlmodel or "Mapped[" in text)
            if (column or is_typed) and not _NOT_STORED.search(text) and name != "model_config":
                yield column_fact(model.name, name, line, table[1] if table else "", (column and column[1]) or "")


DECLARES = (
    FunctionRule("column", r"(^|/)models(/\w+)*\.py$", _django, needs="django"),
    FunctionRule("column", r"\.py$", _sqlalchemy, needs="class "),
)
MENTIONS = ()
