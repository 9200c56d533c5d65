"""What an area is, in a line. It is worked out for every area on every run, so it reads few edges."""

import math
import posixpath
import re
from collections import Counter
from itertools import islice

from msgspec import Struct

from code_context.bundles.uses import AreaUses, is_product
from code_context.index.areas.model import Area, folders_above
from code_context.index.graph import Graph
from code_context.index.index import Index
from code_context.index.model import Symbol
from code_context.index.paths import is_test

# The file in which a language's convention describes a whole folder.
_FOLDER_FILE = re.compile(r"(__init__|index|mod|lib|doc|package-info)\.\w+")
_LEADS = 2
_SAMPLED_USERS = 6


class Outline(Struct, frozen=True):
    area: Area
    purpose: str  # The maintainers' words for the whole area; empty if they wrote none.
    leads: list[Symbol]  # The main symbols of its most central files.
    folder: str  # The deepest that holds most of its sources, with its last slash.
    parts: list[str]  # The names of its files and folders there, most central first.
    sources: int
    tests: int
    builds_on: dict[str, float]  # By area id, how heavily this area's sources use that one's.


def outline(index: Index, uses: AreaUses) -> Outline:
    graph, area = index.graph, uses.area
    folder = _main_folder(graph, uses)
    inside = (path.removeprefix(folder) for path in (*uses.central, *uses.sources) if path.startswith(folder))
    parts = dict.fromkeys(re.split(r"[./]", path)[0] for path in inside if "/" in path or not is_folder_file(path))
    leads = (_main_symbol(graph, path) for path in uses.central)
    return Outline(
        area=area,
        purpose=area.description or _folder_doc(graph, uses, folder),
        leads=list(islice(filter(None, leads), _LEADS)),
        folder=folder,
        parts=[part for part in parts if part and not part.startswith("__")],
        sources=len(uses.sources),
        tests=len(set(uses.tests) - set(uses.sources)),
        builds_on=_builds_on(index, uses),
    )


def is_folder_file(path: str) -> bool:
    return bool(_FOLDER_FILE.fullmatch(posixpath.basename(path)))


def _main_folder(graph: Graph, uses: AreaUses) -> str:
    sizes: Counter[str] = Counter()
    for path in uses.sources:
        sizes[posixpath.dirname(path)] += graph.files[path].size
    holding = (f"{folder}/" for path in uses.central[:1] for folder in folders_above(path))
    shares = (
        (folder, sum(size for inner, size in sizes.items() if f"{inner}/".startswith(folder))) for folder in holding
    )
    return next((folder for folder, size in shares if size * 4 >= sizes.total() * 3), "")


def _builds_on(index: Index, uses: AreaUses) -> dict[str, float]:
    """Extending a type binds hardest, and naming one in an annotation least."""
    weights: dict[str, float] = {}
    for path in uses.sources:
        for other, link in index.graph.links(path).items():
            home = index.areas.homes.get(other)
            if home and home.id != uses.area.id and uses.counts(other):
                weights[home.id] = weights.get(home.id, 0) + link.calls + link.references / 4 + link.inherits * 10
    return weights


def _main_symbol(graph: Graph, path: str) -> Symbol | None:
    """A public definition, rich in logic, that the file's heaviest users name, or that names the file."""
    folder, name = posixpath.split(path)
    stem = _letters(posixpath.basename(folder) if is_folder_file(name) else name.partition(".")[0])
    logic: Counter[str] = Counter()
    for symbol in graph.symbols(path):
        logic[symbol.qualified.partition(".")[0]] += symbol.complexity
    links = graph.users(path)
    sample = sorted(links, key=lambda user: (not is_product(user), -links[user].calls - links[user].references, user))
    prefix = f"{path}#"
    named = Counter(
        outer
        for user in sample[:_SAMPLED_USERS]
        for outer in {
            e.target[len(prefix) :].partition(".")[0] for e in graph.edges_from(user) if e.target.startswith(prefix)
        }
    )

    def weight(symbol: Symbol) -> float:
        size = math.sqrt(1 + (symbol.end_line - symbol.line) / 20 + logic[symbol.qualified])
        fit = (3 if _letters(symbol.name) == stem else 1) * (1 if symbol.exported else 0.4)
        return size * fit * math.sqrt(1 + 2 * named[symbol.qualified])

    outermost = (s for s in graph.symbols(path) if "." not in s.qualified and not s.name.startswith("__"))
    return max(outermost, key=weight, default=None)


def _folder_doc(graph: Graph, uses: AreaUses, folder: str) -> str:
    """A folder's documentation speaks for the area only if most of the folder is the area's."""
    if len(uses.sources) == 1 and not is_test(uses.sources[0]):
        return graph.files[uses.sources[0]].doc
    own = (path for path in uses.sources if path.rpartition("/")[0] == folder[:-1] and is_folder_file(path))
    doc = next((graph.files[path].doc for path in own if graph.files[path].doc), "")
    beside = [path for path in graph.code_paths if path.startswith(folder)] if doc else []
    return doc if len(uses.members.intersection(beside)) * 2 > len(beside) else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
