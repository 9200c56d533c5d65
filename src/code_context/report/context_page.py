"""CONTEXT.md: the short entry page. It gives up detail, never an area, to stay within its size."""

import math
import posixpath
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from code_context.bundles.model import bundle_path
from code_context.bundles.outline import Outline
from code_context.bundles.uses import is_product
from code_context.index.areas.model import Area, Parent
from code_context.index.index import Index
from code_context.index.paths import is_test
from code_context.languages import language_name
from code_context.report import mermaid
from code_context.report.markdown import blocks, bullets, code, count, link, series
from code_context.report.phrases import area_name, cite, cite_symbol, contents, first_sentence, place, quote

MAX_CHARACTERS = 7_000  # About 2,000 tokens: paths take more of them than prose does.
_ENTRY_KINDS = {"main": "Program", "command": "Command", "route": "Route", "api": "Public API"}
_ENTRY_POINTS = 6
_ARROWS = 16
_COLLECTION_PARTS = 8
_LABELS = (
    "*Index-only: written from the code graph, with no model. Read the bundle of an area before you change it.*",
    "*A model wrote the opening; the rest is from the code graph. Read the bundle of an area before you change it.*",
)


class _Detail(Struct, frozen=True):
    quoted: int  # Characters of an area's description.
    parts: int
    leads: int
    children: int | None  # Named on their parent's line; None gives each a line of its own.


_DETAILS = (
    _Detail(160, 10, 2, None),
    _Detail(110, 6, 1, None),
    _Detail(0, 5, 1, None),
    _Detail(0, 4, 0, None),
    _Detail(100, 6, 1, 30),
    _Detail(0, 4, 0, 30),
    _Detail(0, 4, 0, 5),
    _Detail(0, 0, 0, 1),
)


def context_page(index: Index, outlines: Sequence[Outline], linked: Container[str], narrative: str = "") -> str:
    """`linked` holds the ids of the areas that have a bundle. `narrative` is Markdown that is already safe."""
    groups = _groups(index, outlines)
    opening = blocks(f"# {quote(index.project.name) or 'Code context'}", _LABELS[bool(narrative)], narrative)
    closing = blocks(_section("Entry points", _entry_points(index)), _section("Tests", _test_commands(index)))
    area_map = _section("Area map", _area_map(index, groups))
    page = ""
    for detail in _DETAILS:
        areas = bullets(_entry(head, members, linked, detail) for head, members in groups)
        page = blocks(opening, description(index), _section("Areas", areas), area_map, closing) + "\n"
        if len(page) <= MAX_CHARACTERS:
            break
    return page


def description(index: Index) -> str:
    """What the manifests say that the project is, and its size."""
    sources = [path for path in index.graph.code_paths if not is_test(path)]
    if not sources:
        return " ".join(filter(None, [first_sentence(index.project.description), "No source file was parsed."]))
    languages = Counter(filter(None, map(language_name, sources))).most_common(3)
    main = series([name for name, files in languages if files * 10 >= languages[0][1]])
    frameworks = f", using {series([quote(name) for name in index.project.frameworks], 4)}" * bool(
        index.project.frameworks
    )
    size = f"{main} in {count(len(index.areas.areas), 'area')}{frameworks}."
    return f"{first_sentence(index.project.description, 300)} {size}".strip()


def _section(title: str, body: str) -> str:
    return f"## {title}\n\n{body}" if body else ""


def _groups(index: Index, outlines: Sequence[Outline]) -> list[tuple[Parent | Area, list[Outline]]]:
    """The product before its examples and tools, and within each, what most is built on or holds most code."""

    def weight(outline: Outline) -> float:
        used = sum(other.builds_on.get(outline.area.id, 0) for other in outlines)
        return math.sqrt((1 + used) * _product_lines(index, outline.area))

    weights = {outline.area.id: weight(outline) for outline in outlines}
    ranked = sorted(outlines, key=lambda outline: -weights[outline.area.id])
    groups = [(head, [o for o in ranked if head.id in (o.area.id, o.area.parent)]) for head in index.areas.top_level()]
    groups.sort(key=lambda group: -sum(weights[outline.area.id] for outline in group[1]))
    return [group for group in groups if group[1]]


