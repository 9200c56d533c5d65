"""What a file declares and mentions, by the rules of every framework in the catalog."""

import pkgutil
import re
from collections.abc import Collection
from functools import cache
from importlib import import_module

from code_context.frameworks import catalog
from code_context.frameworks.rules import ByPath, Fact, FileText, KindName, Rule

Kinds = Collection[KindName] | None  # None for all.


def declarations(path: str, text: str, kinds: Kinds = None) -> list[Fact]:
    """By line. With no text, what the path alone declares."""
    return _facts("DECLARES", FileText(path, text), kinds)


def mentions(path: str, text: str, kinds: Kinds = None) -> list[Fact]:
    """By line."""
    return _facts("MENTIONS", FileText(path, text), kinds)


def declared_by_paths(paths: Collection[str], kind: KindName) -> dict[str, list[str]]:
    """The files that declare each name by where they lie. No text is needed, so it is cheap over a whole repository."""
    found: dict[str, list[str]] = {}
    for rule in _rules("DECLARES"):
        if isinstance(rule, ByPath) and rule.kind == kind:
            for path in filter(re.compile(rule.files).search, paths):
                for fact in rule.facts(FileText(path, "")):
                    found.setdefault(fact.name, []).append(path)
    return {name: list(dict.fromkeys(files)) for name, files in found.items()}  # Two rules may give a file one name.


def declaring_files(paths: Collection[str], kind: KindName) -> list[str]:
    """The files whose text may declare a name of this kind."""
    patterns = {rule.files for rule in _rules("DECLARES") if rule.kind == kind and not isinstance(rule, ByPath)}
    return sorted({path for pattern in patterns for path in filter(re.compile(pattern).search, paths)})


def load_catalog() -> None:
    """For a caller with time to spare. Otherwise it is loaded on first use."""
    _rules("MENTIONS")


def _facts(side: str, source: FileText, kinds: Kinds) -> list[Fact]:
    found: dict[Fact, None] = {}  # Two frameworks may read one line alike.
    for rule, files in _rules_of_kinds(side, None if kinds is None else frozenset(kinds)):
        if files.search(source.path):
            found.update(dict.fromkeys(rule.facts(source)))
    return sorted(found, key=lambda fact: fact.line)


@cache
def _rules_of_kinds(side: str, kinds: frozenset[KindName] | None) -> list[tuple[Rule, re.Pattern[str]]]:
    """Each with the pattern for its files."""
    return [(rule, re.compile(rule.files)) for rule in _rules(side) if kinds is None or rule.kind in kinds]


@cache
def _rules(side: str) -> tuple[Rule, ...]:
    names = sorted(module.name for module in pkgutil.iter_modules(catalog.__path__))
    return tuple(rule for name in names for rule in getattr(import_module(f"{catalog.__name__}.{name}"), side))
