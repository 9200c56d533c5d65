"""What an area is, in a line. It is worked out for every area on every run, so it reads few edges."""

import math
import posixpath
import re
from collections import Counter
from itertools import accumulate, islice

from msgspec import Struct

from code_context.bundles.area_parts import AreaParts
from code_context.bundles.file_kinds import LEADLESS, FileKind, file_kind, main_kind
from code_context.bundles.uses import AreaUses, in_inline_test, is_product, namespaces
from code_context.index.areas.members import code_files
from code_context.index.areas.model import Area
from code_context.index.graph import Graph
from code_context.index.index import Index
from code_context.index.model import Symbol, path_of
from code_context.index.roles import is_test
from code_context.paths import folder_of, folders_above
from code_context.text import word_count

# The file in which a language's convention describes a whole folder.
_FOLDER_FILE = re.compile(r"(__init__|index|mod|lib|main|doc|package-info)\.\w+")
_LEADS = 2
_FOLDERS_TRIED = 3
_TELLING_WORDS = 4
_SAMPLED_USERS = 6


class AreaOutline(Struct, frozen=True):
    area: Area
    purpose: str  # The maintainers' words for the whole area; empty if they wrote none.
    kind: FileKind  # Empty unless it is tests, migrations or the like.
    models: list[Symbol]
    routes: list[str]  # The path of each.
    serves: bool  # Its models and routes are a good part of it.
    leads: list[Symbol]  # The main symbols of its most central files.
    lead_doc: str  # The documentation of the first lead's file.
    folder: str  # The deepest that holds most of its sources, with its last slash.
    parts: list[str]  # Its files there, and its folders with their last slash, most central first.
    sources: int
    strays: int  # Sources outside `folder`.
    unparsed: int  # Programs beside the sources, tests aside.
    tests: int
    builds_on: dict[str, float]  # By area id, how heavily this area's sources use that one's.


def outline(index: Index, uses: AreaUses, area_parts: AreaParts) -> AreaOutline:
    graph, area = index.graph, uses.area
    folder = _main_folder(graph, uses)
    inside = (path.removeprefix(folder) for path in (*uses.central, *uses.sources) if path.startswith(folder))
    parts = list(dict.fromkeys("".join(path.partition("/")[:2]) for path in inside))
    kind = main_kind(uses.sources)
    in_folder = (path for path in uses.central if path.startswith(folder))
    own_code = (path for path in in_folder if kind not in LEADLESS and file_kind(path) in ("", kind))
    leads = list(islice(filter(None, (_main_symbol(graph, path) for path in own_code)), _LEADS))
    return AreaOutline(
        area=area,
        purpose=area.description or _folder_doc(graph, uses, folder) or _package_description(index, uses, folder),
        kind=kind,
        models=area_parts.models(area),
        routes=[route.path for route in area_parts.routes(area)],
        serves=_serves(graph, uses, area_parts),
        leads=leads,
        lead_doc=area_parts.doc(leads[0].path) if leads else "",
        folder=folder,
        parts=[part for part in parts if not is_folder_file(part) and not part.startswith("__")] or parts,
        sources=len(uses.sources),
        strays=sum(not path.startswith(folder) for path in uses.sources),
        unparsed=sum(not is_test(path) for path in code_files(graph, uses.members.difference(uses.sources))),
        tests=len(set(area_parts.tests(area)) - set(uses.sources)),
        builds_on=_builds_on(index, uses),
    )


def is_folder_file(path: str) -> bool:
    return bool(_FOLDER_FILE.fullmatch(posixpath.basename(path)))


def _serves(graph: Graph, uses: AreaUses, parts: AreaParts) -> bool:
    serving = {model.path for model in parts.models(uses.area)}
    serving.update(path_of(route.handler) or route.file for route in parts.routes(uses.area) if route.target)
    return sum(graph.files[path].size for path in serving) * 6 > sum(graph.files[path].size for path in uses.sources)


