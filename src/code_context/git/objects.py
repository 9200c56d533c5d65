"""Commits of our own, and questions about ids and paths that came from a stored file and so may be anything."""

import re
from collections.abc import Iterable, Sequence

from code_context.git.repository import Repository

_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# The same content must give the same commit id.
_FIXED_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "code-context"), ("EMAIL", "code-context@invalid"), ("DATE", "@0 +0000"))
}


def private_commit(repo: Repository, tree: str, parents: Sequence[str], message: str) -> str:
    """A commit that no ref names, and that only we can see."""
    arguments = [argument for parent in parents for argument in ("-p", parent)]
    variables = {**_FIXED_IDENTITY, **repo.private.for_writing()}
    return repo.text("commit-tree", "--no-gpg-sign", *arguments, "-m", message, tree, env=variables)


def present_blobs(repo: Repository, ids: Iterable[str]) -> set[str]:
    asked = list(filter(_OBJECT_ID.fullmatch, ids))
    answers = zip(asked, repo.objects("info", asked), strict=True)
    return {blob for blob, found in answers if found and found.type == b"blob"}


def tracks(repo: Repository, path: str) -> bool:
    """Whether the checkout could have put anything at or below `path`."""
    return not repo.bare and bool(repo.run("ls-files", "-z", "--", f":(top,literal,icase){path}"))
