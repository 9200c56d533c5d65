"""What a scanner reports."""

from typing import Literal

from msgspec import Struct

Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("critical", "high", "medium", "low")
FindingKind = Literal["security", "lint"]


class Finding(Struct, frozen=True, gc=False):
    tool: str
    rule: str
    kind: FindingKind
    severity: Severity
    path: str
    line: int
    end_line: int
    message: str  # The scanner's text, on one line. It may quote the code, so redact it before it is shown.


class Scan(Struct, frozen=True):
    """One scanner's run. A kind of finding that no scan looked for is "not measured"."""

    tool: str
    kinds: tuple[FindingKind, ...]
    findings: tuple[Finding, ...]
    paths: frozenset[str] | None = None  # What it read, where that is known.
