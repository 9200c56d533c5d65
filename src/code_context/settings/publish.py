"""Where a run's results go."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from code_context.errors import UsageError
from code_context.settings.index import Positive

Key = Annotated[str, Meta(pattern=r"^[A-Za-z0-9._-]*$", max_length=50)]
REFRESH_BRANCH = "code-context/refresh"
# What `git check-ref-format --branch` refuses, and a ref's full name.
_NO_BRANCH = re.compile(r"[\0-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock(/|$)|^([-./]|refs/|HEAD$)|[./]$")


class PublishSettings(Struct, frozen=True, kw_only=True):
    publish: Literal["artifact", "commit", "pull_request", "none"] = "artifact"
    branch: str = ""
    comment: Literal["always", "findings", "never"] = "always"
    comment_key: Key = ""
    review: bool = False
    retention_days: Positive | None = None  # Unset: long for a baseline, short for the rest.
    baseline_workflow: str = ""

    def __post_init__(self) -> None:
        if _NO_BRANCH.search(self.branch):
            raise UsageError(
                f"The setting branch cannot be {self.branch!r}", "Give a branch's name, such as `context`."
            )

    @property
    def commits(self) -> bool:
        return self.publish in ("commit", "pull_request")

    @property
    def name(self) -> str:
        """What tells this job's comment, check run and artifacts from those of another job."""
        return f"code-context-{self.comment_key}" if self.comment_key else "code-context"
