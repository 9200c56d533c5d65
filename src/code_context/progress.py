"""What a run tells the person who waits for it. Each entry point subclasses `Progress` to show it."""

from collections.abc import Iterator
from contextlib import contextmanager


class Progress:
    """Shows nothing. Every text may come from a repository or a model, so a subclass must keep it inert."""

    @property
    def threads(self) -> int:
        """How many it runs now. They only draw."""
        return 0

    @contextmanager
    def stage(self, title: str) -> Iterator[None]:
        yield

    def note(self, text: str) -> None:
        """Something worth knowing that needs no action."""

    def warn(self, text: str) -> None:
        """Something that makes the result less complete, with its remedy."""

    def team(self, team_id: str, state: str, detail: str = "") -> None:
        """The latest state of an agent team. May be called from any thread."""

    def spent(self, tokens: int) -> None:
        """The run's tokens so far, with calls in flight at their worst case."""
