"""The reply to a command whose run ends before it starts, because of the workflow's inputs or its checkout."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from code_context.action.environment import ActionSettings, Environment
from code_context.action.log import RunnerLog
from code_context.errors import CodeContextError, UsageError
from code_context.events.jobs import CommandJob, Job
from code_context.events.replies import refuse
from code_context.events.resolve import may_write
from code_context.settings.publish import PublishSettings


@contextmanager
def setup_failure_answered(job: Job, environment: Environment, log: RunnerLog) -> Iterator[None]:
    try:
        yield
    except CodeContextError as error:
        if isinstance(job, CommandJob):
            with suppress(CodeContextError):  # The first error is the one to report.
                _answer(job, error, environment, log)
        raise


def _answer(job: CommandJob, error: CodeContextError, environment: Environment, log: RunnerLog) -> None:
    github = environment.github(environment.load(ActionSettings, only=("github_token", "app_id", "app_private_key")))
    if not may_write(github, job.author):
        return
    why = str(error)
    if isinstance(error, UsageError):
        # It quotes the value, which may come from a secret. The runner masks those in the log alone.
        why = "One of the workflow's inputs or settings is wrong. The log of its run says which."
    refuse(job, why, github, environment.load(PublishSettings, only=("comment_key",)), log)
