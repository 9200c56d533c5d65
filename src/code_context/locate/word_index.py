"""The terms of every text file, in tables that follow the repository from commit to commit."""

import threading
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct, field

from code_context.index.graph import Graph
from code_context.index.history import History
from code_context.index.model import SourceFile
from code_context.index.storage.cache import Cache
from code_context.index.storage.memo import remember_each
from code_context.locate.bm25 import Query, Ranker, TermTable
from code_context.locate.past import PastCommits
from code_context.locate.terms import count_terms
from code_context.redaction import holds_secrets, redact

_TABLES_KEY = "word-tables"
_FILES_IN_ONE_READ = 200
_CHANGES_WORTH_STORING = 20  # Storing the tables costs about as much as adding so many files again.
_DATA_ENDINGS = (
    *(".po", ".pot", ".mo", ".svg", ".csv", ".tsv", ".lock", "-lock.json", "-lock.yaml", ".sum", ".map", ".snap"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".woff", ".woff2", ".ttf", ".zip", ".gz", ".jar"),
)


class _FileTerms(Struct, array_like=True, gc=False):
    text: dict[str, int]  # A definition counts as three mentions.
    definitions: dict[str, int]  # Of the names that the file defines.


class _Entry(Struct, array_like=True, gc=False):
    number: int  # In each table.
    key: str  # Of its `_FileTerms`.


class _Tables(Struct):
    entries: dict[str, _Entry] = {}  # By path.
    texts: TermTable = field(default_factory=TermTable)
    definitions: TermTable = field(default_factory=TermTable)
    names: TermTable = field(default_factory=TermTable)

    def add(self, file: SourceFile, terms: _FileTerms) -> None:
        self.entries[file.path] = _Entry(self.texts.added, _key(file))
        self.texts.add(terms.text)
        self.definitions.add(terms.definitions)
        self.names.add(count_terms(file.path.rpartition(".")[0] or file.path))

    def remove(self, path: str) -> None:
        number = self.entries.pop(path).number
        for table in (self.texts, self.definitions, self.names):
            table.remove(number)

    @property
    def is_mostly_removed(self) -> bool:
        return self.texts.added > 2 * len(self.entries)


class FileSearch(Struct, frozen=True):
    """The files of a commit, ranked for queries whose terms were all wanted."""

    paths: Sequence[str]
    texts: Ranker
    definitions: Ranker
    names: Ranker
    _numbered: Mapping[int, str]

    def scores(self, ranker: Ranker, query: Query) -> dict[str, float]:
        """In the order of the paths, since numbers depend on the commits that came before."""
        return dict(sorted((self._numbered[number], score) for number, score in ranker.scores(query).items()))


class WordIndex:
    """Safe to share between threads, and between the commits of one repository."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._lock = threading.Lock()
        self._tables: _Tables | None = None
        self._files: Mapping[str, SourceFile] | None = None  # Those that the tables hold.
        self._numbered: dict[int, str] = {}
        self._past: PastCommits | None = None

    def search(self, graph: Graph, wanted: Query) -> FileSearch:
        with self._lock:
            tables = self._tables
            if not tables or graph.files is not self._files:
                self._files = None  # In case the update fails half-way.
                self._tables = tables = self._updated(graph)
                self._files = graph.files
                self._numbered = {entry.number: path for path, entry in tables.entries.items()}
            texts, names = tables.texts.ranker(wanted), tables.names.ranker(wanted)
            return FileSearch(sorted(tables.entries), texts, tables.definitions.ranker(wanted), names, self._numbered)

    def past(self, history: History) -> PastCommits:
        with self._lock:
            if not self._past or self._past.history != history:
                self._past = PastCommits(history)
            return self._past

    def _updated(self, graph: Graph) -> _Tables:
        tables = self._tables or self._cache.get(_TABLES_KEY, _Tables) or _Tables()
        for path, entry in list(tables.entries.items()):
            file = graph.files.get(path)
            if not file or file.skipped or _key(file) != entry.key:
                tables.remove(path)
        if tables.is_mostly_removed:
            tables = _Tables()
        new = [file for path, file in graph.files.items() if path not in tables.entries and _is_searched(file)]
        for start in range(0, len(new), _FILES_IN_ONE_READ):
            files = new[start : start + _FILES_IN_ONE_READ]
            terms = self._terms(graph, files)
            for file in files:
                tables.add(file, terms[_key(file)])
        if len(new) >= _CHANGES_WORTH_STORING:
            self._cache.put(_TABLES_KEY, tables)
        return tables

    def _terms(self, graph: Graph, files: Sequence[SourceFile]) -> dict[str, _FileTerms]:
        by_key = {_key(file): file for file in files}

        def count(keys: list[str]) -> dict[str, _FileTerms]:
            return dict(zip(keys, _counted(graph, [by_key[key] for key in keys]), strict=True))

        return remember_each(self._cache, "terms", list(by_key), _FileTerms, count)


def _is_searched(file: SourceFile) -> bool:
    if file.skipped or file.size <= 0:
        return False
    return not file.path.endswith(_DATA_ENDINGS) and not holds_secrets(file.path)


def _key(file: SourceFile) -> str:
    """A component takes its name from its file."""
    return f"{file.blob}/{file.language}/{file.path.rpartition('/')[2]}"


def _counted(graph: Graph, files: Sequence[SourceFile]) -> Iterator[_FileTerms]:
    texts = graph.texts(file.path for file in files)
    for file in files:
        # Redacted, or a search would tell whether a guess at a secret is right.
        text = redact(texts.get(file.path, ""))
        names = " ".join(symbol.name for symbol in graph.symbols(file.path))
        yield _FileTerms(count_terms(f"{text} {names} {names}"), count_terms(names))
