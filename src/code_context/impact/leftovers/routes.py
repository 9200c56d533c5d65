"""Addresses that led to a route which the change removes or moves."""

import re
from collections import defaultdict
from collections.abc import Iterator

from code_context.frameworks.facts import declarations, mentions
from code_context.frameworks.spelling import is_compound
from code_context.frameworks.urls import PARAMETER, RouteMatch, RouteTable, addresses_in, shape_of
from code_context.impact.change import Change
from code_context.impact.leftovers.model import FoundLine
from code_context.impact.leftovers.search import Line, SearchResult, rarest_words, words_in
from code_context.impact.leftovers.sides import DeclaredSides, GoneName
from code_context.index.bridges.model import Route
from code_context.index.roles import is_document, is_test

_HOST = re.compile(r"(?:\w+:)?//([^/]*)")
_HANDED_PATH = re.compile(r"""(?:\{\{|<%)[^{}<>"'\n]{0,100}["'](/[^"'\s]{1,200})["']""")
_API_PREFIX = re.compile(r"^(?:/api|/v\d+)+(?=/)")
_MOST_SEGMENTS = 12
_OWN_HOST = re.compile(r"localhost|127\.0\.0\.1|testserver|example\.|\{\}")
# Its addresses are those of the manual's own pages.
_SITE_OF_DOCUMENTS = re.compile(r"(^|/)(\.vitepress/|\.vuepress/|docusaurus\.config\.|sidebars\.|mkdocs\.ya?ml$)")
_NAMES_A_FILE = re.compile(r"\b(?:import|from|require\w*|include|extends|render\w*|view)\b")


class GoneRoutes:
    def __init__(self, change: Change, declared: DeclaredSides) -> None:
        self._change = change
        # The index knows whole paths. A file's own text gives the end of one, which is all that many clients write.
        self._written = {each.name: each for each in declared.gone("route") if _is_plausible(each.name)}
        self._gone = _gone_whole_routes(change, declared) | self._written
        self.words = set(rarest_words(map(_fixed_text, self._gone)).values())

    def findings(self, found: SearchResult) -> Iterator[FoundLine]:
        paths = found.files(self.words)
        if not paths:
            return
        declared = {path: declarations(path, found.texts[path], ["route"]) for path in paths if not is_test(path)}
        declaring = {(path, fact.line) for path, facts in declared.items() for fact in facts}
        declaring |= {(route.file, route.line) for route in self._change.head.routes}
        gone_table = RouteTable(self._gone)
        served = [fact.name for facts in declared.values() for fact in facts]
        served += [path for route in self._change.head.routes for path in _spellings(route.path)]
        kept_table = RouteTable(filter(_is_plausible, served))
        lines = [line for line in found.lines(self.words) if (line.path, line.number) not in declaring]
        named = []
        for line in lines:
            # A template may hand an address to a function, inside what is otherwise a computed part.
            for address in addresses_in(" ".join([line.text, *_HANDED_PATH.findall(line.text)])):
                segments = _segments(address)
                gone, kept = gone_table.match(segments), kept_table.match(segments)
                is_served = gone and kept and kept.literals >= gone.literals
                if gone and not is_served and _is_meant(line, address, gone):
                    named.append((line, gone.route))
        kept_routes = self._declared_another_way(found, {route for _, route in named} & self._written.keys())
        for line, route in named:
            is_product = not is_test(line.path) and not is_document(line.path)
            if is_product and found.is_new(line, _fixed_text(route)):
                kept_routes.add(route)  # The author goes on using it.
        templates = {
            (path, fact.line)
            for path in {line.path for line, _ in named}
            for fact in mentions(path, found.texts[path], ["template"])
        }
        for line, route in named:
            is_template_name = (line.path, line.number) in templates
            if route not in kept_routes and not is_template_name and not found.is_new(line, _fixed_text(route)):
                yield FoundLine(line, route, "route", _reason(self._gone[route]))

    def _declared_another_way(self, found: SearchResult, routes: set[str]) -> set[str]:
        """A route lives on if the change writes each of its segments anew: as a group's prefix, or as a resource."""
        if not routes:
            return set()
        written: set[str] = set()
        files = (path for path, file in self._change.whole.files.items() if file.added and not is_test(path))
        homes = {self._change.new_path(self._gone[route].path) for route in routes}
        for path, text in self._change.head.graph.texts(files).items():
            facts = declarations(path, text, ["route"])
            if path not in homes and not facts:
                continue
            lines, added = text.split("\n"), self._change.whole.files[path].added_lines()
            declaring = {fact.line for fact in facts}
            written.update(fact.name for fact in facts if fact.line in added)
            for number in added - declaring:
                written.update(f"/{word}" for word in re.findall(r"""["':/]([\w-]+)""", lines[number - 1]))
        shapes = {shape_of(route) for route in written}
        return {route for route in routes if _is_made_of(shape_of(route), shapes)}


