"""From a job to the commits that it is about, fetched as objects. Nothing is ever checked out."""

from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import quote

from msgspec import Struct, structs

from code_context.errors import CodeContextError
from code_context.events.host import Host
from code_context.events.jobs import CommandJob, FollowUpJob, Ignored, Job, MergeGroupJob, PullRequestJob, RefreshJob
from code_context.events.replies import failure_answered, refuse
from code_context.git import remote
from code_context.git.ancestry import recorded_parents
from code_context.git.repository import Repository
from code_context.github.client import GitHub, GitHubError
from code_context.github.model import PullRequest, Repo

_READ_PULLS = "pull-requests: read"


@dataclass(frozen=True, kw_only=True)
class Target:
    repo: Repo
    head: str
    base: str | None = None  # None: there is no change, only a commit to describe.
    merged: str | None = None
    pull: PullRequest | None = None
    outside: bool = False  # From a fork or from Dependabot.
    read_only: bool = False  # An outsider's own workflow run, whose token is not expected to write.
    asked: CommandJob | None = None
    refreshes_default: bool = False
    before: str | None = None  # Where the ref was before a push.


class _Permission(Struct):
    permission: str = ""


def resolve(job: Job, host: Host) -> Target | Ignored:
    if isinstance(job, Ignored):
        return job
    if not isinstance(job, CommandJob):
        return _find_target(job, host)
    if not may_write(host.github, job.author):
        return Ignored(f"{job.author} has no write access, so the command was ignored.")
    with failure_answered(job, host):
        target = _find_target(job, host)
    if isinstance(target, Ignored):
        refuse(job, target.reason, host.github, host.publishing, host.workspace.progress)
    return target


def _find_target(
    job: RefreshJob | MergeGroupJob | PullRequestJob | CommandJob | FollowUpJob, host: Host
) -> Target | Ignored:
    github, git = host.github, host.workspace.repo
    repo = _with_default_branch(job.repo, host)
    if isinstance(job, RefreshJob):
        return _refresh(job, repo, git)
    if isinstance(job, MergeGroupJob):
        return Target(repo=repo, base=_require(git, job.base), head=_require(git, job.head))
    pull = _find_pull(job, github)
    if not pull:
        return Ignored("No open pull request has that workflow run's commit as its head.")
    if pull.state != "open":
        return Ignored(f"Pull request {pull.number} is closed.")
    return _pull_request(job, pull, repo, host)


def _pull_request(job: Job, pull: PullRequest, repo: Repo, host: Host) -> Target:
    git = host.workspace.repo
    by_dependabot = bool(pull.user and pull.user.login == "dependabot[bot]")
    outside = by_dependabot or pull.is_fork_of(host.github.repository)
    asked = job if isinstance(job, CommandJob) else None
    merged = job.merged if isinstance(job, PullRequestJob) else None
    read_only = outside and merged is not None
    target = Target(repo=repo, head=pull.head.sha, pull=pull, outside=outside, read_only=read_only, asked=asked)
    if merged and remote.fetch_commit(git, merged):
        parents = recorded_parents(git, merged)
        # The first parent is the base that was really merged; the payload's can be older.
        if parents[1:] == [pull.head.sha]:
            return replace(target, base=parents[0], merged=merged)
    _require(git, pull.head.sha, f"refs/pull/{pull.number}/head")
    return replace(target, base=remote.fetch_tip(git, pull.base.ref) or _require(git, pull.base.sha))


def fetch_recent_history(target: Target, host: Host) -> None:
    """The start of `fetch_history`, which is the same whatever the baseline turns out to hold."""
    git, commits = host.workspace.repo, host.workspace.settings.history_depth
    remote.fetch_recent(git, target.merged or target.head, commits)
    if target.base and not target.merged:
        remote.fetch_recent(git, target.base, commits)


def fetch_history(target: Target, host: Host, detail: remote.Detail) -> None:
    """The window of history that the analysis reads and, however old, the commit at which a change branched off."""
    git, commits = host.workspace.repo, host.workspace.settings.history_depth
    remote.deepen(git, target.merged or target.head, commits, detail)
    if not target.base:
        return
    if not target.merged:
        # After the head: each fetch sets the depth anew, and the history that we report on is the base's.
        remote.deepen(git, target.base, commits, detail)
    # GitHub's test merge spares us the merge base, but a review's lines are counted from it.
    if not target.merged or host.publishing.review:
        remote.deepen_to_merge_base(git, target.base, target.head, detail)


def may_write(github: GitHub, login: str) -> bool:
    """The payload's `author_association` calls every member of the organisation a member, whatever they may do."""
    try:
        granted = github.get(f"collaborators/{quote(login, safe='')}/permission", _Permission)
    except GitHubError as error:
        if error.status not in (403, 404):
            raise
        return False
    return granted.permission in ("admin", "maintain", "write")


def _with_default_branch(repo: Repo, host: Host) -> Repo:
    if not repo.default_branch:
        with suppress(GitHubError):
            repo = host.github.get("", Repo)
    if not repo.default_branch:
        repo = structs.replace(repo, default_branch=remote.default_branch(host.workspace.repo))
    return repo


def _refresh(job: RefreshJob, repo: Repo, git: Repository) -> Target | Ignored:
    default_ref = f"refs/heads/{repo.default_branch}"
    ref = job.ref or default_ref
    head = remote.fetch_commit(git, job.head) if job.head else remote.fetch_ref(git, ref)
    if not head:
        return Ignored(f"{job.head or ref} is no longer in the repository.")
    return Target(repo=repo, head=head, refreshes_default=ref == default_ref, before=job.before)


def _find_pull(job: PullRequestJob | CommandJob | FollowUpJob, github: GitHub) -> PullRequest | None:
    if isinstance(job, PullRequestJob) and job.pull:
        return job.pull
    if not isinstance(job, FollowUpJob):
        return github.get(f"pulls/{job.number}", PullRequest, needs=_READ_PULLS)
    # The event's own list is empty for a fork, and can name pull requests of other repositories.
    pulls = github.every("pulls", list[PullRequest], {"state": "open", "head": job.label}, _READ_PULLS)
    return next((pull for pull in pulls if pull.head.sha == job.head), None)


def _require(git: Repository, commit: str, ref: str = "") -> str:
    """A server that serves no commit by its id may still serve it by `ref`."""
    if not remote.fetch_commit(git, commit) and ref:
        remote.fetch_ref(git, ref)
    if found := git.find_commit(commit):
        return found
    cause = f"The commit {commit[:12]} is not on origin"
    raise CodeContextError(cause, "If a force-push replaced it, the run for the new commit does this work.")
