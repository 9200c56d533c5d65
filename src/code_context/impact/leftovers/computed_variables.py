"""Environment variables whose names the code puts together, as in `getenv(f"{provider}_CLIENT_ID")`."""

import re
from collections.abc import Collection, Iterator

from code_context.impact.change import Change
from code_context.impact.leftovers.search import SearchResult, words_in
from code_context.index.roles import is_test

_ENVIRONMENT = re.compile("env", re.IGNORECASE)
_QUOTED_WORD = re.compile(r"""["'`](\w+)["'`]""")
_LONGEST_NAME = 100


def built_from_parts(change: Change, names: Collection[str]) -> set[str]:
    """Those of which a read in the head's code has one end, while a string in that code has the other."""
    splits = {name: list(_splits(name)) for name in names if len(name) <= _LONGEST_NAME}
    ends = {end for each in splits.values() for end, _ in each}
    rests = {rest for each in splits.values() for _, rest in each}
    words = ends | rests | {rest.lower() for rest in rests}
    found = SearchResult(change, words, among=lambda file: bool(file.language) and not is_test(file.path))
    read = {word for line in found.lines(ends) if _ENVIRONMENT.search(line.text) for word in words_in(line.text)}
    if read.isdisjoint(ends):
        return set()
    quoted = {word.upper() for line in found.lines(words - ends) for word in _QUOTED_WORD.findall(line.text)}
    return {name for name, each in splits.items() if any(end in read and rest in quoted for end, rest in each)}


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Each end with its underscore, and the rest of the name."""
    for underscore in re.finditer(r"(?<=[^_])_(?=[^_])", name):
        start, end = name[: underscore.start()], name[underscore.end() :]
        yield f"_{end}", start
        yield f"{start}_", end
