"""Search by meaning of words: BM25 over files, and then over the passages of the best of them."""

import heapq
from collections import Counter
from collections.abc import Iterator

from code_context.index.roles import is_aside, is_document, is_test
from code_context.locate.bm25 import Query, Ranker
from code_context.locate.passages import Passage, read_passages, score_passages
from code_context.locate.task import weighted_terms
from code_context.locate.terms import count_terms
from code_context.locate.word_index import WordIndex
from code_context.tools.search import excerpt
from code_context.tools.source import ServedFiles
from code_context.tools.text import ToolError, answer

_LONGEST_QUERY = 2_000
_FILES_READ = 25
_RESULTS = 10
_RESULTS_IN_ONE_FILE = 2
_SECONDARY_WEIGHT = 0.7  # Tests, examples and documents repeat the words of the code that a reader is after.


class RankedSearch:
    def __init__(self, source: ServedFiles, words: WordIndex) -> None:
        self._source = source
        self._words = words

    def search_ranked(self, query: str, path: str = "") -> str:
        """The passages most about some words (BM25). For when you do not know the names."""
        terms = weighted_terms(query[:_LONGEST_QUERY])
        if not terms:
            raise ToolError("The query has no words but the commonest", "Give others, or use search_text.")
        best = self._best(terms, set(self._source.select(path)))
        rows = [row for passage in best for row in _describe(passage, terms)]
        return answer(rows or ["No passage has these words. Try others, or search_text."])

    def _best(self, terms: Query, scope: set[str]) -> Iterator[Passage]:
        files = self._file_scores(terms, scope)
        passages = read_passages(self._source.graph, heapq.nlargest(_FILES_READ, files, key=files.__getitem__))
        (scores,) = score_passages(passages, terms)
        found = [(score, passage) for score, passage in zip(scores, passages, strict=True) if score]
        found.sort(key=lambda pair: -pair[0] * files[pair[1].path])
        shown: Counter[str] = Counter()
        for _, passage in found:
            if shown[passage.path] < _RESULTS_IN_ONE_FILE and shown.total() < _RESULTS:
                shown[passage.path] += 1
                yield passage

    def _file_scores(self, terms: Query, scope: set[str]) -> dict[str, float]:
        search = self._words.search(self._source.graph, terms)
        fields: tuple[tuple[Ranker, float], ...] = ((search.texts, 1), (search.definitions, 0.3), (search.names, 0.3))
        total: dict[str, float] = {}
        for ranker, weight in fields:
            for path, score in search.scores(ranker, terms).items():
                if path in scope:
                    total[path] = total.get(path, 0) + weight * score * _weight(path)
        return total


def _describe(passage: Passage, terms: Query) -> list[str]:
    first, lines = passage.first_line, passage.lines
    matched = [len(count_terms(line).keys() & terms.keys()) for line in lines]
    best = sorted(heapq.nlargest(2, range(len(lines)), key=matched.__getitem__))
    title = f"{passage.path}:{first}-{first + len(lines) - 1}"
    if passage.symbol:
        title += f" in {passage.symbol.qualified}"
    return [title, *(f"  {first + at}: {excerpt(lines[at])}" for at in best if matched[at])]


def _weight(path: str) -> float:
    return _SECONDARY_WEIGHT if is_test(path) or is_document(path) or is_aside(path) else 1.0
