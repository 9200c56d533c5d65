"""What package.json and tsconfig.json say about where modules are."""

import json
import re
from collections.abc import Iterator, Mapping

Json = Mapping[str, object]
_STRING_OR_NOISE = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r",(\s*[}\]])")


def parse(text: str) -> Json:
    """JSON with comments and trailing commas. A file that is not even that says nothing."""
    try:
        return table(json.loads(_TRAILING_COMMA.sub(r"\1", _STRING_OR_NOISE.sub(r"\1", text))))
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> Iterator[str]:
    """Every string within a value: all the conditions of an `exports` entry, all the targets of a `paths` entry."""
    pending = [value]
    for item in pending:
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | dict):
            pending += item.values() if isinstance(item, dict) else item


def mapped(patterns: Json, name: str) -> list[str]:
    """The targets of the exact key, or else of the `*` pattern with the longest prefix."""
    if name in patterns:
        return list(strings(patterns[name]))
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            middle = name[len(prefix) : len(name) - len(suffix)]
            return [target.replace("*", middle) for target in strings(patterns[pattern])]
    return []