def _product_lines(index: Index, area: Area) -> int:
    return sum(index.graph.files[path].lines for path in area.files if is_product(path))


def _entry(head: Parent | Area, members: list[Outline], linked: Container[str], detail: _Detail) -> str:
    def named(area: Area) -> str:
        return link(quote(area.name), bundle_path(area.id)) if area.id in linked else quote(area.name)

    if isinstance(head, Area):
        return f"**{named(head)}**: {_purpose(members[0], detail)}"
    if detail.children is None:
        return "\n  - ".join([area_name(head.name), *(f"{named(o.area)}: {_purpose(o, detail)}" for o in members)])
    return f"{area_name(head.name)}: {series([named(outline.area) for outline in members], detail.children)}."


def _purpose(outline: Outline, detail: _Detail) -> str:
    """The maintainers' own sentence where there is one, what the area is made of, and where to start."""
    purpose = first_sentence(outline.purpose, detail.quoted) if detail.quoted else ""
    leads = [lead for lead in outline.leads if is_product(lead.path)][: detail.leads]
    # One symbol's documentation would misdescribe a collection of many equal parts.
    speaks = leads and detail.quoted and not purpose and len(outline.parts) < _COLLECTION_PARTS
    if speaks and (doc := first_sentence(leads[0].doc, detail.quoted)):
        start = f"See {cite_symbol(leads[0])}: {doc}"
    else:
        start = f"See {series([cite_symbol(lead) for lead in leads])}." if leads else ""
    return f"{purpose} {contents(outline, detail.parts)}. {start}".strip()


def _area_map(index: Index, groups: list[tuple[Parent | Area, list[Outline]]]) -> str:
    """The product's areas, each with its heaviest dependencies. Of a mutual pair, the heavier use is drawn."""
    product = [group for group in groups if any(_product_lines(index, outline.area) for outline in group[1])] or groups
    heads = {outline.area.id: head.name for head, members in product for outline in members}
    weights: dict[str, dict[str, float]] = {name: {} for name in heads.values()}
    for head, members in product:
        for other, weight in (pair for outline in members for pair in outline.builds_on.items() if pair[0] in heads):
            weights[head.name][heads[other]] = weights[head.name].get(heads[other], 0) + weight
    ranked = []
    for user, used in weights.items():
        one_way = (other for other in used if (used[other], user) > (weights[other].get(user, 0), other))
        heaviest = sorted(one_way, key=lambda other: -used[other])[:2]
        ranked += [(rank, -used[other], user, other) for rank, other in enumerate(heaviest)]
    arrows = sorted((user, other) for _, _, user, other in sorted(ranked)[:_ARROWS])
    diagram = mermaid.flowchart([mermaid.Arrow(*pair) for pair in arrows], direction="TD")
    return blocks("The heaviest dependencies, from user to used:", diagram) if diagram else ""


def _entry_points(index: Index) -> str:
    def lines() -> Iterator[str]:
        for kind, title in _ENTRY_KINDS.items():
            entries = [entry for entry in index.entry_points[:_ENTRY_POINTS] if entry.kind == kind]
            write = cite if kind == "api" else lambda label, path, line: f"{code(label)} at {place(path, line)}"
            if entries:
                yield f"{title}: {', '.join(write(entry.label, entry.path, entry.line) for entry in entries)}"

    return bullets(lines())


def _test_commands(index: Index) -> str:
    def line(command: str, path: str, number: int) -> str:
        folder = posixpath.dirname(path)
        return f"{code(command)}{f' in {code(folder)}' if folder else ''}, according to {place(path, number)}"

    commands = [line(found.command, found.path, found.line) for found in index.project.test_commands]
    return bullets(commands) or "No manifest says how to run the tests."
