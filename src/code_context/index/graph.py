"""The code graph of one commit. Symbols and edges stay encoded until someone asks for their file."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from code_context.git.repository import LINK_MODE, SUBMODULE_MODE
from code_context.groups import grouped
from code_context.index.bridges.model import Bridges
from code_context.index.model import WORD, Edge, EdgeKind, FileLink, SourceFile, Symbol, Unresolved, path_of
from code_context.index.screening import decoded
from code_context.index.storage.file_links import FileLinks
from code_context.index.storage.snapshot import PackedLinks, Snapshot, name_key, packed_key, unpacked
from code_context.index.storage.store import Store
from code_context.languages import extension

if TYPE_CHECKING:
    from code_context.index.link.world import World

_SCANS_BEFORE_A_TABLE = 30  # Making the table costs about as much as so many scans.
_SCANS_BEFORE_READING_ALL_USES = 200
_READS_BEFORE_READING_AHEAD = 20
_BYTES_AHEAD = 200_000  # Reading so much costs about as much as starting git.
_FILES_AHEAD = 200


class Graph:
    """Safe to read from several threads. Callers must not change what it returns."""

    def __init__(self, commit: str, snapshot: Snapshot, store: Store, bridges: Bridges | None = None) -> None:
        self.commit = commit
        self.bridges = bridges or Bridges()
        self.files: Mapping[str, SourceFile] = snapshot.files  # Every tracked file but our own output, in git's order.
        self._snapshot = snapshot
        self._store = store
        self._symbols: dict[str, dict[str, Symbol]] = {}
        self._incoming: dict[str, dict[str, list[Edge]]] = {}
        self._line_owners: dict[str, dict[int, str]] = {}
        self._texts: dict[str, str | None] = {}
        self._reads = self._unresolved_scans = 0
        self._named: dict[str, list[Symbol]] = {}
        self._symbols_by_name: dict[str, dict[str, list[Symbol]]] = {}
        self._symbols_by_word: dict[str, dict[str, list[Symbol]]] = {}
        self._by_source: dict[str, dict[str, list[Edge]]] = {}

    def with_bridges(self, bridges: Bridges) -> "Graph":
        graph = Graph(self.commit, self._snapshot, self._store, bridges)
        graph._symbols, graph._texts = self._symbols, self._texts
        return graph

    @cached_property
    def code_paths(self) -> list[str]:
        """The files that were parsed."""
        return [path for path, file in self.files.items() if file.language]

    @cached_property
    def skipped(self) -> dict[str, str]:
        return {path: file.skipped for path, file in self.files.items() if file.skipped}

    @cached_property
    def paths_by_segment(self) -> dict[str, list[str]]:
        """Every file, under its own name and that of each folder above it."""
        paths: dict[str, list[str]] = {}
        for path in self.files:
            for segment in set(path.split("/")):
                paths.setdefault(segment, []).append(path)
        return paths

    def symbols(self, path: str) -> list[Symbol]:
        """In source order, outer before inner."""
        return list(self._symbols_by_id(path).values())

    def type_names(self, path: str) -> list[str]:
        """In source order. Far cheaper than `symbols`."""
        file = self.files[path]
        return self._store.type_names(file) if file.symbols else []

    def symbol(self, symbol_id: str) -> Symbol | None:
        return self._symbols_by_id(path_of(symbol_id)).get(symbol_id)

    def all_symbols(self) -> Iterator[Symbol]:
        return (symbol for path in self.code_paths for symbol in self.symbols(path))

    def symbols_named(self, name: str) -> list[Symbol]:
        if name not in self._named:
            self._named[name] = [each for path in self._defining(name) for each in self.symbols_named_in(path, name)]
        return self._named[name]

    def symbols_named_in(self, path: str, name: str) -> list[Symbol]:
        if path not in self._symbols_by_name:
            self._symbols_by_name[path] = grouped(self.symbols(path), attrgetter("name"))
        return self._symbols_by_name[path].get(name, [])

    def symbols_ending_in(self, path: str, word: str) -> list[Symbol]:
        """Those whose qualified name has this last word, whatever marks stand around it: `paid` for `Order.paid?`."""
        if path not in self._symbols_by_word:
            self._symbols_by_word[path] = grouped(self.symbols(path), _last_word)
        return self._symbols_by_word[path].get(word, [])

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        """The innermost symbol that spans the line."""
        return self._symbols_by_id(path).get(self._owners(path).get(line, ""))

    def edges_from(self, path: str) -> list[Edge]:
        """Every resolved use in a file, by line."""
        return self._links(path).edges

    def edges_of(self, symbol_id: str) -> list[Edge]:
        """The resolved uses that a symbol itself makes, by line."""
        path = path_of(symbol_id)
        if path not in self._by_source:
            self._by_source[path] = grouped(self.edges_from(path), attrgetter("source"))
        return self._by_source[path].get(symbol_id, [])

    def edges_at(self, path: str, line: int, last: int | None = None) -> list[Edge]:
        """On one line, or on each up to `last`."""
        edges, line_of = self.edges_from(path), attrgetter("line")
        return edges[
            bisect_left(edges, line, key=line_of) : bisect_right(edges, line if last is None else last, key=line_of)
        ]

    def edges_between(self, user: str, used: str) -> list[Edge]:
        """One file's uses of another's symbols, by line."""
        return self._links(user).edges_into(used)

    def edges_into_any(self, user: str, used: Container[str]) -> Iterator[Edge]:
        """One file's uses of the symbols of any of those files, file by file."""
        paths = (path for path in (user, *self.links(user)) if path in used)
        return (edge for path in paths for edge in self.edges_between(user, path))

    def targets(self, path: str, kind: EdgeKind | None = None) -> set[str]:
        """The ids of the symbols that a file uses. Cheaper than its edges."""
        return self._links(path).targets(kind)

    def edges_to(self, symbol_id: str) -> list[Edge]:
        return self.edges_into(path_of(symbol_id)).get(symbol_id, [])

    def edges_into(self, path: str) -> Mapping[str, list[Edge]]:
        """Every use of a file's symbols, its own included, by target."""
        if path not in self._incoming:
            incoming, ids = defaultdict(list), self._symbols_by_id(path)
            for user in (path, *self.users(path)):
                for edge in self.edges_between(user, path):
                    if edge.target in ids:
                        incoming[edge.target].append(edge)
            self._incoming[path] = dict(incoming)
        return self._incoming[path]

    def bridges_to(self, target: str) -> list[Edge]:
        """The uses that only a framework's conventions make, of a symbol id, a template or a `Route.target`."""
        edges = []
        for path, bridge in self.bridges.incoming.get(target, ()):
            kind: EdgeKind = "requests" if bridge.is_request else "references"
            edges.append(Edge(kind, self._owners(path).get(bridge.line, path), target, path, bridge.line, bridge.name))
        return edges

    def unresolved(self, path: str) -> list[Unresolved]:
        return self._links(path).unresolved

    def unresolved_named(self, name: str) -> list[Unresolved]:
        self._unresolved_scans += 1
        if self._unresolved_scans > _SCANS_BEFORE_READING_ALL_USES:
            return self._unresolved_by_name.get(name, [])
        key = packed_key(name_key(name))
        paths = (path for path, entry in self._snapshot.entries.items() if key in entry.consulted)
        return [use for path in paths for use in self.unresolved(path) if use.name == name]

    def links(self, path: str) -> Mapping[str, FileLink]:
        """The other files that this one uses. Needs no edges, so it is cheap over a whole repository."""
        entry = self._snapshot.entries.get(path)
        return entry.uses if entry else {}

    def users(self, path: str) -> Mapping[str, FileLink]:
        """The other files that use this one. As cheap as `links`."""
        return self._users.get(path, {})

    def all_links(self, path: str) -> Mapping[str, FileLink]:
        """As `links`, with the files that it uses only by a framework's conventions. Those may be templates."""
        return {**self._bridged[0].get(path, {}), **self.links(path)}

    def all_users(self, path: str) -> Mapping[str, FileLink]:
        """The other way round."""
        bridged = self._bridged[1].get(path)
        return {**bridged, **self.users(path)} if bridged else self.users(path)

    def defined_keys(self, path: str) -> Sequence[int]:
        """The `name_key` of each of a file's symbols, with no need to decode them."""
        entry = self._snapshot.entries.get(path)
        return unpacked(entry.defined) if entry else ()

    def packages(self, path: str) -> tuple[str, ...]:
        """What the file imports from outside the repository, as written."""
        entry = self._snapshot.entries.get(path)
        return entry.packages if entry else ()

    def links_version(self, path: str) -> str:
        """Changes whenever the file's edges or unresolved uses do."""
        entry = self._snapshot.entries.get(path)
        return entry.links if entry else ""

    def relinked_since(self, other: "Graph") -> list[str]:
        """The parsed files whose edges or unresolved uses differ from those in `other`."""
        before = other._snapshot.entries
        entries = self._snapshot.entries.items()
        return [path for path, entry in entries if path not in before or before[path].links != entry.links]

    def world(self) -> "World":
        """For a linker, to ask what the edges do not say."""
        return self._store.world(self._snapshot)

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Text files, through one git process, with LF line ends. Links, binaries and huge files are left out."""
        wanted = [path for path in paths if path in self.files]
        new = [self.files[path] for path in dict.fromkeys(wanted) if path not in self._texts]
        readable = list(filter(self._is_readable, new))
        self._reads += bool(readable)
        if len(readable) == 1 and self._reads > _READS_BEFORE_READING_AHEAD:
            readable += self._read_ahead(readable[0].path)
        for file, raw in zip(readable, self._store.repo.blobs(file.blob for file in readable), strict=True):
            whole = decoded(raw or b"")
            self._texts[file.path] = None if raw is None or "\0" in whole[:8000] else whole.replace("\r\n", "\n")
        return {path: text for path in wanted if (text := self._texts.get(path)) is not None}

    def text(self, path: str) -> str | None:
        """Split it on "\\n" only: `splitlines` also breaks at form feeds, which git does not count."""
        return self.texts([path]).get(path)

    def _defining(self, name: str) -> Sequence[str]:
        """The files that may define a name: by a scan at first, and by a table once many names are asked for."""
        key = name_key(name)
        if len(self._named) > _SCANS_BEFORE_A_TABLE:
            return self.defining_files.get(key, ())
        packed = packed_key(key)
        return [path for path, entry in self._snapshot.entries.items() if packed in entry.defined]

    @cached_property
    def defining_files(self) -> dict[int, list[str]]:
        """By the `name_key` of each symbol's name."""
        defining: dict[int, list[str]] = {}
        for path in self._snapshot.entries:
            for key in set(self.defined_keys(path)):
                defining.setdefault(key, []).append(path)
        return defining

    @cached_property
    def _unresolved_by_name(self) -> dict[str, list[Unresolved]]:
        return grouped((use for path in self._snapshot.entries for use in self.unresolved(path)), attrgetter("name"))

    def _is_readable(self, file: SourceFile) -> bool:
        return file.mode not in (LINK_MODE, SUBMODULE_MODE) and self._store.fits(file)

    def _read_ahead(self, path: str) -> Iterator[SourceFile]:
        """Whoever asks for many files one by one most likely wants their neighbours next."""
        position, size = bisect_right(self._sorted_paths, path), 0
        for other in self._sorted_paths[position : position + _FILES_AHEAD]:
            file = self.files[other]
            if other not in self._texts and extension(other) == extension(path) and self._is_readable(file):
                size += file.size
                if size > _BYTES_AHEAD:
                    return
                yield file

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _users(self) -> dict[str, dict[str, FileLink]]:
        users: dict[str, dict[str, FileLink]] = defaultdict(dict)
        for path, entry in self._snapshot.entries.items():
            for used, link in entry.uses.items():
                users[used][path] = link
        return dict(users)

    @cached_property
    def _bridged(self) -> tuple[dict[str, dict[str, FileLink]], dict[str, dict[str, FileLink]]]:
        """By the user, and by the file used."""
        links: dict[str, dict[str, FileLink]] = {}
        users: dict[str, dict[str, FileLink]] = {}
        for target, uses in self.bridges.incoming.items():
            used = target if target in self.files else path_of(target)
            for path in (path for path, _ in uses if path != used):
                link = users.setdefault(used, {})[path] = links.setdefault(path, {}).setdefault(used, FileLink())
                link.references += 1
        return links, users

    def _owners(self, path: str) -> dict[int, str]:
        """The id of the innermost symbol at each line."""
        if path not in self._line_owners:
            spans = ((each.id, range(each.first_line, each.end_line + 1)) for each in self.symbols(path))
            self._line_owners[path] = {line: symbol_id for symbol_id, lines in spans for line in lines}
        return self._line_owners[path]

    def _symbols_by_id(self, path: str) -> dict[str, Symbol]:
        if path not in self._symbols:
            parsed = path in self._snapshot.entries
            self._symbols[path] = self._store.symbols(self.files[path]) if parsed else {}
        return self._symbols[path]

    def _links(self, path: str) -> FileLinks:
        if path not in self._snapshot.entries:
            return FileLinks(path, PackedLinks([], []), list)
        return self._store.links(self._snapshot, path)


def _last_word(symbol: Symbol) -> str:
    return "".join(WORD.findall(symbol.qualified)[-1:])
