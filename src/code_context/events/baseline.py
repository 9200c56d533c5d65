"""The earlier output that a run starts from. Finding none costs time and tokens, never correctness."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from code_context.events.host import Host
from code_context.events.resolve import Target
from code_context.git import ancestry, remote
from code_context.github.client import GitHubError
from code_context.output import DEFAULT_FOLDER
from code_context.publish import provenance
from code_context.publish.archive import CACHE_FILE, BadArtifact, unpack
from code_context.publish.branch import made_from
from code_context.settings.publish import REFRESH_BRANCH


@dataclass(frozen=True)
class RestoredBaseline:
    source: Path | str  # A folder, or the commit that holds one.
    origin: str
    commit: str = ""  # What an artifact describes.
    has_cache: bool = False  # Ours now holds an earlier run's parse results, and what each of its commits touched.


def restore_baseline(host: Host, target: Target, scratch: Path, wait_for_git: Callable[[], None]) -> RestoredBaseline:
    """Downloads overlap the caller's fetch; `wait_for_git` returns once we may fetch too."""
    artifacts = _Artifacts(host, target, scratch)

    def committed() -> RestoredBaseline | None:
        wait_for_git()
        try:
            return _committed(host, target)
        except remote.RemoteError as error:
            host.workspace.progress.warn(f"No committed baseline could be read. {error}")
            return None

    def given() -> RestoredBaseline | None:
        return RestoredBaseline(host.baseline, "the last refresh") if host.baseline else None

    if host.publishing.commits:
        uploaded = replace(artifacts, is_optional=True).of_default_branch()
        shared = committed() or given() or uploaded
    else:
        uploaded = artifacts.of_default_branch()
        shared = given() or uploaded or committed()
    # The default branch's artifact is worth its download even if its pages are not used: it alone holds the cache.
    found = artifacts.of_pull_request() or shared
    wait_for_git()
    if found and found.commit and host.model.enabled:
        remote.fetch_commit(host.workspace.repo, found.commit)  # Citations move through a diff from its files.
    if not found:
        # An empty folder, so that nothing in the checkout can stand in for a baseline.
        return RestoredBaseline(scratch, "nothing")
    return replace(found, has_cache=bool(uploaded and uploaded.has_cache))


def _committed(host: Host, target: Target) -> RestoredBaseline | None:
    repo, settings, default = host.workspace.repo, host.publishing, target.repo.default_branch

    def holding(commit: str | None, branch: str) -> RestoredBaseline | None:
        if not commit or not ancestry.paths_at(repo, commit, f"{DEFAULT_FOLDER}/manifest.json"):
            return None
        repo.fetch_blobs(commit)
        return RestoredBaseline(commit, f"the bundles committed on {branch}")

    if settings.publish == "commit" and settings.branch not in ("", default):
        return holding(remote.fetch_tip(repo, settings.branch), settings.branch)
    if settings.publish == "pull_request" and target.refreshes_default:
        branch = settings.branch or REFRESH_BRANCH
        tip = remote.fetch_tip(repo, branch)
        if tip and made_from(repo, tip) and not ancestry.is_ancestor(repo, tip, target.head):
            return holding(tip, branch)
    if target.refreshes_default:
        return holding(target.head, default)
    on_default = target.pull and target.pull.base.ref == default
    return holding(target.base if on_default else remote.fetch_tip(repo, default), default)


def _on_default_branch(target: Target) -> list[str]:
    """The commits that the event itself places there."""
    if target.refreshes_default:
        return [commit for commit in (target.head, target.before) if commit]
    if target.base and target.pull and target.pull.base.ref == target.repo.default_branch:
        return [target.base]
    return []


@dataclass(frozen=True)
class _Artifacts:
    host: Host
    target: Target
    scratch: Path
    is_optional: bool = False  # The user asked for no artifact, so trouble with one is no cause for a warning.

    def of_default_branch(self) -> RestoredBaseline | None:
        if not (run := self.host.run):
            return None
        settings = self.host.publishing
        workflow = settings.baseline_workflow or run.workflow
        target = self.target
        known = _on_default_branch(target)
        origin = provenance.from_default_branch(settings.name, target.repo.default_branch, [workflow], known)
        return self._restore(origin, target.base or target.before or target.head, cache=True)

    def of_pull_request(self) -> RestoredBaseline | None:
        """Only a model's text is worth carrying from one push to the next."""
        host, pull = self.host, self.target.pull
        if not host.run or not pull or not host.model.enabled or pull.is_fork_of(host.github.repository):
            return None
        # A workflow for commands carries on from the one that runs on each push.
        default, workflows = self.target.repo.default_branch, [host.run.workflow, host.publishing.baseline_workflow]
        return self._restore(provenance.from_pull_request(host.publishing.name, pull, default, workflows), "")

    def _restore(self, origin: provenance.Origin, prefer: str, cache: bool = False) -> RestoredBaseline | None:
        github, workspace, folder = self.host.github, self.host.workspace, self.scratch / origin.name
        complain = workspace.progress.note if self.is_optional else workspace.progress.warn
        try:
            for artifact, run in provenance.trusted(github, origin, prefer):
                if artifact.expired:  # Usual in a quiet repository, so no warning.
                    workspace.progress.note(f"The artifact {artifact.name} of run {run.id} has expired.")
                    return None
                try:
                    names = unpack(provenance.download(github, artifact), folder, cache)
                except BadArtifact as error:
                    complain(f"{error.cause}, so the baseline of run {run.id} was ignored.")
                    return None
                has_cache = CACHE_FILE in names and workspace.cache.adopt(folder / CACHE_FILE)
                return RestoredBaseline(
                    folder, f"the artifact {artifact.name} of run {run.id}", run.head_sha, has_cache
                )
        except GitHubError as error:
            if error.status != 404:  # 404: the server has no artifacts.
                complain(f"No baseline could be read. {error}")
        return None
