"""Why the TypeScript compiler may accept what looks like a mismatch."""

import re
from functools import cache

from tree_sitter import Node

from code_context.languages.reader.expressions import text
from code_context.languages.typecheck import Source, remembered
from code_context.languages.typescript.checks import PREDICATE
from code_context.languages.word_lines import WordLines

_SILENCED = re.compile(r"@ts-(ignore|expect-error)")
_NEAR_LINES = 20


def may_be_narrowed(source: Source, value: Node) -> bool:
    """Whether the code above tests a name that the value comes from."""
    subjects = [value]
    for subject in subjects:
        place = source.value_place(subject) if subject.type.endswith("identifier") else None
        holder = place.name.parent if place and place.source is source else None
        earlier = holder.child_by_field_name("value") if holder else None
        if earlier is not None and earlier not in subjects:
            subjects.append(earlier)
    tested = ("identifier", "member_expression", "non_null_expression", "parenthesized_expression")
    names = tuple(text(one).strip("()!") for one in subjects if one.type.endswith(tested))
    statement = value
    while statement.parent is not None and statement.parent.type not in ("program", "class_body"):
        statement = statement.parent
    code = _code_of(source, statement) if names else None
    if code is None:
        return False
    row = value.start_point[0] - statement.start_point[0]
    column = value.start_point[1] if row else value.start_byte - statement.start_byte
    before = code.words.lines[row].encode()[:column].decode(errors="replace")
    if _tests(source, "\n".join([*code.words.lines[max(0, row - _NEAR_LINES) : row], before]), names):
        return True
    return row > _NEAR_LINES and code.first_test(names) < row


class _Statement:
    """A long one may hold thousands of values. Far above each, only the lines around its names are read."""

    def __init__(self, source: Source, node: Node) -> None:
        self._source, self.words = source, WordLines(text(node))
        self.first_test = cache(self._first_test)

    def _first_test(self, names: tuple[str, ...]) -> int:
        """The number of its line, or one beyond the last."""
        lines = self.words.lines
        for number in sorted({number for name in names for number, _ in self.words.holding(name)}):
            if _tests(self._source, "\n".join(lines[max(0, number - 2) : number + 1]), names):
                return number
        return len(lines) + 1


@remembered
def _code_of(source: Source, statement: Node) -> _Statement:
    return _Statement(source, statement)


def _tests(source: Source, code: str, names: tuple[str, ...]) -> bool:
    if not any(name in code for name in names):
        return False
    name = rf"(?:{'|'.join(map(re.escape, names))})(?![\w$])"
    tests = rf"typeof {name}|{name} instanceof| in {name}|{name}\??\.(is|has|every)"
    guards = rf"(?i:\bis|has|assert|check|valid|ensure|invariant|if \(|&&|\|\|)[^\n]*[(,]\s*{name}|\({name}\)\s*(\?|&&)"
    if re.search(f"{tests}|{guards}", code):
        return True
    takers = set(re.findall(rf"([\w$]+)\(\s*{name}", code))
    return any(_is_guard(source, each) for each in takers)


def _is_guard(source: Source, function: str) -> bool:
    header = rf"(?<![\w$]){re.escape(function)}\b[^{{;]{{1,300}}{PREDICATE}"
    texts = (source.words, *source.texts_defining(function))
    return any(words.has(PREDICATE) and words.has(header) for words in texts)


def is_silenced(source: Source, node: Node) -> bool:
    """The compiler may place its error on another line of the statement than we do."""
    statement = node
    while statement.parent is not None and not statement.type.endswith(("statement", "declaration")):
        statement = statement.parent
    return source.words.has("@ts-nocheck") or bool(_has_directive(source, statement))


@remembered
def _has_directive(source: Source, statement: Node) -> bool:
    """Once for a statement, which may be a table of thousands of literals."""
    above = statement.prev_sibling
    comment = text(above) if above is not None and above.is_extra else ""
    return bool(_SILENCED.search(comment + text(statement)))
