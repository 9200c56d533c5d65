"""The keys of a file of settings or translations, joined by dots: `mail.from.address`.

Only keys that hold a plain value are given. A file that does not parse declares nothing.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from code_context.frameworks.rules import FileText
from code_context.languages import extension

_MAX_DEPTH = 30
_PROPERTY = r"^[ \t]*(?P<name>[\w.\[\]-]+)[ \t]*[=:]"
_PHP_TOKEN = re.compile(
    r"""(?P<string>'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)(?P<arrow>\s*=>)?"""
    r"""|//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\Z)|[\[\](),]""",
    re.DOTALL,
)

Key = tuple[str, int]  # With its line.


def nested_keys(source: FileText) -> list[Key]:
    if extension(source.path) == "properties":
        return [(match["name"], line) for match, line in source.matches(_PROPERTY)]
    if extension(source.path) == "php":
        return list(_php_keys(source))
    keys = (each for each in yaml_values(source) or () if each.keys and not each.is_below_a_list)
    return list(dict.fromkeys((".".join(each.keys), each.line) for each in keys))


class YamlValue(NamedTuple):
    keys: tuple[str, ...]
    text: str  # Empty for a whole list, which is given after its items.
    line: int  # Of the last key.
    is_below_a_list: bool


def yaml_values(source: FileText) -> list[YamlValue] | None:
    """None if the file does not parse."""
    import yaml  # Slow to import, and most changes touch no such file.

    with suppress(yaml.YAMLError):
        return list(_yaml_values(source))
    return None


class _Level(Struct):
    """A collection that is being read."""

    is_mapping: bool
    key: Key | None = None  # The key whose value comes next.


def _joined(levels: list[_Level]) -> str:
    return ".".join(level.key[0] for level in levels if level.key)


def _yaml_values(source: FileText) -> Iterator[YamlValue]:
    """JSON is YAML too. Events are read one by one, so no alias is expanded and nothing recurses."""
    import yaml

    levels: list[_Level] = []
    for event in yaml.parse(source.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            levels.append(_Level(is_mapping=isinstance(event, yaml.MappingStartEvent)))
            if len(levels) > _MAX_DEPTH:
                return
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = levels.pop()
            if not ended.is_mapping:
                yield from _leaf(levels)
            if levels:
                levels[-1].key = None
        elif isinstance(event, yaml.NodeEvent) and levels:
            if levels[-1].is_mapping and levels[-1].key is None:
                levels[-1].key = getattr(event, "value", ""), event.start_mark.line + 1
            else:
                yield from _leaf(levels, getattr(event, "value", ""))
                levels[-1].key = None


def _leaf(levels: list[_Level], text: str = "") -> Iterator[YamlValue]:
    if keys := [level.key for level in levels if level.key]:
        is_below_a_list = not all(level.is_mapping for level in levels)
        yield YamlValue(tuple(name for name, _ in keys), text, keys[-1][1], is_below_a_list)


def _php_keys(source: FileText) -> Iterator[Key]:
    """Of `return ['a' => ['b' => 1]]`. A key that holds an array is given too: Laravel hands out whole arrays."""
    levels: list[_Level] = []
    for token in _PHP_TOKEN.finditer(source.text):
        if token[0] in ("[", "("):
            levels.append(_Level(is_mapping=True))
        elif not levels:
            continue
        elif token[0] in ("]", ")"):
            levels.pop()
        elif token[0] == ",":
            levels[-1].key = None
        elif token["arrow"] and len(levels) <= _MAX_DEPTH:
            levels[-1].key = token["string"][1:-1], source.line_at(token.start())
            yield _joined(levels), levels[-1].key[1]
