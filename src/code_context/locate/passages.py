"""The passages of the few files that a query singles out."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from code_context.index.graph import Graph
from code_context.index.model import CALLABLE_KINDS, Symbol
from code_context.locate.bm25 import Counts, Query, table_of
from code_context.locate.terms import count_terms
from code_context.redaction import redact

_PASSAGE_LINES = 40
_LONGEST_DEFINITION = 150  # In lines. A longer one is searched in pieces.


class Passage(Struct, frozen=True):
    path: str
    first_line: int
    lines: list[str]  # Redacted.
    symbol: Symbol | None  # The function that it is, or else the definition that it starts in.


def read_passages(graph: Graph, paths: Sequence[str]) -> list[Passage]:
    """Each function is one passage. The lines between functions are cut into runs."""
    passages: list[Passage] = []
    for path, text in graph.texts(paths).items():
        lines = redact(text).removesuffix("\n").split("\n")
        line = 1
        for function in _outermost_functions(graph, path):
            passages += _runs(graph, path, lines, line, function.first_line)
            body = lines[function.first_line - 1 : function.end_line]
            passages.append(Passage(path, function.first_line, body, function))
            line = function.end_line + 1
        passages += _runs(graph, path, lines, line, len(lines) + 1)
    return passages


def _outermost_functions(graph: Graph, path: str) -> Iterator[Symbol]:
    end = 0
    for symbol in graph.symbols(path):
        is_short = symbol.end_line - symbol.first_line < _LONGEST_DEFINITION
        if symbol.kind in CALLABLE_KINDS and is_short and symbol.first_line > end:
            end = symbol.end_line
            yield symbol


def _runs(graph: Graph, path: str, lines: list[str], first: int, stop: int) -> Iterator[Passage]:
    for start in range(first, stop, _PASSAGE_LINES):
        run = lines[start - 1 : min(start + _PASSAGE_LINES, stop) - 1]
        if any(map(str.strip, run)):
            yield Passage(path, start, run, graph.symbol_at(path, start))


def score_passages(passages: Sequence[Passage], *queries: Query) -> list[list[float]]:
    """For each query, the score of each passage."""
    wanted = {term: 1 for query in queries for term in query}
    ranker = table_of(map(_terms, passages), wanted).ranker(wanted)
    return [[scores.get(place, 0) for place in range(len(passages))] for scores in map(ranker.scores, queries)]


def _terms(passage: Passage) -> Counts:
    """A passage is also about the definitions around it, and about its file's name."""
    owner = passage.symbol.qualified if passage.symbol else ""
    return count_terms("\n".join([passage.path.rpartition("/")[2], owner, *passage.lines]))
