"""Fetches from `origin`, into a git directory that is ours alone (see `clone.py`)."""

import base64
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeVar
from urllib.parse import urlsplit

from code_context.errors import CodeContextError
from code_context.git import ancestry
from code_context.git.porcelain import porcelain, stderr_of
from code_context.git.repository import GitError, Repository, decode
from code_context.git.transfer import PASSING_FAULTS, TIMEOUT_SECONDS, TRANSFER_CONFIG, attempts

if TYPE_CHECKING:
    from git import Repo

Result = TypeVar("Result")
Detail = Literal["contents", "trees", "commits"]  # How much of each commit a fetch brings.

FIRST_DEPTH = 20
_MARGIN = 1.15  # So that the window of history is the same as in a full clone, whichever commit we start from.
_FILTERS: dict[Detail, str] = {"trees": "blob:none", "commits": "tree:0"}
# A server may forbid that filter. And git 2.56 aborts when commits without trees lie behind ones that it has whole.
_NEEDS_TREES = ("filter 'tree' not supported", "pack-objects died", "repack local links")
_NO_ORIGIN = "'origin' does not appear to be a git repository"
_ABSENT = ("couldn't find remote ref", "not our ref", "unadvertised object", "no such remote ref", _NO_ORIGIN)


class RemoteError(CodeContextError):
    """`origin` cannot be reached, or refuses the token."""

    def __init__(self, stderr: str) -> None:
        self.stderr = stderr
        remedy = "Check that `origin` can be reached, and that the token has `contents: read`."
        if "No space left on device" in stderr:
            remedy = "Free some space on this machine's disk."
        super().__init__(GitError("on origin", stderr.encode(errors="replace")).cause, remedy)

    def says(self, signs: tuple[str, ...]) -> bool:
        return any(sign in self.stderr for sign in signs)


def with_token(repo: Repository, server_url: str, token: str) -> Repository:
    """Git itself sends the header to that server alone, whatever `origin` is."""
    if not token or urlsplit(server_url).scheme not in ("http", "https"):
        return repo
    key = f"http.{server_url.rstrip('/')}/.extraheader"
    credential = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    # The empty value drops the header that actions/checkout left: GitHub refuses two.
    return repo.with_config((key, ""), (key, f"Authorization: Basic {credential}"))


def origin_url(repo: Repository) -> str:
    return decode(repo.attempt("config", "--get", "remote.origin.url").stdout).strip()


def fetch_ref(repo: Repository, ref: str) -> str | None:
    """The commit that origin's ref (or commit id) names now. None if origin has no such thing."""
    # One slot for each kind of ref: it cannot clash with a branch's name, and tells the next fetch what we have.
    kind = ref.split("/")[1] if ref.startswith("refs/") else "commit"
    slot = f"refs/code-context/{kind}"
    # A depth would cut a full clone short.
    depth = FIRST_DEPTH if (repo.git_dir / "shallow").exists() else None
    return repo.find_commit(slot) if _fetch(repo, [f"+{ref}:{slot}"], depth) else None


def fetch_commit(repo: Repository, commit: str) -> str | None:
    return _already_here(repo, commit) or fetch_ref(repo, commit)


def fetch_tip(repo: Repository, branch: str) -> str | None:
    """The branch's tip now. Asking first spares a fetch when we have it."""
    ref = f"refs/heads/{branch}"
    for commit, name in _list(repo, ref):
        if name == ref:
            return _already_here(repo, commit) or fetch_ref(repo, ref)
    return None


def default_branch(repo: Repository) -> str:
    for target, _ in _list(repo, "HEAD"):
        if target.startswith("ref:"):
            return target.removeprefix("ref: refs/heads/")
    return ""


def fetch_recent(repo: Repository, commit: str, commits: int) -> None:
    """The first step to that many commits: the last few, whole."""
    is_cut = ancestry.cut_history_length(repo, commit, commits) is not None
    if is_cut and ancestry.generations(repo, commit) < FIRST_DEPTH // 2:
        _fetch(repo, [commit], FIRST_DEPTH)


