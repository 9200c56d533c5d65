"""Progress on a terminal: a spinner for what runs now, and a line for each finished stage and each state of a team."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
from yaspin.core import Yaspin

from code_context.progress import Progress
from code_context.redaction import safe_line

_WORTH_A_LINE_SECONDS = 0.1
_BESIDE_THE_TEXT = 4  # The spinner, a space, the ellipsis and the cursor.
_USUAL_COLUMNS = 80


class LiveProgress(Progress):
    """The spinner turns only while a stage runs, so it never draws over a command's own output."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stages: list[str] = []
        self._states: dict[str, str] = {}
        self._spinner = Yaspin(stream=sys.stderr, ellipsis="…")

    @property
    def threads(self) -> int:
        return 1 if self._stages else 0

    @contextmanager
    def stage(self, title: str) -> Iterator[None]:
        title, start = safe_line(title), time.monotonic()
        with self._lock:
            self._stages.append(title)
            self._show()
            if len(self._stages) == 1:
                self._spinner.start()
        try:
            yield
        finally:
            with self._lock:
                self._stages.remove(title)
                self._show()
                if not self._stages:
                    self._spinner.stop()
        if (seconds := time.monotonic() - start) >= _WORTH_A_LINE_SECONDS:
            self._say(click.style("✓ ", "green"), title, click.style(f" {seconds:.1f} s", dim=True))

    def note(self, text: str) -> None:
        self._say(click.style(safe_line(text), dim=True))

    def warn(self, text: str) -> None:
        self._say(click.style("warning: ", "yellow"), safe_line(text))

    def team(self, team_id: str, state: str, detail: str = "") -> None:
        name, detail = safe_line(team_id), safe_line(detail)
        with self._lock:
            self._show(f"{name}: {detail or state}")
            if self._states.get(team_id) != state:
                self._states[team_id] = state
                self._say(click.style(f"  {name}  ", bold=True), click.style(state, "cyan"), f"  {detail}".rstrip())

    def _show(self, *activity: str) -> None:
        """A line that wraps cannot be drawn over. Yaspin measures only standard output, which may be a pipe."""
        text, room = " · ".join([*self._stages, *activity]), max(_columns() - _BESIDE_THE_TEXT, 0)
        self._spinner.text = text if len(text) <= room else f"{text[:room]}…"

    def _say(self, *parts: str) -> None:
        line = "".join(parts)
        self._spinner.write(click.unstyle(line) if os.environ.get("NO_COLOR") else line)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS
    except OSError:
        return _USUAL_COLUMNS
