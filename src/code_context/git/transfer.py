"""What every exchange with a server has in common: its limits, and which faults are worth another attempt."""

import time
from collections.abc import Iterator

TIMEOUT_SECONDS = 900
PASSING_FAULTS = ("returned error: 5", "returned error: 429", "HTTP 5", "HTTP 429", "early EOF", "Connection reset")
TRANSFER_CONFIG = (
    # Packs stay whole: unpacking thousands of loose objects is slower than reading them.
    ("fetch.unpackLimit", "1"),
    # Without `ps`, which the image lacks, GitPython's timeout cannot reach the helper that holds the connection.
    ("http.lowSpeedLimit", "1"),
    ("http.lowSpeedTime", str(TIMEOUT_SECONDS)),
)
_ATTEMPTS = 3


def attempts() -> Iterator[None]:
    """Each after a longer pause."""
    for attempt in range(_ATTEMPTS):
        time.sleep(attempt / 2)
        yield