def deepen(repo: Repository, commit: str, commits: int, detail: Detail) -> None:
    """Have that many commits behind `commit`, merges not counted."""
    # A depth counts generations, and where merges are common each holds many commits. The recent ones show how many.
    fetch_recent(repo, commit, commits)
    depth, deepest = FIRST_DEPTH, 2 * commits
    while depth < deepest and (have := ancestry.cut_history_length(repo, commit, commits)) is not None:
        estimate = math.ceil(_MARGIN * commits * ancestry.generations(repo, commit) / max(have, 1))
        depth = min(max(estimate, 2 * depth), deepest)
        if not _fetch(repo, [commit], depth, detail, have=commit):
            return


def deepen_to_merge_base(repo: Repository, base: str, head: str, detail: Detail) -> None:
    """Have the commit at which the two parted, however long ago."""
    depth = FIRST_DEPTH
    while ancestry.cut_may_hide_merge_base(repo, base, head):
        boundary = repo.shallow_commits()
        depth = 2 * max(depth, ancestry.generations(repo, base), ancestry.generations(repo, head))
        # In one fetch: alone, either would cut the other's history.
        _fetch(repo, [base, head], depth, detail)
        if repo.shallow_commits() == boundary:
            return


def on_origin(repo: Repository, operation: Callable[["Repo"], Result]) -> Result:
    """Outlasts a server's passing fault. A push may be repeated too: one that arrived leaves nothing to do."""
    from git import GitCommandError

    with porcelain(repo.with_config(*TRANSFER_CONFIG)) as clone:
        for _ in attempts():
            try:
                return operation(clone)
            except GitCommandError as error:
                failure = RemoteError(stderr_of(error))
            if not failure.says(PASSING_FAULTS):
                break
    raise failure


def _already_here(repo: Repository, commit: str) -> str | None:
    """Before it admits that a partial clone lacks a commit, `rev-parse` may read every tree of the history."""
    if repo.is_partial() and repo.sizes([commit]) == [-1]:
        return None
    return repo.find_commit(commit)


def _fetch(
    repo: Repository, refspecs: list[str], depth: int | None, detail: Detail = "contents", have: str | None = None
) -> bool:
    """False if origin lacks what was asked for. Origin does not send again what we `have` of that commit's history."""

    def fetch(clone: "Repo") -> str:
        # Not `Remote.fetch`, which makes an object of each ref in FETCH_HEAD and cannot for a bare commit id.
        output: str = clone.git.fetch(
            "--",
            "origin",
            *refspecs,
            depth=depth,
            filter=_FILTERS.get(detail),
            negotiation_tip=have,
            quiet=True,
            no_tags=True,
            no_write_fetch_head=True,
            recurse_submodules="no",
            kill_after_timeout=TIMEOUT_SECONDS,
        )
        return output

    try:
        return _unless_absent(repo, fetch) is not None
    except RemoteError as error:
        if detail != "commits" or not error.says(_NEEDS_TREES):
            raise
    return _fetch(repo, refspecs, depth, "trees", have)


def _list(repo: Repository, pattern: str) -> list[list[str]]:
    """Pairs of a commit, or a symbolic ref's target, and a name."""

    def list_refs(clone: "Repo") -> str:
        # Git applies a pattern itself. Without `heads`, GitHub would first send the refs of every pull request.
        options = {"heads": pattern.startswith("refs/heads/"), "symref": True}
        return str(clone.git.ls_remote("--", "origin", pattern, **options, kill_after_timeout=TIMEOUT_SECONDS))

    listing = _unless_absent(repo, list_refs) or ""
    return [line.split("\t") for line in listing.split("\n") if line]


def _unless_absent(repo: Repository, operation: Callable[["Repo"], str]) -> str | None:
    try:
        return on_origin(repo, operation)
    except RemoteError as error:
        if not error.says(_ABSENT):
            raise
        return None
