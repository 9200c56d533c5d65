"""CONTEXT.md: the short entry page. It gives up detail, never an area, to stay within its size."""

import posixpath
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from code_context.bundles.model import bundle_path
from code_context.bundles.outline import Outline
from code_context.index.areas.model import Area, Parent
from code_context.index.index import Index
from code_context.index.paths import is_test
from code_context.index.roles import is_aside
from code_context.languages import language_name
from code_context.report import mermaid
from code_context.report.markdown import blocks, bullets, code, count, link, series
from code_context.report.phrases import area_name, cite, cite_symbol, first_sentence, place, quote

MAX_CHARACTERS = 7_000  # About 2,000 tokens: paths take more of them than prose does.
_ENTRY_KINDS = {"main": "Program", "command": "Command", "route": "Route", "api": "Public API"}
_ENTRY_POINTS = 6
_LABELS = (
    "*Index-only: written from the code graph, with no model. Read the bundle of an area before you change it.*",
    "*A model wrote the opening; the rest is from the code graph. Read the bundle of an area before you change it.*",
)


class _Detail(Struct, frozen=True):
    quoted: int  # Characters of an area's description.
    leads: int
    children: int
    arrows: int


_DETAILS = (
    _Detail(160, 3, 30, 16),
    _Detail(110, 2, 30, 14),
    _Detail(80, 1, 30, 12),
    _Detail(0, 1, 30, 8),
    _Detail(0, 1, 5, 8),
    _Detail(0, 0, 3, 8),
    _Detail(0, 0, 1, 5),
)


def context_page(index: Index, outlines: Sequence[Outline], linked: Container[str], narrative: str = "") -> str:
    """`linked` holds the ids of the areas that have a bundle. `narrative` is Markdown that is already safe."""
    groups = _groups(index, outlines)
    opening = blocks(f"# {quote(index.project.name) or 'Code context'}", _LABELS[bool(narrative)], narrative)
    closing = blocks(_section("Entry points", _entry_points(index)), _section("Tests", _test_commands(index)))
    page = ""
    for detail in _DETAILS:
        areas = bullets(_entry(head, members, linked, detail) for head, members in groups)
        area_map = _section("Area map", _area_map(groups, detail.arrows))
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
    used = sum((outline.builds_on for outline in outlines), Counter[str]())

    def weight(outline: Outline) -> float:
        product = [index.graph.files[path] for path in outline.area.files if not is_test(path) and not is_aside(path)]
        return float((1 + used[outline.area.id]) ** 0.25 * sum(file.lines for file in product))

    weights = {outline.area.id: weight(outline) for outline in outlines}
    ranked = sorted(outlines, key=lambda outline: -weights[outline.area.id])
    groups = [(head, [o for o in ranked if head.id in (o.area.id, o.area.parent)]) for head in index.areas.top_level()]
    groups.sort(key=lambda group: -sum(weights[outline.area.id] for outline in group[1]))
    return [group for group in groups if group[1]]


def _entry(head: Parent | Area, members: list[Outline], linked: Container[str], detail: _Detail) -> str:
    def named(area: Area) -> str:
        return link(quote(area.name), bundle_path(area.id)) if area.id in linked else quote(area.name)

    if isinstance(head, Area):
        return f"**{named(head)}**{_purpose(members[0], detail)}"
    leads = [cite_symbol(outline.leads[0]) for outline in members if outline.leads][: min(detail.leads, 1)]
    children = series([named(outline.area) for outline in members], detail.children)
    return f"{area_name(head.name)}{''.join(f', around {lead}' for lead in leads)}: {children}."


def _purpose(outline: Outline, detail: _Detail) -> str:
    """The maintainers' own sentence where there is one, and the symbols to start from."""
    leads = outline.leads[: detail.leads]
    purpose = first_sentence(outline.purpose, detail.quoted) if detail.quoted else ""
    if not leads:
        return f": {purpose}" if purpose else f" in {code((outline.folders or ['.'])[0] or '.')}"
    if purpose:
        return f": {purpose} See {series([cite_symbol(lead) for lead in leads[:2]])}."
    doc = first_sentence(leads[0].doc, detail.quoted) if detail.quoted else ""
    if not doc:
        return f": {series([cite_symbol(lead) for lead in leads])}."
    others = f" Also {series([cite_symbol(lead) for lead in leads[1:]])}." if leads[1:] else ""
    return f": {cite_symbol(leads[0])}. {doc}{others}"


def _area_map(groups: list[tuple[Parent | Area, list[Outline]]], limit: int) -> str:
    """Each area's heaviest dependency first, so that few arrows still show every area."""
    heads = {outline.area.id: head.name for head, members in groups for outline in members}
    weights: Counter[tuple[str, str]] = Counter()
    for head, members in groups:
        for outline in members:
            for other, links in outline.builds_on.items():
                weights[head.name, heads[other]] += links
    one_way = [pair for pair, links in weights.most_common() if (links, pair) > (weights[pair[::-1]], pair[::-1])]
    heaviest = {user: (user, used) for user, used in reversed(one_way)}.values()
    chosen = sorted(one_way, key=lambda pair: pair not in heaviest)[:limit]
    diagram = mermaid.flowchart([mermaid.Arrow(*pair) for pair in sorted(chosen)], direction="TD")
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
