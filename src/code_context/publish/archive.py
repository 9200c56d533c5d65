"""The artifact's zip file. Only known names go in or come out, so no entry can choose where it lands."""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from code_context.errors import CodeContextError

CACHE_FILE = "cache.sqlite"
MAX_ENTRIES = 20_000
MAX_PAGE_BYTES = 100_000_000  # Of all files but the cache, together.
MAX_CACHE_BYTES = 1_000_000_000
_PAGE = re.compile(r"CONTEXT\.md|manifest\.json|bundles/BUNDLE\.[\w.-]{1,200}\.md")
_RESULT = re.compile(r"heuristic_summary\.json|analysis_result\.json|comment\.md")
# The other methods inflate a whole block at once, whatever size the entry declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


class BadArtifact(CodeContextError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The artifact {why}", "The next refresh of the default branch replaces it.")


def is_page(name: str) -> bool:
    """One of the files that may be committed, by its path in the output folder."""
    return bool(_PAGE.fullmatch(name))


def pack(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def unpack(content: bytes, folder: Path, cache: bool = False) -> list[str]:
    """Write the known files into a folder that is ours alone, and return their names. After a failure it is gone."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = _wanted(archive.infolist(), cache)
            (folder / "bundles").mkdir(parents=True, exist_ok=True)
            for entry in entries:
                with archive.open(entry) as source, (folder / entry.filename).open("wb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
    except _DAMAGE:
        shutil.rmtree(folder, ignore_errors=True)
        raise BadArtifact("is damaged") from None
    return [entry.filename for entry in entries]


def _wanted(entries: list[zipfile.ZipInfo], cache: bool) -> list[zipfile.ZipInfo]:
    pages = [entry for entry in entries if is_page(entry.filename) or _RESULT.fullmatch(entry.filename)]
    caches = [entry for entry in entries if cache and entry.filename == CACHE_FILE]
    # `zipfile` reads no more than an entry declares.
    page_bytes, cache_bytes = (sum(entry.file_size for entry in kind) for kind in (pages, caches))
    if len(entries) > MAX_ENTRIES or page_bytes > MAX_PAGE_BYTES or cache_bytes > MAX_CACHE_BYTES:
        raise BadArtifact("unpacks to more than the limit")
    if any(entry.compress_type not in _METHODS or len(entry.filename.encode()) > 250 for entry in pages + caches):
        raise BadArtifact("is damaged")
    if not any(entry.filename == "manifest.json" for entry in pages):
        raise BadArtifact("holds no manifest")
    return pages + caches
