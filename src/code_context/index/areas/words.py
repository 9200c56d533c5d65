"""The words in paths and identifiers."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")


def words(name: str) -> list[str]:
    """`HTTPServer_v2` gives HTTP, Server and v2."""
    return _WORD.findall(name)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def stem_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def shared_depth(first: str, second: str) -> int:
    """How many leading segments two paths have in common."""
    pairs = list(zip(first.split("/"), second.split("/"), strict=False))
    return next((depth for depth, (one, other) in enumerate(pairs) if one != other), len(pairs))
