"""The commit that last changed each run of lines."""

import re
from collections import defaultdict

from msgspec import Struct

from code_context.git.readonly import ReadOnlyGit

_RUN = re.compile(r"([0-9a-f]{40,64}) \d+ (\d+) (\d+)")


class Blamed(Struct, frozen=True):
    lines: range
    commit: str
    author: str
    time: int
    subject: str


def blame(git: ReadOnlyGit, commit: str, path: str, first: int, last: int) -> list[Blamed]:
    """In line order. If git ran out of time, the oldest lines are missing."""
    runs: list[tuple[range, str]] = []
    details: dict[str, dict[str, str]] = defaultdict(dict)
    for line in git.run("blame", "--incremental", f"-L{first},{last}", commit, "--", path).text.split("\n"):
        if match := _RUN.fullmatch(line):
            runs.append((range(int(match[2]), int(match[2]) + int(match[3])), match[1]))
        elif runs:
            key, _, value = line.partition(" ")
            details[runs[-1][1]][key] = value
    return [
        Blamed(lines, origin, known["author"], int(known["author-time"]), known["summary"])
        for lines, origin in sorted(runs, key=lambda run: run[0].start)
        if "summary" in (known := details[origin])
    ]
