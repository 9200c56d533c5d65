"""Fetches from `origin` and pushes to it. Only refs below refs/code-context/ are written locally."""

import base64
import math
import subprocess
import time
from urllib.parse import urlsplit

from code_context.errors import CodeContextError
from code_context.git.repository import GitError, Repository, decode

FIRST_DEPTH = 20
_MARGIN = 1.15  # So that the window of history is the same as in a full clone, whichever commit we start from.
_TIMEOUT = 900
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--refmap=")
_ATTEMPTS = 3
_NO_ORIGIN = "'origin' does not appear to be a git repository"
_ABSENT = ("couldn't find remote ref", "not our ref", "unadvertised object", "no such remote ref", _NO_ORIGIN)
_PASSING = ("returned error: 5", "returned error: 429", "HTTP 5", "HTTP 429", "early EOF", "Connection reset")
_FORBIDDEN = ("returned error: 403", "HTTP 403", "denied")
_LOST_RACE = ("fetch first", "non-fast-forward", "stale info", "cannot lock ref", "failed to update ref")


class RemoteError(CodeContextError):
    """`origin` cannot be reached, or refuses the token."""


class PushRefused(CodeContextError):
    pass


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
    slot = f"refs/code-context/{ref.split('/')[1] if ref.startswith('refs/') else 'commit'}"
    # A depth would cut a full clone short.
    depth = (f"--depth={FIRST_DEPTH}",) if repo.shallow_commits() else ()
    return repo.find_commit(slot) if _fetch(repo, *depth, "--", "origin", f"+{ref}:{slot}") else None


def fetch_tip(repo: Repository, branch: str) -> str | None:
    """The branch's tip now. Asking first spares a fetch when we have it."""
    ref = f"refs/heads/{branch}"
    tip = next((commit for commit, name in _list(repo, ref) if name == ref), None)
    return tip and (repo.find_commit(tip) or fetch_ref(repo, ref))


def default_branch(repo: Repository) -> str:
    return next((ref.removeprefix("ref: refs/heads/") for ref, _ in _list(repo, "HEAD") if ref.startswith("ref:")), "")


def _list(repo: Repository, pattern: str) -> list[list[str]]:
    done = _read(repo, "ls-remote", "--symref", "--", "origin", pattern)
    return [line.split("\t") for line in decode(done.stdout).split("\n") if line]


def fetch_commit(repo: Repository, commit: str) -> str | None:
    return repo.find_commit(commit) or fetch_ref(repo, commit)


def deepen(repo: Repository, commit: str, commits: int, contents: bool) -> None:
    """Have that many commits behind `commit`, merges not counted. Without `contents`, old files stay on the server."""
    depth, deepest = 0, 2 * commits
    while depth < deepest and (have := _cut_history(repo, commit, commits)) is not None:
        # A depth counts generations, and where merges are common each holds many commits. A first step shows how many.
        generations = int(repo.text("rev-list", "--count", "--first-parent", commit))
        first = not depth and generations < FIRST_DEPTH // 2
        needed = max(math.ceil(_MARGIN * commits * generations / max(have, 1)), 2 * depth)
        depth = FIRST_DEPTH if first else min(needed, deepest)
        partial = () if contents or first else ("--filter=blob:none",)
        if not _fetch(repo, f"--depth={depth}", *partial, "--", "origin", commit):
            return


def _cut_history(repo: Repository, commit: str, wanted: int) -> int | None:
    """How many commits there are, if a shallow clone's cut leaves too few."""
    if not (boundary := repo.shallow_commits()):
        return None
    have = int(repo.text("rev-list", "--count", "--no-merges", f"--max-count={wanted + 1}", commit))
    return have if have <= wanted and boundary.intersection(repo.text("rev-list", commit).split()) else None


def recorded_parents(repo: Repository, commit: str) -> list[str]:
    """A commit's parents, also at the edge of a shallow clone, where other commands hide them."""
    header = repo.text("cat-file", "commit", commit).partition("\n\n")[0]
    return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]


def is_ancestor(repo: Repository, older: str, newer: str) -> bool:
    return repo.attempt("merge-base", "--is-ancestor", "--", older, newer).returncode == 0


def push(repo: Repository, commit: str | None, branch: str, expected: str | None) -> bool:
    """Move the branch from `expected` to `commit`, where None is no branch. False if someone moved it first."""
    ref = f"refs/heads/{branch}"
    # A plain push where it will do, so that a server's ban on forced pushes is never in play.
    forward = expected and commit and is_ancestor(repo, expected, commit)
    lease = () if forward else (f"--force-with-lease={ref}:{expected or ''}",)
    options = (
        "--porcelain",
        "--no-thin",
        "--no-verify",
        "--no-signed",
        "--no-follow-tags",
        "--recurse-submodules=no",
        *lease,
    )
    done = _persist(repo, "push", *options, "--", "origin", f"{commit or ''}:{ref}")
    if not done.returncode:
        return True
    said = decode(done.stdout + done.stderr)
    if "exists; cannot create" in said:
        cause = f"The branch {branch} cannot be made beside one whose name is a folder of it, or lies in it"
        raise PushRefused(cause, "Set `branch` to another name.")
    if any(sign in said for sign in _LOST_RACE):
        return False
    if "[remote rejected]" in said:
        reasons = [line.removeprefix("remote:").strip() for line in said.splitlines() if line.startswith("remote:")]
        cause = (
            f"The branch {branch} is protected, or a rule refused the push ({next(filter(None, reasons), 'no reason')})"
        )
        raise PushRefused(cause, "Use `publish: pull_request`, another `branch`, or an App that may bypass the rule.")
    if any(sign in said for sign in _FORBIDDEN):
        remedy = "Grant it in the workflow:\npermissions:\n  contents: write"
        raise PushRefused("The token lacks the permission `contents: write`", remedy)
    raise _unreachable(done.stderr)


def _fetch(repo: Repository, *arguments: str) -> bool:
    # Packs stay whole: unpacking thousands of loose objects is slower than reading them.
    return not _read(repo.with_config(("fetch.unpackLimit", "1")), *_FETCH, *arguments).returncode


def _read(repo: Repository, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """It fails without raising only where origin lacks what was asked for."""
    done = _persist(repo, *arguments)
    if done.returncode and not any(sign in decode(done.stderr) for sign in _ABSENT):
        raise _unreachable(done.stderr)
    return done


def _persist(repo: Repository, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Outlasts a server's passing fault. A push may be repeated too: one that arrived leaves nothing to do."""
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt / 2)
        done = repo.attempt(*arguments, timeout=_TIMEOUT)
        if not done.returncode or not any(sign in decode(done.stderr) for sign in _PASSING):
            break
    return done


def _unreachable(stderr: bytes) -> RemoteError:
    remedy = "Check that `origin` can be reached, and that the token has `contents: read`."
    return RemoteError(GitError("on origin", stderr).cause, remedy)
