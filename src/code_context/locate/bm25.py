"""BM25 over documents whose terms are counted already. A query looks only at the documents that have its terms."""

import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

Query = Mapping[str, float]  # The weight of each term.
Counts = Mapping[str, int]

_POSTING = struct.Struct("<II")  # A document's number, and how often it has the term.


class Ranker(Struct, frozen=True):
    """Scores any query whose terms were all asked of the table."""

    _by_term: Mapping[str, Mapping[int, float]]

    def scores(self, query: Query) -> dict[int, float]:
        """Of the documents that have a term of the query."""
        totals: dict[int, float] = defaultdict(float)
        for term in sorted(query.keys() & self._by_term.keys()):
            weight = query[term]
            for number, score in self._by_term[term].items():
                totals[number] += weight * score
        return dict(totals)


class TermTable(Struct):
    """For each term, the documents that have it. They are numbered from 0, in the order in which they are added."""

    postings: dict[str, bytearray] = {}  # Packed, so that a stored table is quick to read.
    lengths: dict[int, int] = {}  # Of the documents that have not been removed.
    added: int = 0

    def add(self, counts: Counts, wanted: Query | None = None) -> None:
        """With `wanted`, other terms count only as length."""
        number, postings = self.added, self.postings
        for term in counts if wanted is None else counts.keys() & wanted.keys():
            posting = _POSTING.pack(number, counts[term])
            if term in postings:
                postings[term] += posting
            else:
                postings[term] = bytearray(posting)
        self.lengths[number] = sum(counts.values())
        self.added += 1

    def remove(self, number: int) -> None:
        """Its postings stay, and are passed over."""
        del self.lengths[number]

    def ranker(self, wanted: Iterable[str]) -> Ranker:
        """Later changes to the table do not reach it."""
        uses = {term: found for term in wanted if term in self.postings and (found := self._uses(term))}
        if not uses:
            return Ranker({})
        from code_context.locate.term_scorer import TermScorer  # Imports numpy.

        scorer = TermScorer(uses, self.lengths)
        return Ranker({term: scorer.scores(term) for term in uses})

    def _uses(self, term: str) -> dict[int, int]:
        lengths = self.lengths
        return {number: times for number, times in _POSTING.iter_unpack(self.postings[term]) if number in lengths}


def table_of(documents: Iterable[Counts], wanted: Query | None = None) -> TermTable:
    table = TermTable()
    for counts in documents:
        table.add(counts, wanted)
    return table
