"""The cache that travels in an artifact. Whoever reads the pages can open it, so it may tell them nothing more.

Parse results are stored as the source has them, and only redacted when they are shown. So those of a file are left
out whole if they hold anything that a page would hide, and the next run parses that file again.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from code_context.ecosystems import ruff
from code_context.index.build import RECENT_SNAPSHOTS
from code_context.index.model import SourceFile
from code_context.index.storage.memo import remember_each
from code_context.index.storage.snapshot import Entry, Snapshot
from code_context.index.storage.store import Store, facts_key
from code_context.index.workspace import Workspace
from code_context.redaction import hide_addresses, redact

_VERDICTS = "shareable"
# Besides the graph. A kind of entry that is not named here stays behind, and is computed again.
_SHARED_KINDS = (
    "prelude/",
    "touched/",
    "declared-entries/",
    "routing/",
    "mentions/",
    "settings-read/",
    "areas/",
    "page/",
    f"{_VERDICTS}/",
)
_SECURITY_FINDINGS = f"{ruff.TOOL}-"
_INCOMPLETE_SNAPSHOT = "snapshot/exported"
_WORD = re.compile(r"\w+")
_TELLING_CHARACTERS = 6  # Of a word in a secret. A signature or a description may be cut in the middle of one.


def export_cache(workspace: Workspace, target: Path, *, public: bool) -> None:
    """Write what the latest graph rests on, and nothing older, for `Cache.adopt` on another machine."""
    cache = workspace.cache
    snapshot_key, snapshot = next(reversed(workspace.store.snapshots.items()))
    withheld = _files_to_withhold(workspace.store, snapshot)
    if withheld:
        snapshot_key, snapshot = _INCOMPLETE_SNAPSHOT, _without(snapshot, withheld)
    withheld_blobs = {file.blob for file in withheld}

    # Not even clean scans are public: the files that lack one would be those with a hole.
    kinds = _SHARED_KINDS if public else (*_SHARED_KINDS, _SECURITY_FINDINGS)
    others = cache.get_many(key for key in cache.used_keys() if key.startswith(kinds))
    values = {key: raw for key, raw in others.items() if _is_shown_as_it_is(msgspec.msgpack.decode(raw))}
    values |= cache.get_many(map(facts_key, snapshot.files.values()))
    values |= cache.get_many(entry.links for entry in snapshot.entries.values())
    values = {key: raw for key, raw in values.items() if withheld_blobs.isdisjoint(key.split("/"))}
    values[snapshot_key] = msgspec.msgpack.encode(snapshot)
    values[RECENT_SNAPSHOTS] = msgspec.msgpack.encode([snapshot_key])
    cache.export(target, values)


def _files_to_withhold(store: Store, snapshot: Snapshot) -> list[SourceFile]:
    parsed = [snapshot.files[path] for path in snapshot.entries]
    by_key = {facts_key(file): file for file in parsed}

    def judge(keys: list[str]) -> dict[str, bool]:
        files = [by_key[key] for key in keys]
        store.load(files)
        sources = store.repo.blobs(file.blob for file in files)
        verdicts = (_is_shareable(store, file, source) for file, source in zip(files, sources, strict=True))
        return dict(zip(keys, verdicts, strict=True))

    shareable = remember_each(store.cache, _VERDICTS, list(by_key), bool, judge)
    return [file for file in parsed if not shareable[facts_key(file)]]


def _is_shareable(store: Store, file: SourceFile, source: bytes | None) -> bool:
    if source is None:
        return False
    # The source shows which words are secret. In the parse results they may have lost the name that gives them away.
    facts = store.parsed(file)
    secret_words = _redacted_words(source.decode(errors="replace"))
    if any(word[:_TELLING_CHARACTERS].encode() in facts for word in secret_words):
        return False
    described = [(symbol.header, symbol.doc, symbol.decorators) for symbol in store.symbols(file).values()]
    return _is_shown_as_it_is([file.doc, described])


def _redacted_words(text: str) -> Iterator[str]:
    redacted = redact(text)
    if redacted == text:
        return
    for line, shown in zip(text.split("\n"), redacted.split("\n"), strict=True):
        if line != shown:
            yield from set(_WORD.findall(line)) - set(_WORD.findall(shown))


def _is_shown_as_it_is(value: object) -> bool:
    text = "\n".join(_strings(value))
    return not text or hide_addresses(redact(text)) == text


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


def _without(snapshot: Snapshot, withheld: list[SourceFile]) -> Snapshot:
    """An update reads a skipped file again. Its names stay, so that only the users of one that changed are relinked."""
    files, entries = dict(snapshot.files), dict(snapshot.entries)
    for file in withheld:
        files[file.path] = SourceFile(file.path, file.blob, file.size, file.mode, skipped="not exported")
        entries[file.path] = Entry(entries[file.path].defined, entries[file.path].provides)
    return Snapshot(files, entries, snapshot.providers)
