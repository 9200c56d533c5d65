"""What an area is, in a line: cheap enough to work out for every area on every run, since it reads no edges."""

import posixpath
import re
from collections import Counter

from msgspec import Struct

from code_context.bundles.uses import AreaUses
from code_context.index.areas.model import Area
from code_context.index.graph import Graph
from code_context.index.index import Index
from code_context.index.model import Symbol

# The file in which a language's convention describes a whole folder.
_FOLDER_FILE = re.compile(r"(__init__|index|mod|lib|doc|package-info)\.\w+")
_LEADS = 3


class Outline(Struct, frozen=True):
    area: Area
    purpose: str  # The maintainers' words for the whole area; empty if they wrote none.
    leads: list[Symbol]  # The main symbol of each of its central files.
    folders: list[str]  # Those that hold its sources, fullest first.
    sources: int
    tests: int
    builds_on: Counter[str]  # By area id, the links from this area's sources to that one's.


def outline(index: Index, area: Area, uses: AreaUses) -> Outline:
    graph, homes = index.graph, index.areas.homes
    folders = [folder for folder, _ in Counter(map(posixpath.dirname, uses.sources)).most_common()]
    used = (
        homes[other].id for path in uses.sources for other in graph.links(path) if other in homes and uses.counts(other)
    )
    return Outline(
        area=area,
        purpose=area.description or _folder_doc(graph, uses),
        leads=[lead for path in uses.central[:_LEADS] if (lead := main_symbol(graph, path))],
        folders=folders,
        sources=len(uses.sources),
        tests=len(set(uses.tests) - set(uses.sources)),
        builds_on=Counter(other for other in used if other != area.id),
    )


def main_symbol(graph: Graph, path: str) -> Symbol | None:
    """The definition that the file is named after, or else its largest public one."""
    folder, name = posixpath.split(path)
    stem = _letters(posixpath.basename(folder) if _FOLDER_FILE.fullmatch(name) else name.partition(".")[0])
    symbols = graph.symbols(path)
    members = Counter(symbol.qualified.partition(".")[0] for symbol in symbols)

    def size(symbol: Symbol) -> float:
        lines = 1 + symbol.end_line - symbol.line + 5 * members[symbol.qualified]
        return lines * (4 if _letters(symbol.name) == stem else 1) * (1 if symbol.exported else 0.2)

    return max((symbol for symbol in symbols if "." not in symbol.qualified), key=size, default=None)


def _folder_doc(graph: Graph, uses: AreaUses) -> str:
    """A folder's documentation speaks for the area only if most of the area lies in that folder."""
    for path in sorted(uses.sources, key=lambda path: path.count("/")):
        folder, _, name = path.rpartition("/")
        if graph.files[path].doc and (_FOLDER_FILE.fullmatch(name) or len(uses.sources) == 1):
            inside = sum(source.startswith(folder and f"{folder}/") for source in uses.sources)
            if inside * 3 >= len(uses.sources) * 2:
                return graph.files[path].doc
    return ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
