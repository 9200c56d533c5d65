"""Facts and links in the cache. Whatever the cache has lost is computed again."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from hashlib import blake2b
from typing import TYPE_CHECKING, TypeVar

import msgspec

from code_context.git.repository import Repository
from code_context.index import screening
from code_context.index.model import TYPE_KINDS, SourceFile, Symbol
from code_context.index.storage.cache import Cache
from code_context.index.storage.file_links import FileLinks
from code_context.index.storage.snapshot import PackedLinks, Snapshot
from code_context.languages import dialects, extension, script_extension
from code_context.languages.facts import HIDDEN, Digest, Facts, Outline
from code_context.languages.language import Dialect, Language
from code_context.paths import stem_of
from code_context.settings.index import IndexSettings

if TYPE_CHECKING:
    from code_context.index.link.world import World

_Row = TypeVar("_Row")


class Parsed(msgspec.Struct, array_like=True, gc=False):
    """Each part is encoded by itself, so that it can be read without a walk through the others."""

    facts: memoryview  # Nil for a file that is skipped.
    digest: memoryview
    outline: memoryview


class _Placed(msgspec.Struct, array_like=True, gc=False):
    """The start of `Outline`."""

    label: str
    name: str
    kind: str
    line: int
    first_line: int
    end_line: int


_PARSED = msgspec.msgpack.Decoder(Parsed)
_DIGEST = msgspec.msgpack.Decoder(Digest)
_FACTS = msgspec.msgpack.Decoder(Facts)
_OUTLINE = msgspec.msgpack.Decoder(list[Outline])
_PLACES = msgspec.msgpack.Decoder(list[_Placed])
_LINKS = msgspec.msgpack.Decoder(PackedLinks)


def facts_key(file: SourceFile) -> str:
    return f"facts/{extension(file.path)}/{file.blob}"


def links_key(packed: bytes) -> str:
    return f"links/{blake2b(packed, digest_size=12).hexdigest()}"


def digest_of(parsed: bytes) -> Digest:
    return _DIGEST.decode(_PARSED.decode(parsed).digest)


def facts_of(file: SourceFile, parsed: bytes) -> Facts:
    facts = _FACTS.decode(_PARSED.decode(parsed).facts)
    if file.skipped == screening.GENERATED:  # Its definitions give types, but are no symbols.
        for definition in facts.definitions:
            definition.flags |= HIDDEN
    return facts


def parse_files(repo: Repository, files: Sequence[SourceFile]) -> Iterator[bytes]:
    """An encoded `Parsed` for each file."""
    for file, content in zip(files, repo.blobs(file.blob for file in files), strict=True):
        parts = _parse(file.path, screening.decoded(content or b"").encode())
        yield msgspec.msgpack.encode(list(map(msgspec.msgpack.encode, parts)))
        gc.collect(0)  # What is left of the reader may hold the syntax tree.


def _parse(path: str, content: bytes) -> tuple[Facts | None, Digest, list[Outline]]:
    from code_context.languages.reader.parse import code_in, read_file

    suffix = extension(path) or script_extension(content)
    if suffix not in dialects():
        return None, Digest(screening.by_content(content, is_code=False)), []
    language, dialect = dialects()[suffix]
    source = code_in(dialect, content)
    if source is None:
        reason = screening.by_content(content, is_code=False) or f"not a {dialect.name} that we can read"
        return None, Digest(reason), []
    reason = screening.by_content(source, is_code=True)
    if reason and (reason != screening.GENERATED or len(source) > screening.MAX_GENERATED_BYTES):
        return None, Digest(reason), []
    facts, digest, outline = read_file(language, dialect, source, is_script=not extension(path))
    digest.extension, digest.skipped, digest.says_generated = suffix, reason, bool(reason)
    return facts, digest, outline


class Store:
    def __init__(self, repo: Repository, cache: Cache, settings: IndexSettings) -> None:
        self.repo, self.cache, self.settings = repo, cache, settings
        self.snapshots: dict[str, Snapshot] = {}  # The last few that this process read or built.
        self._parsed: dict[str, bytes] = {}
        self._links: dict[tuple[str, str, str], FileLinks] = {}

    def fits(self, file: SourceFile) -> bool:
        return 0 <= file.size <= self.settings.max_file_bytes

    def load(self, files: Iterable[SourceFile]) -> dict[str, bytes]:
        """Bring into memory what the cache has for these files, and return all that is in memory, by `facts_key`."""
        self._parsed.update(self.cache.get_many({facts_key(file) for file in files} - self._parsed.keys()))
        return self._parsed

    def save(self, parsed: Mapping[str, bytes]) -> None:
        self._parsed.update(parsed)
        self.cache.put_many(parsed)

    def parsed(self, file: SourceFile) -> bytes:
        """For a file of a snapshot, which a worker has shown to be safe to parse."""
        key = facts_key(file)
        if key not in self._parsed and key not in self.load([file]):
            self.save({key: next(parse_files(self.repo, [file]))})
        return self._parsed[key]

    def prelude(self, language: Language) -> Facts:
        def parse() -> Facts:
            from code_context.languages.reader.parse import folder_of, read_file

            source = (folder_of(language) / language.prelude).read_bytes()
            return read_file(language, language.dialects[extension(language.prelude)], source)[0]

        return self.cache.remember(f"prelude/{language.package}", Facts, parse)

    def world(self, snapshot: Snapshot) -> "World":
        from code_context.index.link.world import World

        def facts(path: str) -> Facts:
            return facts_of(snapshot.files[path], self.parsed(snapshot.files[path]))

        def dialect(path: str) -> tuple[Language, Dialect]:
            return dialects()[snapshot.files[path].read_as]

        provides = {path: entry.provides for path, entry in snapshot.entries.items()}
        manifests = cache(partial(self._manifests, snapshot))
        return World(snapshot.files, provides, snapshot.providers, facts, dialect, cache(self.prelude), manifests)

    def _manifests(self, snapshot: Snapshot, language: Language) -> dict[str, str]:
        named = (snapshot.files[path] for path in language.manifests_among(snapshot.files))
        files = [file for file in named if self.fits(file) and "node_modules/" not in file.path]
        contents = zip(files, self.repo.blobs(file.blob for file in files), strict=True)
        return {file.path: screening.decoded(content or b"") for file, content in contents}

    def _outline(self, file: SourceFile, decoder: "msgspec.msgpack.Decoder[list[_Row]]") -> list[_Row]:
        if file.skipped == screening.GENERATED:
            return []
        return decoder.decode(_PARSED.decode(self.parsed(file)).outline)

    def type_names(self, file: SourceFile) -> list[str]:
        rows = self._outline(file, _PLACES)
        return [
            stem_of(file.path) if each.kind == "component" else each.name for each in rows if each.kind in TYPE_KINDS
        ]

    def symbols(self, file: SourceFile) -> dict[str, Symbol]:
        path, symbols = file.path, {}
        for each in self._outline(file, _OUTLINE):
            symbol_id, parent = f"{path}#{each.label}", f"{path}#{each.parent}" if each.parent else None
            place = (path, each.line, each.first_line, each.end_line, parent, each.exported, each.complexity)
            rest = (each.parameters, each.decorators, each.header, each.doc)
            name, qualified = each.name, each.label.partition("~")[0]
            if each.kind == "component":  # Facts depend on the content alone, so they cannot hold this.
                name = qualified = stem_of(path)
            symbols[symbol_id] = Symbol(symbol_id, name, qualified, each.kind, *place, *rest)
        return symbols

    def links(self, snapshot: Snapshot, path: str) -> FileLinks:
        file, key = snapshot.files[path], snapshot.entries[path].links
        if (path, file.blob, key) not in self._links:
            packed = self.cache.get_many([key]).get(key) or self._relink(snapshot, path)
            self._links[path, file.blob, key] = FileLinks(path, _LINKS.decode(packed), partial(self._sources, file))
        return self._links[path, file.blob, key]

    def _relink(self, snapshot: Snapshot, path: str) -> bytes:
        from code_context.index.link.edges import link_file
        from code_context.index.link.evaluate import Linker

        linker = Linker(self.world(snapshot))
        packed = link_file(linker, path).packed
        linker.release()
        self.cache.put_many({links_key(packed): packed})
        return packed

    def _sources(self, file: SourceFile) -> list[str]:
        sources = [file.path] * (file.lines + 2)
        for each in self._outline(file, _PLACES):
            first, stop = each.first_line, each.end_line + 1
            sources[first:stop] = [f"{file.path}#{each.label}"] * (stop - first)
        return sources
