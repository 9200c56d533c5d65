"""Files that are of a kind rather than about a subject. None of them stands for an area, or for the project."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from code_context.index.roles import is_aside, is_fixture, is_migration, is_test, is_test_case

FileKind = Literal[
    "",
    "test",
    "test support",
    "migration",
    "copied",
    "translation",
    "template",
    "example",
    "benchmark",
    "docs",
    "tool",
    "mixed",
]
LEADLESS = ("migration", "copied", "translation", "template")  # No one file of these is the place to start.
_NEARLY_ALL = 0.8
_COPIED = re.compile(r"/((?<=^/)_?vendor|third[-_]?party|(static|public|assets|wwwroot)/(.*/)?(vendor|libs?))/")
_TRANSLATION = re.compile(r"/(langs?|locales?|i18n|translations)/(.*[/.])?[a-z]{2}([-_][A-Za-z]{2,8})?[/.]")
_TEMPLATE = re.compile(r"\.(blade\.php|erb|haml|slim|twig|cshtml|jbuilder)$")
_ASIDES: dict[FileKind, re.Pattern[str]] = {
    "example": re.compile(r"(^|/)(_?examples?|demos?|samples?|playground)/", re.IGNORECASE),
    "benchmark": re.compile(r"bench|(^|/)perf[_-]", re.IGNORECASE),
    "docs": re.compile(r"(^|/)(docs?|docs_src|website|documentation)/", re.IGNORECASE),
}


@lru_cache(maxsize=1 << 17)
def file_kind(path: str) -> FileKind:
    """Empty for the product's own code."""
    if is_aside(path):
        otherwise: FileKind = "test support" if is_test(path) and is_fixture(path) else "tool"
        return next((kind for kind, pattern in _ASIDES.items() if pattern.search(path)), otherwise)
    if is_test(path):
        return "test" if is_test_case(path) else "test support"
    if is_migration(path):
        return "migration"
    if _COPIED.search(f"/{path}"):
        return "copied"
    if is_translation(path):
        return "translation"
    return "template" if _TEMPLATE.search(path) else ""


def is_translation(path: str) -> bool:
    return bool(_TRANSLATION.search(f"/{path}"))


def main_kind(paths: Collection[str]) -> FileKind:
    """The kind of nearly all of them."""
    kinds = Counter(map(file_kind, paths))
    if not kinds or kinds[""] > (1 - _NEARLY_ALL) * len(paths):
        return ""
    commonest, files = kinds.most_common(1)[0]
    if files >= _NEARLY_ALL * len(paths):
        return commonest
    return "test" if kinds["test"] + kinds["test support"] >= _NEARLY_ALL * len(paths) else "mixed"
