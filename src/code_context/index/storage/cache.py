"""A disposable key-value store. SQLite makes it safe against a kill in mid-write and against two runs at once."""

import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from code_context.index.storage.version import code_version

FORMAT_VERSION = 1
_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, written REAL, checksum INTEGER, value BLOB);
"""
_KEYS_IN_ONE_QUERY = 900
T = TypeVar("T")


class Cache:
    """Any entry may vanish or be damaged at any time: it then reads as missing, and its owner computes it again."""

    def __init__(self, folder: Path | None, limit_bytes: int) -> None:
        self._file = folder and folder / f"cache-{FORMAT_VERSION}.sqlite"
        self._limit_bytes = limit_bytes
        self._lock = threading.Lock()
        self._prefix = f"{FORMAT_VERSION}-{code_version()}/"
        self._connection: sqlite3.Connection | None = self._open()
        self._used: set[str] = set()

    @property
    def _database(self) -> sqlite3.Connection:
        self._connection = self._connection or self._open()
        return self._connection

    def _open(self) -> sqlite3.Connection:
        if self._file:
            for _ in range(2):
                try:
                    self._file.parent.mkdir(exist_ok=True)
                    return _connect(str(self._file))
                except (sqlite3.Error, OSError) as error:
                    self._discard_if_damaged(error)
        self._file = None
        return _connect(":memory:")

    @property
    def has_file(self) -> bool:
        """If not, it is in this process's memory."""
        return self._file is not None

    def close(self) -> None:
        """Until its next use. A cache that has no file stays open, or it would be lost."""
        with self._lock:
            if self._file and self._connection:
                self._connection.close()
                self._connection = None

    def _discard_if_damaged(self, error: Exception) -> bool:
        damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        if damaged and self._file:
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{self._file}{suffix}").unlink()
        return damaged

    def _transact(self, work: Callable[[sqlite3.Connection], T], otherwise: T) -> T:
        with self._lock:
            try:
                with self._database:
                    return work(self._database)
            except sqlite3.Error as error:
                if self._discard_if_damaged(error):
                    self._connection = None
                return otherwise

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = [self._prefix + key for key in keys]

        def select(database: sqlite3.Connection) -> dict[str, bytes]:
            found = {}
            for start in range(0, len(wanted), _KEYS_IN_ONE_QUERY):
                part = wanted[start : start + _KEYS_IN_ONE_QUERY]
                query = f"SELECT key, checksum, value FROM entries WHERE key IN ({','.join('?' * len(part))})"
                for key, checksum, value in database.execute(query, part):
                    if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                        found[key.removeprefix(self._prefix)] = value
            return found

        found = self._transact(select, dict[str, bytes]())
        self._used.update(found)
        return found

    def put_many(self, values: Mapping[str, bytes]) -> None:
        self._used.update(values)
        if rows := self._rows(values):
            self._transact(lambda database: self._insert(database, rows), None)

    def _rows(self, values: Mapping[str, bytes]) -> list[tuple[object, ...]]:
        now = time.time()
        return [(self._prefix + key, now, zlib.crc32(value), value) for key, value in values.items()]

    def _insert(self, database: sqlite3.Connection, rows: Sequence[tuple[object, ...]]) -> None:
        database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
        (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
        if size > self._limit_bytes:
            newest_first = "SELECT rowid AS id, sum(length(value) + 200) OVER (ORDER BY written DESC, rowid) AS total"
            database.execute(
                f"DELETE FROM entries WHERE rowid IN (SELECT id FROM ({newest_first} FROM entries) WHERE total > ?)",
                (self._limit_bytes * 0.7,),
            )

    def get(self, key: str, shape: type[T]) -> T | None:
        raw = self.get_many([key]).get(key)
        try:
            return None if raw is None else msgspec.msgpack.decode(raw, type=shape)
        except msgspec.DecodeError:
            return None

    def put(self, key: str, value: object) -> None:
        self.put_many({key: msgspec.msgpack.encode(value)})

    def delete(self, keys: Iterable[str]) -> None:
        rows = [(self._prefix + key,) for key in keys]
        self._transact(lambda database: database.executemany("DELETE FROM entries WHERE key = ?", rows), None)

    def remember(self, key: str, shape: type[T], compute: Callable[[], T]) -> T:
        """`key` must name every input of `compute`."""
        value = self.get(key, shape)
        if value is None:
            value = compute()
            self.put(key, value)
        return value

    def used_keys(self) -> set[str]:
        """Those that this run read or wrote."""
        return set(self._used)

    def mark_used(self, keys: Iterable[str]) -> None:
        self._used.update(keys)

    def export(self, target: Path, values: Mapping[str, bytes]) -> None:
        """Write a new file for `adopt`, with these entries alone."""
        with closing(_connect(str(target))) as copy, copy:
            self._insert(copy, self._rows(dict(sorted(values.items()))))

    def adopt(self, source: Path) -> bool:
        """Take the entries of a file that `export` wrote. False if it is damaged or from another release."""
        copy = "INSERT OR REPLACE INTO main.entries SELECT * FROM other.entries WHERE substr(key, 1, length(?1)) = ?1"
        # Not through `_transact`: damage here is the other file's, and no reason to discard ours.
        with self._lock, suppress(sqlite3.Error):
            self._database.execute("ATTACH ? AS other", (f"{source.resolve().as_uri()}?immutable=1",))
            try:
                with self._database:
                    return self._database.execute(copy, (self._prefix,)).rowcount > 0
            finally:
                self._database.execute("DETACH other")
        return False


def _connect(name: str) -> sqlite3.Connection:
    database = sqlite3.connect(name, timeout=30, check_same_thread=False, uri=True)
    database.executescript(_SCHEMA)
    return database
