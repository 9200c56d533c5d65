"""Replies to a command. Whoever gave it does not see the log, so one that cannot be followed is told why."""

from collections.abc import Iterator
from contextlib import contextmanager

from code_context.errors import CodeContextError
from code_context.events.host import Host
from code_context.events.jobs import CommandJob
from code_context.github.client import GitHub
from code_context.github.model import Comment
from code_context.progress import Progress
from code_context.publish.comment import keep_comment
from code_context.redaction import redact
from code_context.report import markdown
from code_context.settings.publish import PublishSettings


def reply_to(asked: CommandJob, text: str, github: GitHub, settings: PublishSettings) -> Comment | None:
    """A later attempt at the same command edits this reply."""
    return keep_comment(github, asked.number, f"{settings.name} answer {asked.comment_id}", text)


def refuse(asked: CommandJob, why: str, github: GitHub, settings: PublishSettings, progress: Progress) -> None:
    try:
        reply_to(asked, markdown.text(redact(why)), github, settings)
    except CodeContextError as error:
        progress.warn(f"The answer was not published. {error}")


@contextmanager
def failure_answered(asked: CommandJob, host: Host) -> Iterator[None]:
    def tell(why: str) -> None:
        refuse(asked, why, host.github, host.publishing, host.workspace.progress)

    try:
        yield
    except CodeContextError as error:
        tell(str(error))
        raise
    except Exception as error:
        tell(f"The run crashed ({type(error).__name__}). Its log has the details.")
        raise
