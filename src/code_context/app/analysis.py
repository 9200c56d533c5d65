"""Inside the child process: one job, through the handler that the Action uses."""

import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import structs

from code_context.app.logs import log_as_json
from code_context.app.order import BASELINE, RESULT, Order, Report
from code_context.errors import CodeContextError
from code_context.events.host import Host
from code_context.events.jobs import Ignored, Job, PullRequestJob, RefreshJob
from code_context.events.resolve import Target, resolve
from code_context.git.clone import lasting_clone, merge_packs
from code_context.git.remote import RemoteError, with_token
from code_context.git.repository import FilesNotFetched, GitError
from code_context.github.client import GitHub, GitHubError
from code_context.index.workspace import Workspace
from code_context.progress import Progress
from code_context.publish import archive


class _JobProgress(Progress):
    def __init__(self, order: Order, report: Report) -> None:
        self._order = order
        self._report = report

    def note(self, text: str) -> None:
        self._order.task.log.info("note", text=text)

    def warn(self, text: str) -> None:
        self._order.task.log.warning("warning", text=text)

    def spent(self, tokens: int) -> None:
        self._report.tokens = tokens
        self._report.save(Path(self._order.scratch))


def follow_order(message: bytes) -> None:
    log_as_json(sys.stdout)
    order = msgspec.json.decode(message, type=Order)
    os.environ["TMPDIR"] = order.scratch  # The worker removes it, however this process ends.
    report = Report(done=order.done)
    try:
        _run(order, report)
        report.clone_sound = True
    except CodeContextError as error:
        report.error = str(error)
        report.clone_sound = not isinstance(error, RemoteError | GitError | FilesNotFetched)
        report.transient = not report.clone_sound or isinstance(error, GitHubError)
        if _hit_file_limit(Path(order.git_dir)):
            report.error = "The repository is too large. The App's operator can raise CODE_CONTEXT_CLONES_MEGABYTES."
            report.transient = False
    except MemoryError:
        report.error = "The analysis ran out of memory. The App's operator can raise CODE_CONTEXT_JOB_MEGABYTES."
    except Exception:
        order.task.log.exception("crashed")
        report.error = "The analysis crashed. The App's log has the details."
    report.save(Path(order.scratch))


def _hit_file_limit(git_dir: Path) -> bool:
    """Git says only that the pack is invalid."""
    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    return any(pack.stat().st_size == limit for pack in git_dir.glob("objects/pack/tmp_pack_*"))


def _run(order: Order, report: Report) -> None:
    host = _host(order, _JobProgress(order, report))
    target = _resolve_now(order.task.job, host)
    if isinstance(target, Ignored):
        _skip(target.reason, report, host)
        return
    if not order.task.asked and _revision(target) == order.done:
        _skip("This commit is already done.", report, host)
        return
    report.head, report.done = target.head, None
    report.save(Path(order.scratch))
    _publish(order, report, target, host)
    merge_packs(host.workspace.repo)


def _skip(reason: str, report: Report, host: Host) -> None:
    host.workspace.progress.note(reason)
    report.status = "skipped"


def _publish(order: Order, report: Report, target: Target, host: Host) -> None:
    # A job that turns out to be needless should not pay for importing the pipeline.
    from code_context.events.delivery import output_files
    from code_context.events.handler import carry_out

    outcome = carry_out(target, host)
    report.status, report.transient = outcome.status, bool(outcome.failures)
    if not outcome.analysis:
        report.done = order.done
        return
    if not outcome.failures and _still_current(target, host):
        report.done = _revision(target)
    # Only a model's text is worth carrying from one push of a pull request to the next, and never a fork's.
    worth_carrying = target.pull and host.model.enabled and not target.outside
    if outcome.is_baseline or worth_carrying:
        Path(order.scratch, RESULT).write_bytes(archive.pack(output_files(outcome.analysis)))


def _still_current(target: Target, host: Host) -> bool:
    """A pull request that moved on or closed meanwhile got no comment, and may come back to this commit."""
    if not (pull := target.pull):
        return True
    with suppress(CodeContextError):  # In doubt, the next delivery does the work again.
        now = _resolve_now(PullRequestJob(repo=target.repo, number=pull.number, pull=pull), host)
        return isinstance(now, Target) and _revision(now) == _revision(target)
    return False


def _resolve_now(job: Job, host: Host) -> Target | Ignored:
    """Deliveries arrive late and out of order, so the commit that one names may be an old one."""
    if isinstance(job, RefreshJob):
        return resolve(structs.replace(job, ref="", head=None), host)
    if isinstance(job, PullRequestJob) and job.pull:
        try:
            return resolve(structs.replace(job, pull=None), host)
        except GitHubError as error:
            if error.status != 404:  # 404: the pull request is so new that only its delivery knows it.
                raise
    return resolve(job, host)


def _revision(target: Target) -> str:
    return f"{target.head} into {target.pull.base.ref}" if target.pull else target.head


def _host(order: Order, progress: Progress) -> Host:
    scratch, git_dir, name = Path(order.scratch), Path(order.git_dir), order.task.job.repo.full_name
    server = server_url(order.api_url)
    repo = lasting_clone(git_dir, order.task.clone_url or f"{server}/{name}.git", contents=order.whole_clone)
    return Host(
        workspace=Workspace(with_token(repo, server, order.token), order.settings.index, progress),
        github=GitHub(order.api_url, order.token, name, order.login),
        server_url=server,
        output_dir=scratch / "output",
        publishing=order.settings.publishing,
        model=order.settings.model,
        baseline=_baseline(scratch, progress),
        notice=order.notice,
    )


def _baseline(scratch: Path, progress: Progress) -> Path | None:
    if not (scratch / BASELINE).exists():
        return None
    try:
        archive.unpack((scratch / BASELINE).read_bytes(), scratch / "baseline")
    except archive.BadArtifact as error:  # Only a job that goes on can replace it.
        progress.warn(f"The stored baseline was not used. {error}")
        return None
    return scratch / "baseline"


def server_url(api_url: str) -> str:
    """Enterprise Server has its API below /api/v3. Elsewhere it is on a host whose name starts with `api.`."""
    api_url = api_url.rstrip("/")
    if api_url.endswith("/api/v3"):
        return api_url.removesuffix("/api/v3")
    return api_url.replace("://api.", "://", 1)
