"""The durable queue, on DBOS. DBOS is a singleton, so a process has one `Queue`."""

from collections.abc import Callable
from datetime import datetime

import msgspec
import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, error

from code_context.app.database import FORMAT_VERSION
from code_context.app.deliveries import Task, Work
from code_context.app.tenant import Tenant

_NAME = "code-context"
_TASKS = "tasks"
_REMOVALS = "removals"  # Apart, so that an uninstall never waits for an analysis.
_POLL_SECONDS = 0.2
_MAX_RECOVERIES = 5  # A job that kills every worker that takes it must stop somewhere.
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_BATCH = 500


class Abandoned(BaseException):
    """Ends a job and records nothing, so that it is recovered as if its worker had died. DBOS records an Exception."""


class Queue:
    def __init__(self, engine: sa.Engine, worker: str) -> None:
        # SQLite's waiting writers sleep and try again, in no order, so the unluckiest would wait for seconds.
        self.parallel_puts = 1 if engine.name == "sqlite" else 4
        serializer = DBOSPortableJSONSerializer()  # The default is pickle.
        DBOS(
            config={
                "name": _NAME,
                "system_database_url": engine.url.render_as_string(),
                "system_database_engine": engine,
                "serializer": serializer,
                "executor_id": worker,
                # The default is a hash of the source, which would strand waiting jobs at every upgrade.
                "application_version": str(FORMAT_VERSION),
                "use_listen_notify": False,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        self._client = DBOSClient(
            system_database_engine=engine, serializer=serializer, application_name=_NAME, retry_connection_errors=False
        )

    def start(self, perform: Callable[[Work], None], concurrency: int) -> None:
        @DBOS.workflow(name="work", max_recovery_attempts=_MAX_RECOVERIES)
        def work(stored: str) -> None:
            DBOS.run_step({"name": "perform"}, perform, msgspec.json.decode(stored, type=Work))

        DBOS.launch()
        # A partition is a repository. DBOS runs one job of each at a time, and draws the next partition by lot.
        DBOS.register_queue(
            _TASKS, worker_concurrency=concurrency, partition_concurrency=1, polling_interval_sec=_POLL_SECONDS
        )
        DBOS.register_queue(_REMOVALS, worker_concurrency=1)

    def stop(self) -> None:
        DBOS.destroy()

    def put(self, work: Work, delay_seconds: float = 0) -> bool:
        """Returns once the work is committed. False if it was stored before."""
        options: EnqueueOptions = {
            "workflow_name": "work",
            "workflow_id_reuse_policy": "reject",
            "queue_name": _REMOVALS,
            "workflow_id": f"removal/{work.delivery}",
        }
        if isinstance(work, Task):
            options["queue_name"], options["queue_partition_key"] = _TASKS, str(work.tenant.repository)
            options["workflow_id"] = f"{work.tenant}/{work.purpose}/{work.delivery}/{work.attempt}"
        if delay_seconds:
            options["delay_seconds"] = delay_seconds
        try:
            self._client.enqueue(options, msgspec.json.encode(work).decode())
        except error.DBOSWorkflowIDInUseError:
            return False
        return True

    def collapse(self, running: Task) -> int:
        """Cancel what waits with the same purpose, except the last. None can start while `running` holds the partition.

        The last stays because GitHub's API can lag behind its webhooks. A cancelled job still stops a redelivery.
        """
        waiting = self._client.list_workflows(
            workflow_id_prefix=f"{running.tenant}/{running.purpose}/",
            status="ENQUEUED",
            queues_only=True,
            load_input=False,
            load_output=False,
        )
        needless = [job.workflow_id for job in waiting[:-1][:_BATCH]]
        if needless:
            self._client.cancel_workflows(needless)
        return len(needless)

    def busy_workers(self) -> set[str]:
        running = self._client.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {job.executor_id for job in running if job.executor_id}

    def recover(self, dead_workers: set[str]) -> int:
        return len(DBOS.recover_workflows(sorted(dead_workers)))

    def forget(self, owner: Tenant | int) -> None:
        """Delete every job of a repository, or of an installation."""
        self._delete(prefix=f"{owner}/")

    def expire(self, before: datetime) -> None:
        self._delete(status=_FINISHED, before=before.isoformat())

    def _delete(self, prefix: str | None = None, status: list[str] | None = None, before: str | None = None) -> None:
        while jobs := self._client.list_workflows(
            workflow_id_prefix=prefix, status=status, end_time=before, limit=_BATCH, load_input=False, load_output=False
        ):
            self._client.delete_workflows([job.workflow_id for job in jobs])
