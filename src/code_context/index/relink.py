"""Links the files whose edges a change may have altered."""

from collections.abc import Iterator, Sequence

import msgspec

from code_context.index.link.edges import link_file
from code_context.index.link.evaluate import Linker
from code_context.index.link.memo import ANY_CHANGE
from code_context.index.link.staleness import changed_keys
from code_context.index.link.wildcards import table_key
from code_context.index.link.world import World, file_name_key, folders_of, path_key
from code_context.index.storage.snapshot import Entry, Linked, PackedLinks, Snapshot, holds, packed_key
from code_context.index.storage.store import facts_key, facts_of, links_key
from code_context.index.workers import Lost, available_cores, run_batches
from code_context.index.workspace import Workspace
from code_context.languages import dialects, language_of
from code_context.text import count

_IN_PROCESS_BYTES = 400_000  # Below this much source, starting workers costs more than it saves.
_IN_PROCESS_SHARE = 0.04  # And below this share of it, loading every file's facts for them does.
_FEW_KEYS = 20  # Searching the bytes for each is then quicker than unpacking them.
_FILES_PER_LINKER = 2_000  # Bounds the memory of what a linker remembers.


def relink(workspace: Workspace, previous: Snapshot, snapshot: Snapshot, changed: set[str]) -> None:
    """`changed` holds the paths that were added, removed or edited."""
    world = workspace.store.world(snapshot)
    world.providers.update({path: entry.provides for path, entry in previous.entries.items()})
    snapshot.providers = world.providers.packed
    stale = _stale(workspace, world, previous, snapshot, changed)
    if not stale:
        return
    with workspace.progress.stage(f"Linking {count(len(stale), 'file')}"):
        for results in _link(workspace, world, snapshot, stale):
            packed = {}
            for path, encoded in results:
                if isinstance(encoded, bytes):
                    linked = msgspec.msgpack.decode(encoded, type=Linked)
                else:
                    workspace.progress.warn(f"The uses in {path} could not be followed. Please report this file.")
                    linked = Linked(msgspec.msgpack.encode(PackedLinks([], [])), {}, (), b"")
                    snapshot.files[path] = msgspec.structs.replace(snapshot.files[path], skipped="linking failed")
                key, old = links_key(linked.packed), snapshot.entries[path]
                packed[key] = linked.packed
                snapshot.entries[path] = Entry(
                    old.defined, old.provides, key, linked.uses, linked.packages, linked.consulted
                )
            workspace.cache.put_many(packed)


def _stale(workspace: Workspace, world: World, previous: Snapshot, snapshot: Snapshot, changed: set[str]) -> list[str]:
    entries = snapshot.entries
    if len(changed) >= len(snapshot.files) / 2:
        return list(entries)
    keys = _touched_keys(workspace, world, previous, snapshot, changed)
    if keys is None:
        return list(entries)
    languages = {language for language, _ in dialects().values()}
    rerouted = {language for language in languages if language.manifests_among(changed)}

    stale = {path for path in entries if path in changed or (rerouted and world.dialect(path)[0] in rerouted)}
    stale |= _consulting(snapshot, keys)
    newly = stale
    while tables := {table_key(path) for path in newly if holds(entries[path].consulted, table_key(path))}:
        newly = _consulting(snapshot, tables) - stale
        stale |= newly
    return [path for path in entries if path in stale]


def _consulting(snapshot: Snapshot, keys: set[int]) -> set[str]:
    entries = snapshot.entries.items()
    if len(keys) < _FEW_KEYS:
        return {path for key in map(packed_key, keys) for path, entry in entries if key in entry.consulted}
    return {path for path, entry in entries if not keys.isdisjoint(memoryview(entry.consulted).cast("I"))}


def _touched_keys(
    workspace: Workspace, world: World, previous: Snapshot, snapshot: Snapshot, changed: set[str]
) -> set[int] | None:
    """None if the cache has lost the old side of a file."""
    keys: set[int] = set()
    if moved := previous.files.keys() ^ snapshot.files.keys():
        folders = folders_of(previous.files) ^ world.folders
        keys.update(map(path_key, moved | folders))
        keys.update(file_name_key(f"{folder.rpartition('/')[2]}/") for folder in folders)
        keys.update(file_name_key(path.rpartition("/")[2]) for path in moved)
    known = workspace.store.load(previous.files[path] for path in changed & previous.entries.keys())
    for path in changed & (previous.entries.keys() | snapshot.entries.keys()):
        before = None
        if path in previous.entries:
            if (parsed := known.get(facts_key(previous.files[path]))) is None:
                return None
            before = facts_of(previous.files[path], parsed)
        after = world.facts(path) if path in snapshot.entries else None
        keys |= changed_keys(path, language_of(path).prefix(path), before, after)
    if keys:
        keys.add(ANY_CHANGE)
    return keys


def _link(
    workspace: Workspace, world: World, snapshot: Snapshot, paths: list[str]
) -> Iterator[list[tuple[str, bytes | Lost]]]:
    linker, linked = Linker(world), 0

    def work(batch: Sequence[str]) -> Iterator[bytes | Lost]:
        nonlocal linker, linked
        for path in batch:
            linked += 1
            if linked % _FILES_PER_LINKER == 0:
                linker.release()
            try:
                yield msgspec.msgpack.encode(link_file(linker, path))
            except RecursionError:  # It costs one file, whether or not a worker does the linking.
                linker.release()
                linker = Linker(world)
                yield Lost(timed_out=False)

    whole = sum(snapshot.files[path].size for path in snapshot.entries)
    if sum(snapshot.files[path].size for path in paths) < max(_IN_PROCESS_BYTES, whole * _IN_PROCESS_SHARE):
        yield list(zip(paths, work(paths), strict=True))
        linker.release()
        return
    # A worker must not touch the cache's connection, and what is loaded here is loaded once.
    languages = {world.dialect(path)[0] for path in paths}
    present = {world.dialect(path)[0] for path in snapshot.entries}
    languages = {language for language in present if any(map(language.is_akin, languages))}
    files = [snapshot.files[path] for path in snapshot.entries if world.dialect(path)[0] in languages]
    workspace.store.load(files)
    for file in files:
        workspace.store.parsed(file)
    for language in languages:
        world.prelude(language.prelude_owner)
        world.prelude(language.family or language)
        world.manifests(language)
        linker.rules(language)
    workers = workspace.settings.workers or available_cores()
    size = max(1, min(100, len(paths) // (workers * 6)))
    batches = [paths[start : start + size] for start in range(0, len(paths), size)]
    yield from run_batches(work, batches, workers, workspace.settings.parse_seconds)
