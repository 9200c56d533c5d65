"""The stored form of a commit's graph."""

from array import array
from collections.abc import Sequence
from typing import Literal
from zlib import crc32

from msgspec import Struct

from code_context.index.model import EdgeKind, FileLink, SourceFile


def name_key(name: str) -> int:
    return crc32(name.encode())


def packed_key(key: int) -> bytes:
    return key.to_bytes(4, "little")


def holds(keys: bytes, key: int) -> bool:
    """Whether packed keys may hold one. A false yes only costs a closer look."""
    return packed_key(key) in keys


def unpacked(keys: bytes) -> Sequence[int]:
    return array("I", keys)


PackedEdge = tuple[EdgeKind, str, str, str, list[int]]  # Target, name, misfit.


class PackedLinks(Struct, array_like=True, gc=False):
    """Rows end with the lines on which they hold."""

    edges: list[PackedEdge]
    unresolved: list[tuple[EdgeKind, str, Literal["absent", "outside", "unknown"], list[int]]]


class Linked(Struct, array_like=True, gc=False):
    packed: bytes  # PackedLinks
    uses: dict[str, FileLink]
    packages: tuple[str, ...]
    consulted: bytes


class Entry(Struct, array_like=True, gc=False):
    """A parsed file."""

    defined: bytes  # The keys of its symbols' names.
    provides: str  # Its global names, one on each line.
    links: str = ""  # The cache key of its PackedLinks, made from their content.
    uses: dict[str, FileLink] = {}
    packages: tuple[str, ...] = ()
    consulted: bytes = b""  # The keys that its links depend on, and those of its unresolved names.


class Snapshot(Struct, array_like=True, gc=False):
    files: dict[str, SourceFile]
    entries: dict[str, Entry]
    providers: bytes = b""  # See `link.providers`.
