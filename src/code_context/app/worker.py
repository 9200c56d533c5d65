"""Takes one piece of work from the queue to its end: token, clone, budget, child process, result, retry."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from msgspec import structs
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from code_context.app.clones import Clone, Clones
from code_context.app.confinement import Bounds, Interrupted, OutOfTime, run_confined
from code_context.app.deliveries import DEFAULT_BRANCH, Removal, Task, Work
from code_context.app.disk import write_failure
from code_context.app.lease import Lease
from code_context.app.logs import EventLog
from code_context.app.order import BASELINE, RESULT, Operator, Order, Report
from code_context.app.queue import Abandoned, Queue
from code_context.app.store import AppStore, Grant
from code_context.app.tenant import Tenant
from code_context.errors import CodeContextError
from code_context.events.jobs import RefreshJob
from code_context.github.client import GitHub, GitHubError
from code_context.github.identity import NotInstalled, as_installation
from code_context.publish.check_run import CheckRun, publish_check
from code_context.report import markdown
from code_context.settings.server import ServerSettings

# -P: no module in the working directory can stand in for one of ours.
_CHILD = (sys.executable, "-P", "-m", "code_context.app.child")
_MODEL_SHARE_OF_TIME = 0.8  # A slow model must end as `partial`, with time left to publish.
_CANNOT_RUN = "The App's machine could not run the job: {}."
_NO_TOKENS = "No model ran: this installation's token budget for today is spent, or held by other jobs."


@dataclass
class Worker:
    server: ServerSettings
    key: RSAPrivateKey
    operator: Operator
    store: AppStore
    queue: Queue
    clones: Clones
    lease: Lease
    _stopping: bool = False
    _running: dict[threading.Event, Tenant] = field(default_factory=dict)  # By each job's signal to give up.

    def perform(self, work: Work) -> None:
        if self._stopping:
            raise Abandoned
        if isinstance(work, Removal):
            self._write_when_database_is_back(lambda: self._remove(work))
            return
        try:
            report = self._attempt(work)
        except Exception:  # Such as a lost database.
            work.log.exception("crashed")
            report = Report(transient=True)
        if report.transient and not self._is_last(work):
            delay = self.server.retry_seconds[work.attempt]
            again = structs.replace(work, attempt=work.attempt + 1, spent=work.spent + report.tokens)
            self._write_when_database_is_back(lambda: self.queue.put(again, delay))
            work.log.info("will retry", in_seconds=delay)

    def running(self) -> dict[threading.Event, Tenant]:
        return self._running.copy()

    def stop(self) -> None:
        """Returns once every child process is gone."""
        self._stopping = True
        while self._running:
            time.sleep(0.05)

    def _write_when_database_is_back(self, write: Callable[[], object]) -> None:
        """Wait out an outage of the database. An error here would end the job for good."""
        while not self._stopping:
            with suppress(OperationalError, PoolTimeout):
                write()
                return
            time.sleep(1)
        raise Abandoned

    def _is_last(self, task: Task) -> bool:
        return task.attempt >= len(self.server.retry_seconds)

    def _remove(self, removal: Removal) -> None:
        """Each worker then finds the tenants gone, stops their jobs and deletes its own clones."""
        # The queue comes second: a job that is abandoned and still stored would block its repository.
        if removal.repositories is None:
            self.store.forget_installation(removal.installation)
            self.queue.forget(removal.installation)
        for repository in removal.repositories or ():
            self.store.forget_repository(Tenant(removal.installation, repository))
            self.queue.forget(Tenant(removal.installation, repository))
        self.store.scrub()
        EventLog(delivery=removal.delivery).info(
            "removed", installation=removal.installation, only=removal.repositories
        )

    def _attempt(self, task: Task) -> Report:
        started = time.monotonic()
        task.log.info("started", worker=self.lease.worker, collapsed=self.queue.collapse(task))
        # Before the token: an uninstall from here on finds the tenant, and after an earlier one GitHub gives no token.
        self.store.admit(task.tenant)
        try:
            github = self._sign_in(task)
        except GitHubError as error:
            # It takes two refusals, because a new installation needs a moment to reach all of GitHub.
            if isinstance(error, NotInstalled) and (task.attempt or self._is_last(task)):
                task.log.warning("dropped", reason="The App is not installed there, or lacks a permission.")
                self.queue.put(Removal(task.delivery, task.tenant.installation, (task.tenant.repository,)), 1)
                return Report()
            task.log.warning("failed", reason=str(error))
            return Report(transient=True)
        try:
            self.clones.make_room()
            with self.clones.use(task.tenant) as clone:
                report = self._analyse(task, github, clone)
        except OSError as error:
            report = Report(error=_CANNOT_RUN.format(error.strerror), transient=True)
            report.done = self.store.revision(task.tenant, task.subject)
        figures = {"head": report.head, "tokens": report.tokens, "seconds": round(time.monotonic() - started, 2)}
        if not report.error:
            task.log.info("finished", status=report.status, **figures)
            return report
        task.log.warning("failed", reason=report.error, **figures)
        if self._is_last(task) or not report.transient:
            self._show_failure(task, github, report)
        return report

    def _sign_in(self, task: Task) -> GitHub:
        server, refreshes = self.server, isinstance(task.job, RefreshJob)
        contents = "write" if refreshes and self.operator.publishing.commits else "read"
        permissions = {"contents": contents, "pull_requests": "write", "checks": "write"}
        app = (server.github_api_url, server.app_id, self.key)
        return as_installation(*app, task.job.repo.full_name, task.tenant.installation, permissions)

    def _analyse(self, task: Task, github: GitHub, clone: Clone) -> Report:
        tenant, store = task.tenant, self.store
        if baseline := store.archive(tenant, task.subject) or store.archive(tenant, DEFAULT_BRANCH):
            (clone.scratch / BASELINE).write_bytes(baseline)
        done = store.revision(tenant, task.subject)
        store.save_result(tenant, task.subject, None, None)  # If this worker dies, what is published is unknown.
        settings, grant = self._budgeted(task)
        order = Order(
            task=task,
            settings=settings,
            api_url=github.api_url,
            token=github.token,
            login=github.login,
            git_dir=str(clone.git_dir),
            whole_clone=self.operator.model.enabled,
            scratch=str(clone.scratch),
            done=done,
            notice=_NO_TOKENS if grant and not grant.tokens else "",
        )
        try:
            report = self._supervise(order, clone, grant)
        finally:
            if grant:
                store.settle(grant, Report.load(clone.scratch).tokens)
        if report.error and (reason := write_failure(clone.scratch)):  # The child's own account would mislead.
            report = structs.replace(report, error=_CANNOT_RUN.format(reason), transient=True, clone_sound=False)
        clone.sound = report.clone_sound
        result = clone.scratch / RESULT
        archive = result.read_bytes() if clone.sound and result.exists() else None
        store.save_result(tenant, task.subject, report.done, archive)
        return report

    def _budgeted(self, task: Task) -> tuple[Operator, Grant | None]:
        model = self.operator.model
        if not model.enabled:
            return self.operator, None
        limits = model.limits(task.full)
        wanted = max(1, limits.token_budget - task.spent)  # All attempts share one allowance.
        grant = self.store.reserve(task.tenant, wanted, self.server.daily_token_budget)
        if grant.tokens:
            seconds = min(limits.max_duration, self.server.job_seconds * _MODEL_SHARE_OF_TIME)
            model = structs.replace(model, token_budget=grant.tokens, max_duration=seconds)
        else:
            model = structs.replace(model, provider="none")
        return structs.replace(self.operator, model=model), grant

    def _supervise(self, order: Order, clone: Clone, grant: Grant | None) -> Report:
        server, removed = self.server, threading.Event()
        bounds = Bounds(
            seconds=server.job_seconds,
            memory_bytes=server.job_megabytes * 1_000_000,
            file_bytes=server.clones_megabytes * 1_000_000,
            silence_seconds=server.lease_seconds / 2,
        )

        recorded = 0

        def abandoned() -> bool:
            return self._stopping or removed.is_set()

        def pulse() -> bool:
            nonlocal recorded
            if grant and (used := Report.load(clone.scratch).tokens) != recorded:
                with suppress(SQLAlchemyError):  # The lease decides whether the database is lost.
                    self.store.record(grant, used)
                    recorded = used
            return self.lease.held and not abandoned()

        self._running[removed] = order.task.tenant
        try:
            message = msgspec.json.encode(order)
            status, stderr = run_confined(_CHILD, message, bounds, pulse)
            if stderr:
                order.task.log.warning("stderr", text=stderr)
            error = ""
            if status:
                error = f"The analysis ended with status {status}. It may need more memory than it is allowed."
            transient = status == -signal.SIGKILL
        except OutOfTime:
            error = f"The analysis took over {bounds.seconds} s. The App's operator can raise CODE_CONTEXT_JOB_SECONDS."
            transient = False
        except Interrupted:
            if abandoned():
                order.task.log.info("abandoned")
                raise Abandoned from None
            error, transient = "The worker lost its database.", True
        finally:
            del self._running[removed]
        report = Report.load(clone.scratch)
        return structs.replace(report, error=error, transient=transient, clone_sound=False) if error else report

    def _show_failure(self, task: Task, github: GitHub, report: Report) -> None:
        """Silence would read as "nothing found". The check run also brings the rerun button."""
        job, head = task.job, report.head or task.named_commit
        # Trouble before any analysis must not replace the check run of a commit that is done.
        if head and not (report.done or "").startswith(head):
            check = CheckRun(
                name=self.operator.publishing.name,
                head=head,
                title="Not analysed",
                summary=markdown.text(report.error),
                conclusion="neutral",
                number=None if isinstance(job, RefreshJob) else job.number,
            )
            with suppress(CodeContextError):  # The log already has the failure.
                publish_check(github, check, replace=True)