def _gone_whole_routes(change: Change, declared: DeclaredSides) -> dict[str, GoneName]:
    if not declared.gone_or_edited_routes:
        return {}
    kept = {shape_of(path) for route in change.head.routes for path in _spellings(route.path)}
    earlier = {route.path for route in change.base.routes}
    moved: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
    for route in change.head.routes:
        if route.handler and route.path not in earlier:
            moved[_role(route)].add(route.path)
    new_paths = {role: paths.pop() for role, paths in moved.items() if len(paths) == 1}
    return {
        path: GoneName(route.path, route.file, new_paths.get(_role(route), ""))
        for route in declared.gone_or_edited_routes
        for path in _spellings(route.path)
        if shape_of(path) not in kept and _is_plausible(path)
    }


def _role(route: Route) -> tuple[str, int]:
    """One class may serve both a list and its members, which differ by a parameter."""
    return route.handler, shape_of(route.path).count(PARAMETER)


def _spellings(path: str) -> list[str]:
    """A client often keeps `/api/v1` in its base address."""
    rest = _API_PREFIX.sub("", path)
    return [path, rest] if "/" in _fixed_text(rest) else [path]


def _is_plausible(route: str) -> bool:
    """Matching costs more than linear time in a route's length."""
    return route.count("/") <= _MOST_SEGMENTS


def _is_made_of(shape: tuple[str, ...], pieces: set[tuple[str, ...]]) -> bool:
    if not shape:
        return True
    if shape[0] == PARAMETER and _is_made_of(shape[1:], pieces):
        return True
    ends = (end for end in range(len(shape), 0, -1) if shape[:end] in pieces)
    return _is_made_of(shape[end:], pieces) if (end := next(ends, 0)) else False


def _fixed_text(route: str) -> str:
    return "/".join(segment for segment in shape_of(route) if segment != PARAMETER)


def _segments(address: str) -> list[str]:
    path = _HOST.sub("", address, count=1) if _HOST.match(address) else address.removeprefix(PARAMETER)
    return [PARAMETER if PARAMETER in segment else segment for segment in path.split("/") if segment]


def _is_meant(line: Line, address: str, match: RouteMatch) -> bool:
    """Whether the text is an address of ours, and enough of it matches."""
    is_particular = match.literals > 1 or is_compound(" ".join(words_in(_fixed_text(match.route))))
    if _SITE_OF_DOCUMENTS.search(line.path):
        return False
    if host := _HOST.match(address):
        is_ours = _OWN_HOST.search(host[1]) is not None
        return is_ours and (is_particular or match.is_whole)
    if address.startswith(("/", PARAMETER)):
        return is_particular or match.is_whole
    is_path_of_a_file = address.startswith((".", "@", "~")) or _NAMES_A_FILE.search(line.text)
    return match.literals > 1 and not is_path_of_a_file


def _reason(gone: GoneName) -> str:
    fate = f"is now `{gone.new_name}`" if gone.new_name else "is gone"
    return f"the route `{gone.name}` {fate}"
