"""Which files define each global name: a sorted array that a small change updates in place of rebuilding."""

from array import array
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from zlib import crc32

_MAX_EDITS = 2_000  # Each moves the array's tail, so past this many a sort is cheaper.


def full_name(prefix: str, name: str) -> str:
    """Interfaces (`?method`) are found from anywhere."""
    return name if name.startswith("?") else prefix + name


class Providers:
    """A row is the checksum of a name, then that of a path. `provides` has each file's names, one on each line."""

    def __init__(self, packed: bytes, provides: Mapping[str, str], prefix: Callable[[str], str]) -> None:
        self._table, self._provides, self._prefix = array("Q", packed), provides, prefix
        self._names: dict[str, set[str]] = {}

    @property
    def packed(self) -> bytes:
        return self._table.tobytes()

    def update(self, before: Mapping[str, str]) -> None:
        """`packed` was made from `before`."""
        after = self._provides
        paths = [path for path in before.keys() | after.keys() if before.get(path, "") != after.get(path, "")]
        if not paths:
            return
        if sum((before.get(path, "") + after.get(path, "")).count("\n") + 1 for path in paths) > _MAX_EDITS:
            self._table = array("Q", sorted(self._rows(after, after)))
        else:
            rows = self._table
            old, new = list(self._rows(paths, before)), list(self._rows(paths, after))
            same = set(old) & set(new)
            for row in (row for row in old if row not in same):
                del rows[bisect_left(rows, row)]
            for row in (row for row in new if row not in same):
                insort(rows, row)

    def _rows(self, paths: Iterable[str], provides: Mapping[str, str]) -> Iterator[int]:
        for path in paths:
            if listed := provides.get(path):
                file, prefix = crc32(path.encode()), self._prefix(path)
                yield from {crc32(full_name(prefix, name).encode()) << 32 | file for name in listed.split("\n")}

    @cached_property
    def _paths(self) -> dict[int, list[str]]:
        paths: dict[int, list[str]] = {}
        for path, listed in self._provides.items():
            if listed:
                paths.setdefault(crc32(path.encode()), []).append(path)
        return paths

    def of(self, name: str) -> list[str]:
        rows, key = self._table, crc32(name.encode())
        start = bisect_left(rows, key << 32)
        if start == len(rows) or rows[start] >> 32 != key:
            return []
        files = {row & 0xFFFFFFFF for row in rows[start : bisect_left(rows, key + 1 << 32, start)]}
        return sorted(path for file in files for path in self._paths[file] if self._has(path, name))

    def _has(self, path: str, name: str) -> bool:
        """Checksums collide, among millions of names."""
        prefix = "" if name.startswith("?") else self._prefix(path)
        if path not in self._names:
            self._names[path] = set(self._provides[path].split("\n"))
        return name.startswith(prefix) and name[len(prefix) :] in self._names[path]
