"""Where a run's results go."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from code_context.settings.index import Positive

Key = Annotated[str, Meta(pattern=r"^[A-Za-z0-9._-]*$", max_length=50)]
REFRESH_BRANCH = "code-context/refresh"


class PublishSettings(Struct, frozen=True, kw_only=True):
    publish: Literal["artifact", "commit", "pull_request", "none"] = "artifact"
    branch: str = ""
    comment: Literal["always", "findings", "never"] = "always"
    comment_key: Key = ""
    review: bool = False
    retention_days: Positive | None = None  # Unset: long for a baseline, short for the rest.
    baseline_workflow: str = ""

    @property
    def commits(self) -> bool:
        return self.publish in ("commit", "pull_request")

    @property
    def name(self) -> str:
        """What tells this job's comment, check run and artifacts from those of another job."""
        return f"code-context-{self.comment_key}" if self.comment_key else "code-context"
