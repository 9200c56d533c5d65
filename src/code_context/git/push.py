"""Moves a branch on `origin`, unless someone else has moved it first."""

from typing import TYPE_CHECKING

from code_context.errors import CodeContextError
from code_context.git.ancestry import is_ancestor
from code_context.git.remote import RemoteError, on_origin
from code_context.git.repository import Repository
from code_context.git.transfer import TIMEOUT_SECONDS

if TYPE_CHECKING:
    from git import Repo

_LOCAL_BRANCH = "code-context-push"
_FORBIDDEN = ("returned error: 403", "HTTP 403", "denied")
_LOST_RACE_ON_SERVER = ("cannot lock ref", "failed to update ref", "incorrect old value", "reference already exists")
# If origin's branches have moved to commits that we lack, git cannot tell what origin has, and packs the whole history.
_OLD_FILES_WANTED = ("from promisor remote", "unable to read", "bad tree object")
_NAME_IN_THE_WAY = ("exists; cannot create", "directory file conflict", "refname conflict")


class PushRefused(CodeContextError):
    pass


def push(repo: Repository, commit: str | None, branch: str, expected: str | None) -> bool:
    """Move the branch from `expected` to `commit`, where None is no branch. False if someone else pushed first."""
    # A plain push where it will do, so that a server's ban on forced pushes is never in play.
    is_forward = bool(expected and commit and is_ancestor(repo, expected, commit))
    lease = None if is_forward else f"refs/heads/{branch}:{expected or ''}"
    try:
        return on_origin(repo, lambda clone: _push(clone, commit, branch, lease))
    except RemoteError as error:
        if repo.is_partial() and error.says(_OLD_FILES_WANTED):
            return False
        if not error.says(_FORBIDDEN):
            raise
        remedy = "Grant it in the workflow:\npermissions:\n  contents: write"
        raise PushRefused("The token lacks the permission `contents: write`", remedy) from None


def _push(clone: "Repo", commit: str | None, branch: str, lease: str | None) -> bool:
    from git import GitCommandError, PushInfo, Remote, RemoteProgress

    source = clone.create_head(_LOCAL_BRANCH, commit, force=True).path if commit else ""
    messages = RemoteProgress()
    results = Remote(clone, "origin").push(
        f"{source}:refs/heads/{branch}",
        messages,
        kill_after_timeout=TIMEOUT_SECONDS,
        force_with_lease=lease,
        no_thin=True,  # A thin pack needs old files, which a partial clone lacks.
        no_verify=True,
        no_signed=True,
        no_follow_tags=True,
        recurse_submodules="no",
    )
    for result in results:
        if result.flags & PushInfo.REJECTED:
            return False
        if result.flags & PushInfo.REMOTE_REJECTED:
            _raise_unless_lost_race(branch, result.summary, messages.other_lines)
            return False
    if not results or any(result.flags & PushInfo.ERROR for result in results):
        raise GitCommandError(["git", "push"], 1, "\n".join(messages.error_lines))
    return True


def _raise_unless_lost_race(branch: str, summary: str, lines: list[str]) -> None:
    from_server = [line.removeprefix("remote:").strip() for line in lines if line.startswith("remote:")]
    said = "\n".join([summary, *from_server])
    if any(sign in said for sign in _NAME_IN_THE_WAY):
        cause = f"The branch {branch} cannot be made beside one whose name is a folder of it, or lies in it"
        raise PushRefused(cause, "Set `branch` to another name.")
    if any(sign in said for sign in _LOST_RACE_ON_SERVER):
        return
    reason = next(filter(None, from_server), summary.strip())
    cause = f"The branch {branch} is protected, or a rule refused the push ({reason})"
    raise PushRefused(cause, "Use `publish: pull_request`, another `branch`, or an App that may bypass the rule.")
