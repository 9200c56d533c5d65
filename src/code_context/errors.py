"""Failures that a user can act on. Entry points show them as one line, with no traceback."""


class CodeContextError(Exception):
    exit_status = 1

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        stop = "" if self.cause.endswith((".", "?")) else "."
        return f"{self.cause}{stop} {self.remedy}"


class UsageError(CodeContextError):
    """A wrong argument or setting."""

    exit_status = 2


class GateTripped(CodeContextError):
    """The run finished, and a gate that the user set failed."""

    exit_status = 3
