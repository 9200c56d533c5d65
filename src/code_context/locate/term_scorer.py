"""rank-bm25, given counts where it would read every word of every document."""

from collections.abc import Mapping

from rank_bm25 import BM25Plus

Uses = Mapping[str, Mapping[int, int]]  # For each term, how often each document that has it does so.


class TermScorer(BM25Plus):  # type: ignore[misc]
    """Okapi's variant gives no weight to a word that half the documents have, which empties small repositories."""

    def __init__(self, uses: Uses, lengths: Mapping[int, int]) -> None:
        self._uses = uses
        self._lengths = lengths
        super().__init__(uses, delta=0)

    def _initialize(self, uses: Uses) -> dict[str, int]:
        """The library's step that measures the corpus. It gives the number of documents that have each term."""
        self.corpus_size = len(self._lengths)
        self.avgdl = sum(self._lengths.values()) / self.corpus_size
        return {term: len(documents) for term, documents in uses.items()}

    def scores(self, term: str) -> dict[int, float]:
        documents = self._uses[term]
        self.corpus_size = len(documents)  # The term's rarity is known by now, and the others would score nothing.
        self.doc_freqs = [{term: times} for times in documents.values()]
        self.doc_len = [self._lengths[number] for number in documents]
        return dict(zip(documents, self.get_scores([term]).tolist(), strict=True))
