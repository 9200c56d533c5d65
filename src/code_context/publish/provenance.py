"""Which artifacts to believe. Any run can upload under our name, a fork's included, and call its branch `main`."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

import requests
from msgspec import Struct

from code_context.github.artifact_service import storage_session
from code_context.github.client import GitHub, GitHubError
from code_context.github.model import Artifact, PullRequest, Run, RunSummary
from code_context.publish.archive import BadArtifact

MAX_DOWNLOAD_BYTES = 500_000_000
_NEEDS = "actions: read"
_LISTED_PAGES = 3
_RUNS_ASKED = 5
_REFRESH_EVENTS = ("push", "schedule", "workflow_dispatch", "repository_dispatch")
_PULL_EVENTS = ("pull_request", "pull_request_target")
_FOLLOWING_EVENTS = ("issue_comment", "workflow_run")  # These run the default branch's workflow.


class _Listing(Struct):
    artifacts: list[Artifact] = []


@dataclass(frozen=True)
class Origin:
    """What must be true of the run that uploaded an artifact."""

    name: str
    branches: dict[str, str]  # The branch that the run must be on, by its event.
    workflows: Sequence[str]  # Their files' names or paths. If all are empty, any workflow counts.
    fork: int | None = None  # The id of a fork whose runs count too.


def artifact_name(prefix: str, pull: int | None) -> str:
    return f"{prefix}-pr-{pull}" if pull else prefix


def from_default_branch(prefix: str, branch: str, workflows: Sequence[str]) -> Origin:
    return Origin(artifact_name(prefix, None), dict.fromkeys(_REFRESH_EVENTS, branch), workflows)


def from_pull_request(
    prefix: str, pull: PullRequest, default_branch: str, workflows: Sequence[str], fork: bool = False
) -> Origin:
    branches = dict.fromkeys(_PULL_EVENTS, pull.head.ref) | dict.fromkeys(_FOLLOWING_EVENTS, default_branch)
    head_repository = pull.head.repo.id if fork and pull.head.repo else None
    return Origin(artifact_name(prefix, pull.number), branches, workflows, head_repository)


def trusted(github: GitHub, origin: Origin, prefer: str = "") -> Iterator[tuple[Artifact, RunSummary]]:
    """The artifacts that pass every check: that of the commit `prefer`, then the newest first."""
    workflows = {PurePosixPath(workflow).name for workflow in origin.workflows if workflow}
    for artifact, summary in islice(_candidates(github, origin, prefer), _RUNS_ASKED):
        try:
            run = github.get(f"actions/runs/{summary.id}", Run, needs=_NEEDS)
        except GitHubError as error:
            if error.status != 404:
                raise
            continue
        workflow = PurePosixPath(run.path.partition("@")[0]).name
        on_branch = run.event in origin.branches and origin.branches[run.event] == summary.head_branch
        if on_branch and (workflow in workflows or not workflows):
            yield artifact, summary


def _candidates(github: GitHub, origin: Origin, prefer: str) -> Iterator[tuple[Artifact, RunSummary]]:
    """Those that the listing alone does not rule out."""
    for page in islice(github.pages("actions/artifacts", _Listing, {"name": origin.name}, _NEEDS), _LISTED_PAGES):
        passed = [
            (artifact, run)
            for artifact in page.artifacts
            if artifact.name == origin.name
            and (run := artifact.workflow_run)
            and run.head_repository_id is not None
            and run.head_repository_id in (run.repository_id, origin.fork)
            and run.head_branch in origin.branches.values()
        ]
        yield from sorted(
            passed,
            key=lambda each: (not each[0].expired, each[1].head_sha == prefer, each[0].created_at or "", each[0].id),
            reverse=True,
        )


def download(github: GitHub, artifact: Artifact) -> bytes:
    if artifact.expired:
        raise BadArtifact("has expired")
    try:
        address = github.redirect(f"actions/artifacts/{artifact.id}/zip", _NEEDS)
    except GitHubError as error:
        if error.status not in (404, 410):
            raise
        raise BadArtifact("has expired") from None
    content = bytearray()
    try:
        # The address is signed, and on another host: it gets no token.
        with storage_session() as session, session.get(address, stream=True, timeout=60) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 20):
                content += chunk
                if len(content) > MAX_DOWNLOAD_BYTES:
                    raise BadArtifact("is larger than the limit")
    except requests.RequestException as error:
        raise BadArtifact(f"could not be downloaded ({type(error).__name__})") from None
    if artifact.digest and artifact.digest != f"sha256:{hashlib.sha256(content).hexdigest()}":
        raise BadArtifact("is damaged: it does not match its digest")
    return bytes(content)
