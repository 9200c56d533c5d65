"""What keeps a page's total down, however well it does on each dimension."""

import re
from collections.abc import Sequence

from msgspec import Struct

from code_context.bundles.explanation import Explanation
from code_context.bundles.uses import AreaUses, is_product
from code_context.claims.confirmation import is_claim
from code_context.claims.verification import Statement
from code_context.index.bridges.model import Route
from code_context.index.index import Index
from code_context.index.model import WORD, path_of
from code_context.languages import language_name
from code_context.redaction import hide_tokens
from code_context.text import series

TOP = 5.0
_OF_A_LIST = 2.0
_OF_FACTS = 3.0
_WITHOUT_ROUTES = 3.4
_WHEN_UNREAD = 3.0
_ENOUGH_TOLD = 4
_ENOUGH_ROUTES = 3
_WITHOUT_DEFINITIONS = ("CSS", "HTML", "SQL")  # A page about the code beside these misses nothing.
_MEASURE = re.compile(r"(?<!line )(?<!step )\b\d+ [a-z]")
_ADDRESS = re.compile(r"(?<![\w.])/[^\s`,;)]*")
_PLACEHOLDER = re.compile(r"\{[^}]*\}|<[^>]*>|[:*]\w+|\[[^\]]*\]")


class Ceiling(Struct, frozen=True):
    total: float = TOP
    advice: str = ""


def substance_ceiling(told: float, depth: float) -> float:
    """A list of names stays low, facts lift it a little, and only explanation lifts it past the pass mark."""
    return _OF_A_LIST + (_OF_FACTS - _OF_A_LIST) * told + (TOP - _OF_FACTS) * depth


def told_share(sound: Sequence[Statement], explained: Sequence[Explanation], index: Index, uses: AreaUses) -> float:
    """Of enough sentences that tell a reader something which a name and its place do not."""
    routes = {(route.file, route.line) for route in index.routes}
    facts = {tuple(each.names) for each in filter(is_claim, sound) if _states_a_fact(each, index, routes)}
    enough = min(_ENOUGH_TOLD, max(len(uses.ranked) // 3, 1))
    return min(1, (len(facts) + sum(1 if each.is_quoted else each.worth for each in explained)) / enough)


def _states_a_fact(statement: Statement, index: Index, routes: set[tuple[str, int]]) -> bool:
    """A declaration, a measure, a route, or a use with both its ends named."""
    if statement.names and any(span.kind == "text" and _MEASURE.search(span.text) for span in statement.sentence):
        return True
    named = {word for name in statement.names for word in WORD.findall(name)}
    for checked in statement.citations:
        cited = checked.citation
        if (cited.path, cited.first) in routes and any("/" in name for name in statement.names):
            return True
        if any(
            len(name) > len(each.name) and name in each.header for each in checked.pinned for name in statement.names
        ):
            return True
        user = index.graph.symbol_at(cited.path, cited.first)
        if user and user.name in named and any(symbol.name != user.name for symbol in checked.pinned):
            return True
    return False


def route_ceiling(sound: Sequence[Statement], index: Index, uses: AreaUses) -> Ceiling:
    """A route counts if the page gives its address, or cites the line that declares it."""
    routes = [route for route in index.routes if _home(route) in uses.members]
    if not routes:
        return Ceiling()
    said = " ".join(span.text for each in filter(is_claim, sound) for span in each.sentence if not span.citations)
    addresses = set(map(_plain, _ADDRESS.findall(said)))
    cited = {(checked.citation.path, checked.citation.first) for each in sound for checked in each.citations}
    everything = {_plain(route.path) for route in routes}
    covered = {_plain(route.path) for route in routes if (route.file, route.line) in cited}
    covered |= {address for address in everything if not addresses.isdisjoint(_abbreviations(address))}
    share = min(1, len(covered) / min(_ENOUGH_ROUTES, len(everything)))
    missed = [route for route in routes if _plain(route.path) not in covered][:_ENOUGH_ROUTES]
    examples = series([f"`{route.label}` at `{route.file}:{route.line}`" for route in missed])
    advice = hide_tokens(f"Name the area's routes, such as {examples}.")
    return Ceiling(_WITHOUT_ROUTES + (TOP - _WITHOUT_ROUTES) * share, advice)


def _home(route: Route) -> str:
    return path_of(route.handler) if route.handler else route.file


def _plain(address: str) -> str:
    """The same however its placeholders are written."""
    return "/" + _PLACEHOLDER.sub("*", address).strip("/.")


def _abbreviations(address: str) -> list[str]:
    """A page may leave out a prefix that the routes share."""
    return [address[slash.start() :] for slash in re.finditer(r"^/|/(?=\w)", address)]


def language_ceiling(index: Index, uses: AreaUses) -> Ceiling:
    """Where most of the code was not parsed, little that a page says was checked."""
    if not uses.area.files:  # The page cites no area.
        return Ceiling(_WHEN_UNREAD, "Cite this repository's code, so that the page can be measured against an area.")
    files = [index.graph.files[path] for path in uses.area.files]
    files = [file for file in files if is_product(file.path)] or files
    code = [file for file in files if language_name(file.path) not in (None, *_WITHOUT_DEFINITIONS)]
    unread = [file for file in code if not (file.language or file.says_generated)]
    if any(file.language for file in files) and 2 * sum(file.size for file in unread) <= sum(
        file.size for file in code
    ):
        return Ceiling()
    return Ceiling(_WHEN_UNREAD, f"Most of this area's code was not parsed, so no page scores above {_WHEN_UNREAD:g}.")
