"""The way back: a trusted artifact into a checkout's output folder."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from code_context.bundles.manifest import Manifest, parse_manifest
from code_context.bundles.output_writer import OutputWriter
from code_context.errors import CodeContextError
from code_context.git.ancestry import commits_between, is_ancestor
from code_context.git.repository import Repository
from code_context.git.worktree import working_commit
from code_context.github.client import GitHub, PermissionMissing
from code_context.github.model import PullRequest, Repo, Sha
from code_context.output import RESULT_FILE
from code_context.publish import provenance
from code_context.publish.archive import BadArtifact, unpack
from code_context.settings.publish import PublishSettings
from code_context.text import count, series


class _Result(msgspec.Struct):
    commit: Sha


@dataclass(frozen=True)
class Pulled:
    manifest: Manifest
    commit: str
    day: str

    @property
    def bundles(self) -> int:
        return len(self.manifest.bundles)


def pull_bundles(
    github: GitHub, writer: OutputWriter, settings: PublishSettings, number: int | None, allow_fork: bool
) -> Pulled:
    """The folder changes only after the whole artifact has been checked."""
    try:
        origin = _origin(github, settings, number, allow_fork)
        found = next(provenance.trusted(github, origin), None)
        if not found:
            remedy = "Run the workflow with `publish: artifact`, or make the bundles here with `code-context analyze`."
            raise CodeContextError(f"{github.repository} has no trusted artifact named {origin.name}", remedy)
        artifact, run = found
        content = provenance.download(github, artifact)
    except PermissionMissing as error:
        raise CodeContextError(error.cause, "Use a token that has it.") from None
    with TemporaryDirectory() as scratch:
        files = {name: Path(scratch, name).read_bytes() for name in unpack(content, Path(scratch))}
    if not (manifest := parse_manifest(files["manifest.json"])):
        raise BadArtifact("has a manifest that is damaged, or from another release")
    writer.prepare(files)
    writer.write(files, prune=True)
    return Pulled(manifest, _analysed_commit(files) or run.head_sha, (artifact.created_at or "")[:10])


def _analysed_commit(files: dict[str, bytes]) -> str:
    """A run's own commit is the default branch's if a comment or another workflow started it."""
    try:
        return msgspec.json.decode(files.get(RESULT_FILE, b""), type=_Result).commit
    except (msgspec.DecodeError, RecursionError):
        return ""


def _origin(github: GitHub, settings: PublishSettings, number: int | None, allow_fork: bool) -> provenance.Origin:
    default, workflows = github.get("", Repo).default_branch, [settings.baseline_workflow]
    if number is None:
        return provenance.from_default_branch(settings.name, default, workflows)
    pull = github.get(f"pulls/{number}", PullRequest, needs="pull-requests: read")
    if pull.is_fork_of(github.repository) and not allow_fork:
        cause = f"Pull request {number} is from a fork, whose author controls what its bundles say"
        raise CodeContextError(cause, "Add --allow-fork to download them anyway.")
    return provenance.from_pull_request(settings.name, pull, default, workflows, allow_fork)


def describe_age(repo: Repository, pulled: Pulled) -> str:
    made = f"They were made from {pulled.commit[:12]}"
    if pulled.day:
        made += f" on {pulled.day}"
    if not repo.find_commit(pulled.commit):
        distance = "a commit that this clone lacks"
    elif not is_ancestor(repo, pulled.commit, "HEAD"):
        distance = "which is not in HEAD's history"
    elif behind := commits_between(repo, pulled.commit, "HEAD"):
        distance = f"{count(behind, 'commit')} behind HEAD"
    else:
        distance = "which is HEAD"
    here = {entry.path: entry.blob for entry in repo.tree(working_commit(repo))}
    bundles = pulled.manifest.bundles
    stale = [area for area, bundle in bundles.items() if any(here.get(p) != blob for p, blob in bundle.blobs.items())]
    if not stale:
        return f"{made}, {distance}. Every bundle is up to date."
    return (
        f"{made}, {distance}. Stale, as their files differ here: {len(stale)} of {len(bundles)} ({series(stale, 8)})."
    )
