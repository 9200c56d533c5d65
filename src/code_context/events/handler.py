"""The one path from a job to its published result, for the Action and for the App.

The pipeline is imported late: while the fetches run, and not at all for an event that needs no analysis.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from msgspec import structs

from code_context.events.baseline import RestoredBaseline, restore_baseline
from code_context.events.host import Host, Outcome
from code_context.events.jobs import Command, CommandJob
from code_context.events.replies import failure_answered
from code_context.events.resolve import Target, fetch_history, fetch_recent_history
from code_context.git import ancestry
from code_context.git.remote import Detail
from code_context.index.background import importing_meanwhile
from code_context.progress import Progress
from code_context.publish.branch import source_commit
from code_context.publish.comment import acknowledge
from code_context.report import markdown

if TYPE_CHECKING:
    from code_context.events.delivery import Delivery

_NO_MODEL = "No model ran on this outside contribution. Someone with write access can start one with /context."
_NO_MODEL_TO_ASK = "A question needs a model, and none is on."
_NEEDED_LATER = (
    "code_context.events.delivery",
    "code_context.index.update",
    "code_context.index.relink",
    "code_context.languages.reader.parse",
    "code_context.index.bridges.find",
    "code_context.claims.refutation",
    "code_context.index.areas.build",
)


def carry_out(target: Target, host: Host) -> Outcome:
    """A failed analysis raises. A failed publisher is warned of and listed, and the others go on."""
    if target.asked:
        return _obey(target.asked, target, host)
    if target.outside and host.model.enabled:
        host = replace(host, model=structs.replace(host.model, provider="none"), notice=_NO_MODEL)
        host.workspace.progress.note(_NO_MODEL)
    return _run(Command("rerun"), target, host)


def _obey(job: CommandJob, target: Target, host: Host) -> Outcome:
    if job.command.verb == "help":
        return _delivery(host, target).explain_commands(job)
    acknowledge(host.github, job.number, job.comment_id)
    if job.command.verb == "ask" and not host.model.enabled:
        return _delivery(host, target).decline_to_answer(_NO_MODEL_TO_ASK)
    with failure_answered(job, host):
        return _run(job.command, target, host)


def _run(command: Command, target: Target, host: Host) -> Outcome:
    workspace = host.workspace
    with TemporaryDirectory(prefix="code-context-") as scratch:
        baseline = _prepare(target, host, Path(scratch))
        head = target.head if target.base else source_commit(workspace.repo, target.head)
        if host.publishing.commits and target.before and _only_our_files(target, head, host):
            return skip("The push changed only the committed bundles.", workspace.progress)
        return _analyse(command, target, host, head, baseline)


def _analyse(command: Command, target: Target, host: Host, head: str, baseline: Path | str) -> Outcome:
    from code_context import pipeline

    workspace, delivery = host.workspace, _delivery(host, target)
    request = pipeline.Request(
        base=target.base,
        head=head,
        merged=target.merged,
        focus=(*host.focus, command.argument) if command.verb == "focus" else host.focus,
        description=f"{target.pull.title}\n\n{target.pull.body or ''}" if target.pull else "",
        full=host.full or command.verb == "full",
        output_dir=host.output_dir,
        baseline=baseline,
        public=not target.repo.private,
        public_results=not target.repo.private,
    )
    if command.verb == "ask":
        return delivery.answer(pipeline.ask(workspace, request, command.argument, host.model))
    return delivery.publish(pipeline.analyze(workspace, request, host.model))


def _delivery(host: Host, target: Target) -> "Delivery":
    from code_context.events.delivery import Delivery

    return Delivery(host, target)


def skip(reason: str, progress: Progress) -> Outcome:
    progress.note(reason)
    return Outcome(status="skipped", summary=markdown.text(reason))


def _prepare(target: Target, host: Host, scratch: Path) -> Path | str:
    progress = host.workspace.progress
    detail = _detail_needed(target, host)

    def start_fetching() -> None:
        if detail:
            fetch_history(target, host, detail)
        else:
            fetch_recent_history(target, host)

    with (
        progress.stage("Fetching the history and the baseline"),
        importing_meanwhile(_NEEDED_LATER),
        ThreadPoolExecutor(1) as pool,
    ):
        baseline = restore_baseline(host, target, scratch, pool.submit(start_fetching).result)
        # Also after a whole fetch: fetching a baseline's commit may have cut a shallow clone's history again.
        fetch_history(target, host, detail or _detail_lacking(target, host, baseline))
    progress.note(f"Starting from {baseline.origin}.")
    return baseline.source


def _detail_needed(target: Target, host: Host) -> Detail | None:
    """Of old commits. None if that depends on the baseline."""
    if host.model.enabled:
        return "contents"  # Its tools, such as blame, read old versions of files.
    if host.publishing.commits and not target.base:
        return "trees"  # They show who last changed the committed pages.
    return None


def _detail_lacking(target: Target, host: Host, baseline: RestoredBaseline) -> Detail:
    """Trees are most of a history's bytes. A cache knows what its commits touched, and any others fetch their own."""
    looks_further_back = not target.base and source_commit(host.workspace.repo, target.head) != target.head
    return "commits" if baseline.has_cache and not looks_further_back else "trees"


def _only_our_files(target: Target, source: str, host: Host) -> bool:
    repo = host.workspace.repo
    before = target.before and repo.find_commit(target.before)
    if source == target.head or not before or not ancestry.is_ancestor(repo, before, target.head):
        return False
    return source_commit(repo, before) == source and bool(ancestry.changed_paths(repo, before, target.head))
