"""What the models are shown of the index. Every turn resends it, so it holds only what they act on."""

import re

import msgspec

from code_context.index.index import Index
from code_context.index.summary import summarize

MOST_AREAS = 60
MOST_PLACES = 8
_NOT_FOR_READERS = re.compile(r"(?ms)^```mermaid$.*?^```\n+|^## Git context$.*")


def overview(index: Index) -> str:
    """One line of JSON: the part of the heuristic summary that bears on planning."""
    summary = summarize(index)
    history, health = summary.history, summary.health
    shape = {
        "name": summary.name,
        "description": summary.description,
        "volume": summary.volume,
        "languages": {language.name: language.files for language in summary.languages},
        "frameworks": summary.frameworks,
        "test_commands": [command.command for command in summary.test_commands],
        "areas": {area.id: area.files for area in sorted(summary.areas, key=lambda area: -area.files)[:MOST_AREAS]},
        "entry_points": [f"{place.name} {place.path}:{place.line}" for place in summary.entry_points[:MOST_PLACES]],
        "health": {"security": health.security, "lint": health.lint, "cycles": health.cycles},
        "hotspots": history if isinstance(history, str) else [spot.path for spot in history.hotspots[:MOST_PLACES]],
    }
    return msgspec.json.encode(shape).decode()


def for_readers(page: str) -> str:
    """A team has no use for the history, nor for a diagram of the calls that the page also lists with their lines."""
    return _NOT_FOR_READERS.sub("", page)