def _main_folder(graph: Graph, uses: AreaUses) -> str:
    """A folder is passed over for the one above it if that holds the file that heads the package."""
    own = [path for path in uses.sources if file_kind(path) != "copied"] or uses.sources
    sizes = {path: graph.files[path].size for path in own}
    headed = {folder_of(path) for path in sizes if is_folder_file(path)}
    candidates = {folder for path in uses.central[:_FOLDERS_TRIED] for folder in folders_above(path)}
    for folder in sorted(candidates, key=lambda folder: (-folder.count("/"), folder)):
        held = [size for path, size in sizes.items() if path.startswith(f"{folder}/")]
        holds_most = sum(held) * 4 >= sum(sizes.values()) * 3 and len(held) * 2 >= len(sizes)
        if holds_most and folder_of(folder) not in headed:
            return f"{folder}/"
    return ""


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
    wrappers = namespaces(graph.symbols(path))
    symbols = [symbol for symbol in graph.symbols(path) if symbol.qualified not in wrappers]
    logic: Counter[str] = Counter()
    for symbol in symbols:
        logic[_outermost(symbol.qualified, wrappers)] += symbol.complexity
    named = _users_by_definition(graph, path, wrappers)

    def weight(symbol: Symbol) -> float:
        size = math.sqrt(1 + (symbol.end_line - symbol.line) / 20 + logic.get(symbol.qualified, symbol.complexity))
        fit = 3.0 if _letters(symbol.name) == stem else 1.0
        if not symbol.exported:
            fit *= 0.4
        return size * fit * math.sqrt(1 + 2 * named[symbol.qualified])

    # A method stands for itself where its type is declared in another file, as Go and C++ allow.
    declared = {symbol.qualified for symbol in symbols}
    outermost = (symbol for symbol in symbols if symbol.qualified.rpartition(".")[0] not in declared)
    public = (symbol for symbol in outermost if not symbol.name.startswith("__") and not in_inline_test(symbol.id))
    return max(public, key=weight, default=None)


def _outermost(qualified: str, wrappers: set[str]) -> str:
    """The definition that holds this one, the file's namespaces aside."""
    enclosing = accumulate(qualified.split("."), "{}.{}".format)
    return next((name for name in enclosing if name not in wrappers), qualified)


def _users_by_definition(graph: Graph, path: str, wrappers: set[str]) -> Counter[str]:
    """How many of the file's heaviest users name each of its top-level definitions."""
    links = graph.users(path)
    sample = sorted(links, key=lambda user: (not is_product(user), -links[user].calls - links[user].references, user))
    prefix = f"{path}#"
    users: Counter[str] = Counter()
    for user in sample[:_SAMPLED_USERS]:
        targets = (target for target in graph.targets(user) if target.startswith(prefix))
        users.update({_outermost(target.removeprefix(prefix), wrappers) for target in targets})
    return users


def _folder_doc(graph: Graph, uses: AreaUses, folder: str) -> str:
    if len(uses.members.difference(uses.tests)) == 1 and not file_kind(uses.sources[0]):
        return graph.files[uses.sources[0]].doc
    own = (path for path in uses.sources if folder_of(path) == folder[:-1] and is_folder_file(path))
    doc = next((graph.files[path].doc for path in own if graph.files[path].doc), "")
    return doc if doc and _makes_up(graph, uses, folder) else ""


def _package_description(index: Index, uses: AreaUses, folder: str) -> str:
    """In a monorepo, from the manifest of the package that the area makes up."""
    for manifest in reversed(index.project.manifests):
        home = f"{folder_of(manifest.path)}/"
        if manifest.description and folder.startswith(home):
            is_own = manifest.description != index.project.description
            is_telling = word_count(manifest.description) >= _TELLING_WORDS
            if is_own and is_telling and _makes_up(index.graph, uses, home):
                return manifest.description
            return ""
    return ""


def _makes_up(graph: Graph, uses: AreaUses, folder: str) -> bool:
    """What is said of a folder speaks for the area only if most of the folder is the area's."""
    beside = [path for path in graph.code_paths if path.startswith(folder)]
    return len(uses.members.intersection(beside)) * 2 > len(beside)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
