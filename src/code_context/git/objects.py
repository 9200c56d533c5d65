"""Questions about ids and paths that came from a stored file, and so may be anything."""

import re
from collections.abc import Iterable

from code_context.git.repository import Repository

_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def present_blobs(repo: Repository, ids: Iterable[str]) -> set[str]:
    request = "".join(f"{blob}\n" for blob in ids if _OBJECT_ID.fullmatch(blob))
    listing = repo.text("cat-file", "--batch-check", stdin=request.encode()) if request else ""
    return {line.split()[0] for line in listing.splitlines() if line.split()[1] == "blob"}


def tracks(repo: Repository, path: str) -> bool:
    """Whether the checkout could have put anything at or below `path`."""
    return not repo.bare and bool(repo.run("ls-files", "-z", "--", f":(top,literal,icase){path}"))
