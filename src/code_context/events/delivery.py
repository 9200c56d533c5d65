"""Which publishers an event calls for, in what order. One that fails never stops the others."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from code_context import pipeline
from code_context.bundles.model import Usage
from code_context.errors import CodeContextError, GateTripped
from code_context.events.commands import HELP
from code_context.events.host import Host, Outcome
from code_context.events.jobs import CommandJob
from code_context.events.replies import reply_to
from code_context.events.resolve import Target
from code_context.github.artifact_service import UPLOAD_BY_HAND
from code_context.github.client import GitHubError, PermissionMissing
from code_context.github.model import End, PullRequest
from code_context.impact.model import Impact
from code_context.index.export import export_cache
from code_context.publish import archive
from code_context.publish.branch import Refresh
from code_context.publish.check_run import CheckRun, Conclusion, annotations, publish_check
from code_context.publish.comment import keep_comment
from code_context.publish.provenance import artifact_name
from code_context.publish.review import publish_review
from code_context.redaction import redact
from code_context.report import markdown
from code_context.report.comment import Links
from code_context.report.refresh import render_refresh
from code_context.report.verdict import has_news
from code_context.settings.analysis import AnalysisSettings
from code_context.settings.publish import REFRESH_BRANCH
from code_context.text import count

# Private repositories share a small quota of storage. The next push replaces a push's baseline within days; a
# scheduled one must outlast a quiet month.
SHORT_DAYS = 7
LONG_DAYS = 35
# Fewer files are parsed in about the time that their cache takes to upload and download.
FILES_WORTH_A_CACHE = 500
_NO_SERVICE = (
    "There is no artifact service here (GitHub Enterprise Server lacks version 4), so nothing was uploaded. "
    f"Set `publish: none`, and {UPLOAD_BY_HAND}."
)
_READ_ONLY = "this run's token is read-only. To comment on forks, add a workflow that runs on workflow_run."


class _PullNow(Struct):
    state: str = "open"
    head: End | None = None


def output_files(analysis: pipeline.Analysis) -> dict[str, bytes]:
    """By name, never by listing the folder: whatever else lies there is not ours to publish."""
    results = pipeline.result_files(analysis)
    return results | {name: text.encode(errors="replace") for name, text in analysis.pages.items()}


class Delivery:
    def __init__(self, host: Host, target: Target) -> None:
        self.host = host
        self.target = target
        self.settings = host.publishing
        self.progress = host.workspace.progress
        self.outcome = Outcome(status="completed", head=target.head)

    def publish(self, analysis: pipeline.Analysis) -> Outcome:
        outcome, target = self.outcome, self.target
        outcome.status, outcome.analysis = analysis.status, analysis
        outcome.is_baseline = target.refreshes_default
        repository_url = f"{self.host.server_url}/{self.host.github.repository}"
        self._render(analysis, Links(repository_url))  # The artifact holds the comment, and the comment links to it.
        self._keep_bundles(analysis)
        if outcome.artifact_url:
            self._render(analysis, Links(repository_url, outcome.artifact_url))
        if target.pull and analysis.impact:
            has_other_news = bool(analysis.index.config_warning or analysis.concerns)
            self._tell_reviewers(target.pull, analysis.impact, has_other_news)
        if analysis.impact or not self.host.run:
            with self._publisher("check run", optional=True):
                publish_check(self.host.github, self._check(analysis), replace=not self.host.run)
        return outcome

    def answer(self, reply: pipeline.Reply) -> Outcome:
        asked, outcome = self.target.asked, self.outcome
        assert asked
        text, quoted, footer = reply.text, "", ""
        if text:
            footer = f"<sub>Citations were checked against {self.target.head}.</sub>"
        elif not reply.warnings:
            text = "No answer could be verified against the code."
        if asked.command.argument:
            quoted = f"> {markdown.text(redact(asked.command.argument))}"
        notes = [_aside(note) for note in (*reply.warnings, self.host.notice)]
        outcome.summary = markdown.blocks(quoted, text, *notes, footer)
        outcome.status = "completed" if reply.text else "partial"
        return self._reply_to(asked)

    def decline_to_answer(self, why: str) -> Outcome:
        return self.answer(pipeline.Reply("", 0, Usage(), [why]))

    def explain_commands(self, asked: CommandJob) -> Outcome:
        self.outcome.summary = markdown.blocks(markdown.text(asked.command.argument), HELP)
        return self._reply_to(asked)

    def _reply_to(self, asked: CommandJob) -> Outcome:
        with self._publisher("answer"):
            comment = reply_to(asked, self.outcome.summary, self.host.github, self.settings)
            self.outcome.comment_url = comment.html_url if comment else ""
        return self.outcome

    @contextmanager
    def _publisher(self, name: str, optional: bool = False) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, PermissionMissing) and self.target.read_only:
                self.progress.note(f"No {name} was published: {_READ_ONLY}")
            elif optional and isinstance(error, GitHubError) and error.status in (403, 404):
                self.progress.note(f"No {name} was published; none is required. {error.cause}.")
            else:
                why = error if isinstance(error, CodeContextError) else f"{type(error).__name__}: {error}"
                self.progress.warn(f"The {name} was not published. {why}")
                self.outcome.failures.append(name)
                if self.outcome.status == "completed":
                    self.outcome.status = "partial"

    def _render(self, analysis: pipeline.Analysis, links: Links) -> None:
        if analysis.impact:
            text = pipeline.write_comment(analysis, links)
        else:
            text = render_refresh(analysis.summary, analysis.bundles, analysis.usage, links.artifact_url)
        self.outcome.summary = markdown.blocks(text.rstrip(), _aside(self.host.notice))

    def _keep_bundles(self, analysis: pipeline.Analysis) -> None:
        if self.settings.commits and self.target.refreshes_default:
            with self._publisher("commit"):
                self._commit(analysis)
                self._upload_for_its_cache(analysis)
                return  # After a failure, the artifact takes the commit's place.
        if self.settings.publish != "none":
            with self._publisher("artifact"):
                self._upload(analysis)

    def _commit(self, analysis: pipeline.Analysis) -> None:
        default, branch = self.target.repo.default_branch, self.settings.branch
        refresh = Refresh(
            self.host.workspace.repo, self.host.github, default, self.target.head, analysis.pages, self.progress
        )
        if self.settings.publish == "commit":
            pushed = refresh.commit_to(branch or default)
        else:
            pushed = refresh.propose_on(branch or REFRESH_BRANCH)
        self.outcome.commit = pushed.commit
        self.progress.note(pushed.note)

    def _upload_for_its_cache(self, analysis: pipeline.Analysis) -> None:
        """Committed bundles hold no parse results. Nobody asked for this artifact, so a failure is only noted."""
        run = self.host.run
        if not run or not run.artifacts or len(analysis.index.graph.code_paths) < FILES_WORTH_A_CACHE:
            return
        try:
            self._upload(analysis)
        except (CodeContextError, OSError, sqlite3.Error) as error:
            self.progress.note(f"The parse cache was not uploaded, so the next run is slower. {error}")

    def _upload(self, analysis: pipeline.Analysis) -> None:
        run, target = self.host.run, self.target
        if not run:
            return
        if not run.artifacts:
            # With committed bundles, `publish` tells a pull request where its baseline is, and asks for no artifact.
            if not self.settings.commits or target.refreshes_default:
                self.progress.warn(_NO_SERVICE)
            return
        files, name, days = output_files(analysis), self.settings.name, SHORT_DAYS
        if target.refreshes_default:
            files |= self._cache()
            if run.event != "push":
                days = LONG_DAYS
        elif target.pull:
            name = artifact_name(name, target.pull.number)
        else:
            name = f"{name}-{target.head[:12]}"
        identifier = run.artifacts.upload(name, archive.pack(files), self.settings.retention_days or days)
        self.outcome.artifact_url = f"{run.url}/artifacts/{identifier}"
        self.progress.note(f"Uploaded the artifact {name}. {self.outcome.artifact_url}")

    def _cache(self) -> dict[str, bytes]:
        with TemporaryDirectory() as scratch:
            exported = Path(scratch, archive.CACHE_FILE)
            export_cache(self.host.workspace, exported, public=not self.target.repo.private)
            fits = exported.stat().st_size <= archive.MAX_CACHE_BYTES
            return {archive.CACHE_FILE: exported.read_bytes()} if fits else {}

    def _tell_reviewers(self, pull: PullRequest, impact: Impact, has_other_news: bool) -> None:
        github, settings = self.host.github, self.settings
        reviews = settings.review and bool(impact.broken)
        if (settings.comment == "never" and not reviews) or self._overtaken(pull):
            return
        if settings.comment != "never":
            with self._publisher("comment"):
                # With no findings, an earlier comment is still corrected: it must not report what has been fixed.
                is_wanted = settings.comment == "always" or bool(self.target.asked)
                create = is_wanted or has_other_news or has_news(impact)
                comment = keep_comment(github, pull.number, settings.name, self.outcome.summary, create)
                if comment:
                    self.outcome.comment_url = comment.html_url
                    self.progress.note(f"The comment is up to date. {comment.html_url}".rstrip())
        if reviews:
            with self._publisher("review"):
                links = Links(f"{self.host.server_url}/{github.repository}")
                publish_review(github, self.host.workspace, pull.number, impact, links)

    def _overtaken(self, pull: PullRequest) -> bool:
        """Asked just before writing, since the analysis may have taken many minutes."""
        try:
            now = self.host.github.get(f"pulls/{pull.number}", _PullNow)
        except GitHubError as error:
            if error.status in (403, 404):
                return False
            with self._publisher("comment"):
                raise
            return True
        if now.state == "open" and (not now.head or now.head.sha == pull.head.sha):
            return False
        what = "has a newer head" if now.state == "open" else "is closed"
        self.progress.note(f"Pull request {pull.number} {what}, so its comment was left alone.")
        return True

    def _check(self, analysis: pipeline.Analysis) -> CheckRun:
        impact, pull = analysis.impact, self.target.pull
        return CheckRun(
            name=self.settings.name,
            head=self.target.head,
            number=pull.number if pull else None,
            title=_check_title(analysis),
            summary=self.outcome.summary,
            conclusion=_conclusion(analysis, self.host.gate),
            pages=() if self.host.run else _check_pages(analysis),
            annotations=annotations(impact, analysis.concerns) if impact else (),
        )


def _aside(note: str) -> str:
    return f"*{markdown.text(note)}*" if note else ""


def _check_title(analysis: pipeline.Analysis) -> str:
    impact = analysis.impact
    if not impact:
        return "Context refreshed"
    if impact.broken:
        return count(len(impact.broken), "broken use")
    if impact.mostly_unread:
        return "Most of this change was not read"
    if impact.leftovers:
        return count(len(impact.leftovers), "likely leftover")
    if analysis.concerns:
        return f"{count(len(analysis.concerns), 'concern')} from a model"
    return f"{count(len(impact.communities), 'area')} changed"


def _conclusion(analysis: pipeline.Analysis, gate: AnalysisSettings) -> Conclusion:
    """`neutral` satisfies a required check, so only `failure` holds a merge back."""
    try:
        pipeline.check_gate(analysis, gate)
    except GateTripped:
        return "failure"
    impact = analysis.impact
    if analysis.status != "completed" or analysis.concerns:
        return "neutral"
    if impact and (impact.broken or impact.leftovers or impact.unmeasured or impact.mostly_unread):
        return "neutral"
    return "success"


def _check_pages(analysis: pipeline.Analysis) -> list[str]:
    """With no artifact to hold them, the pages are shown in the check run."""
    bundles = [bundle.text for bundle in analysis.bundles]
    return bundles if analysis.impact else [analysis.context, *bundles]
