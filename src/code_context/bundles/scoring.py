"""The one scorer. Only what verifies earns anything, it earns once, and false claims cap the total."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from statistics import fmean

from msgspec.structs import astuple

from code_context.bundles.ceilings import TOP, language_ceiling, route_ceiling, substance_ceiling, told_share
from code_context.bundles.explanation import FACETS, Explanation, explanations, padding_share, unconfirmed_share
from code_context.bundles.model import SECTIONS, CitationCount, Dimensions, Score
from code_context.bundles.uses import AreaUses
from code_context.claims.names import ClaimNames
from code_context.claims.verification import CheckedCitation, Statement, all_failures, review
from code_context.index.areas.model import Area
from code_context.index.index import Index
from code_context.index.model import Symbol, path_of, written
from code_context.redaction import hide_tokens
from code_context.text import word_count

# What earns a dimension's top mark, in an area that has so much to offer.
_ENOUGH_FACTS = 8
_ENOUGH_ARROWS = 5
_ENOUGH_NEIGHBOURS = 4
_ENOUGH_EXPLANATIONS = 6
_WORDS_FOR_A_FACT = 40
_SECTIONS_FOR_A_FACT = 3
_UNNAMED_LINE = 0.2  # Of a fact: any file has lines to cite.
_MOST_FROM_QUOTES = 0.1  # Of depth.
_NEEDS_NO_ADVICE = 4.0  # Asking for more than this draws filler.
_USUAL_PADDING = 0.06
# What a page loses if no second model confirmed any of it.
_DOUBT_IN_DEPTH = 0.25
_DOUBT_IN_TOTAL = 0.05
_NO_AREA = Area("", "", ())
# How a word in the heading of each section may start.
_HEADINGS = {
    "Summary": "summary|overview|purpose",
    "Key files": "key|files",
    "Call flow": "flow",
    "Blast radius": "blast|impact|depend",
    "Risks": "risk|trap",
    "Change guidance": "guid|chang",
    "Git context": "git|history",
}


def score(markdown: str, index: Index, area_id: str | None = None, *, unconfirmed: bool = False) -> Score:
    """Without `area_id`, the page is measured against the area that it cites most.

    `unconfirmed` is for a page whose label says so, in place of a mark on each sentence.
    """
    statements = review(markdown, index)
    area = index.areas.get(area_id or "") or _most_cited(statements, index) or _NO_AREA
    return _scored(statements, index, AreaUses(index, area), unconfirmed)


def score_against(markdown: str, index: Index, uses: AreaUses) -> Score:
    return _scored(review(markdown, index), index, uses, unconfirmed=False)


def _scored(statements: Sequence[Statement], index: Index, uses: AreaUses, unconfirmed: bool) -> Score:
    sound = [statement for statement in statements if not statement.failures]
    citations = [checked for statement in statements for checked in statement.citations]
    tally = CitationCount(len(citations), sum(not checked.failure for checked in citations))
    relevant = uses.members | uses.neighbours
    facts = [checked for statement in sound for checked in _facts(statement) if checked.citation.path in relevant]
    uncovered = _uncovered(uses.key_symbols, facts)
    missing = _missing_sections(sound, index.once(ClaimNames))
    explained = [each for each in explanations(sound, index) if each.path in relevant]
    doubt = 1 if unconfirmed else unconfirmed_share(sound)
    sincerity = _sincerity(sound)
    depth = _depth(explained, uses) * sincerity * (1 - _DOUBT_IN_DEPTH * doubt)
    arrows = _arrows_needed(uses, index)
    shares = (
        _specificity(statements, facts, uses, len(uncovered)),
        1 - len(missing) / len(SECTIONS),
        _diagrams(statements, uses, arrows),
        depth,
        _cross_references(facts, uses, index),
    )
    marks = Dimensions(*(round(TOP * share, 1) for share in shares))
    possible = _possible(uses, index, arrows)
    form = list(compress(shares, possible))
    form.remove(depth)
    ceilings = [route_ceiling(sound, index, uses), language_ceiling(index, uses)]
    total = min(
        TOP * max(fmean(form), fmean([*form, depth, depth])),  # Depth lifts the mean here, and caps it below.
        TOP * (1 - _false_share(statements)) ** 3,
        TOP * _grounding(facts, uses),
        substance_ceiling(told_share(sound, explained, index, uses) * sincerity, depth),
        *(ceiling.total for ceiling in ceilings),
    )
    total *= 1 - _DOUBT_IN_TOTAL * doubt
    to_cite = tuple(hide_tokens(f"`{written(symbol)}` (`{symbol.path}:{symbol.line}`)") for symbol in uncovered)
    advice = compress(zip(astuple(marks), _remedies(arrows, missing, explained), strict=True), possible)
    to_do = [ceiling.advice for ceiling in ceilings if ceiling.total < TOP]
    to_do += [remedy for mark, remedy in advice if mark < _NEEDS_NO_ADVICE]
    return Score(round(total, 1), marks, tally, uses.area.id or None, all_failures(statements), to_cite, tuple(to_do))


def _depth(explained: Sequence[Explanation], uses: AreaUses) -> float:
    """Enough explanation, of every facet. Copied comments fill only a little of it."""
    enough = min(_ENOUGH_EXPLANATIONS, max(len(uses.ranked or uses.sources) / 3, 2))
    own = sum(each.worth for each in explained if not each.is_quoted) / enough
    quoted = min(_MOST_FROM_QUOTES, sum(each.worth for each in explained if each.is_quoted) / enough)
    facets_wanted = min(len(FACETS), math.ceil(enough))
    breadth = min(1, len({facet for each in explained for facet in each.facets}) / facets_wanted)
    return min(1, own + quoted) * (1 + breadth) / 2


def _sincerity(sound: Sequence[Statement]) -> float:
    """1 for a page with no more words of padding than honest prose has, and 0 for one with thrice that."""
    excess = padding_share(sound) / _USUAL_PADDING - 1
    return min(1, max(0, 1 - excess / 2))


def _possible(uses: AreaUses, index: Index, arrows: int) -> tuple[bool, ...]:
    """For each dimension, whether a page could earn it. Code that nothing links has no arrows or borders to show."""
    graph = index.graph
    is_linked = not uses.ranked or any(graph.links(path) or graph.users(path) for path in uses.sources)
    return True, True, arrows > 0, True, is_linked


def _facts(statement: Statement) -> list[CheckedCitation]:
    """A citation that a reader cannot see, or that stands in a listing, says nothing."""
    if statement.block.kind in ("html", "fence"):
        return []
    return [checked for checked in statement.citations if checked.precise]


def _most_cited(statements: Iterable[Statement], index: Index) -> Area | None:
    sound = [statement for statement in statements if not statement.failures]
    places = {_place(checked) for statement in sound for checked in _facts(statement)}
    drawn = {(path, "") for statement in sound for arrow in statement.arrows for path in arrow.paths}
    areas = [area for path, _ in sorted(places or drawn) if (area := index.areas.area_of(path))]
    counts = Counter(area.id for area in areas)
    return max(areas, key=lambda area: counts[area.id], default=None)


def _place(checked: CheckedCitation) -> tuple[str, str]:
    """One symbol in one file is one fact, at however many lines. So are all of a file's unnamed lines."""
    return checked.citation.path, checked.pinned[0].id if checked.pinned else ""


def _false_share(statements: Sequence[Statement]) -> float:
    """Of the citations, the statements or what could be checked, whichever is worst. Repeats do not dilute it."""
    citations = [checked for statement in statements for checked in statement.citations]
    false_citations = {checked.failure for checked in citations if checked.failure}
    true_citations = {_place(checked) for checked in citations if not checked.failure}
    false_statements = {tuple(statement.failures) for statement in statements if statement.failures}
    true_statements = {frozenset(map(_place, s.citations)) for s in statements if s.citations and not s.failures}
    pairs = ((false_citations, true_citations), (false_statements, true_statements))
    shares = [len(false) / max(len(false) + len(true), 1) for false, true in pairs]
    # The sentences that code can check are a sample of the rest. One slip says little of them.
    checkable = [statement for statement in statements if statement.is_checkable]
    refuted = {tuple(statement.failures) for statement in checkable if statement.failures}
    upheld = {tuple(statement.names) for statement in checkable if not statement.failures}
    return max(*shares, (len(refuted) - 1) / (len(refuted) + len(upheld) + 2))


def _grounding(facts: Iterable[CheckedCitation], uses: AreaUses) -> float:
    """Any invention can be hung on real files and lines. Only symbols found where they are cited lift a page past 1."""
    named = {symbol.id for checked in facts for symbol in checked.pinned}
    return max(len(named) / min(TOP, len(uses.ranked)), 1 / TOP) if uses.ranked else 1


def _specificity(
    statements: Sequence[Statement], facts: Sequence[CheckedCitation], uses: AreaUses, uncovered: int
) -> float:
    """Enough distinct facts, the key symbols among them, and not many words for each: padding costs."""
    earned = sum(1 if symbol else _UNNAMED_LINE for _, symbol in sorted(set(map(_place, facts))))
    words = sum(word_count(span.text) for s in statements if not s.is_diagram for span in s.sentence)
    enough = min(_ENOUGH_FACTS, max(len(uses.ranked), 1))
    coverage = 1 - uncovered / len(uses.key_symbols) if uses.key_symbols else _cited_share(facts, uses.sources)
    cited = (2 * min(1, earned / enough) + coverage) / 3
    return cited * min(1, _WORDS_FOR_A_FACT * (earned + len(SECTIONS)) / max(words, 1))


def _missing_sections(sound: Iterable[Statement], names: ClaimNames) -> list[str]:
    """A section counts once it says something new that cites a symbol, names a file or draws a real use."""
    filled, said = set(), set()
    spent: Counter[object] = Counter()
    section, level = None, 0
    for statement in sound:
        block = statement.block
        if block.kind == "heading":
            named = _section_named(block.text)
            if named or block.level <= level:
                section, level = named, block.level
        elif section and section not in filled and statement.sentence not in said:
            said.add(statement.sentence)
            files = [(paths[0], "") for name in statement.names if "." in name and (paths := names.paths(name))]
            anchors = [*map(_place, _facts(statement)), *files, *(arrow.use for arrow in statement.arrows)]
            if anchor := next((anchor for anchor in anchors if spent[anchor] < _SECTIONS_FOR_A_FACT), None):
                spent[anchor] += 1
                filled.add(section)
    return [section for section in SECTIONS if section not in filled]


def _section_named(heading: str) -> str | None:
    for section, starts in _HEADINGS.items():
        if re.search(rf"\b({starts})", heading.lower()):
            return section
    return None


def _diagrams(statements: Sequence[Statement], uses: AreaUses, needed: int) -> float:
    """A false arrow costs its share of those drawn."""
    arrows = (arrow for statement in statements if not statement.failures for arrow in statement.arrows)
    drawn = {arrow.use for arrow in arrows if uses.members.intersection(arrow.paths)}
    false = {failure for statement in statements for failure in statement.false_arrows}
    return min(1, len(drawn) / max(needed, len(drawn) + len(false), 1))


def _arrows_needed(uses: AreaUses, index: Index) -> int:
    """No more than the graph has to offer. 0 if it has none."""
    if not uses.ranked:
        return 1
    wanted = min(_ENOUGH_ARROWS, max(len(uses.ranked) // 2, 1))
    outgoing = (edge for path in uses.central for edge in index.graph.edges_from(path) if edge.kind == "calls")
    incoming = (edge for used in uses.ranked for edge in used.uses)
    offered = set()
    for edge in chain(incoming, outgoing):
        if edge.source != edge.target:
            offered.add((edge.source, edge.target))
        if len(offered) == wanted:
            break
    return len(offered)


def _uncovered(key_symbols: Iterable[Symbol], facts: Iterable[CheckedCitation]) -> list[Symbol]:
    covered = {(symbol.path, symbol.qualified) for checked in facts for symbol in checked.pinned}
    return [symbol for symbol in key_symbols if (symbol.path, symbol.qualified) not in covered]


def _cited_share(facts: Iterable[CheckedCitation], files: Sequence[str]) -> float:
    """Where nothing is parsed there are no symbols to cover, only files."""
    cited = {checked.citation.path for checked in facts}.intersection(files)
    return min(1, len(cited) / min(_ENOUGH_FACTS, max(len(files), 1)))


def _cross_references(facts: Iterable[CheckedCitation], uses: AreaUses, index: Index) -> float:
    """Files cited at a use that crosses the area's border; in an area with no neighbours, a file's border."""
    crossing = set()
    for checked in facts:
        path, first, last = astuple(checked.citation)
        if path in uses.neighbours and not uses.members.isdisjoint(_files_used(index, path, range(first, last + 1))):
            crossing.add(path)
        for symbol in checked.pinned:
            if symbol.path == path and symbol.line < first:  # A line of its body is no end of a use.
                continue
            if uses.neighbours:
                crossing |= {path, symbol.path} & uses.neighbours
            elif index.graph.links(path) or index.graph.users(path):
                crossing.add(path)
    return min(1, len(crossing) / min(_ENOUGH_NEIGHBOURS, len(uses.neighbours or uses.sources) or 1))


def _files_used(index: Index, path: str, lines: range) -> set[str]:
    """By proven uses, and by a framework's conventions."""
    targets = [edge.target for edge in index.graph.edges_from(path) if edge.line in lines]
    targets += [bridge.target for bridge in index.graph.bridges.uses.get(path, ()) if bridge.line in lines]
    return set(map(path_of, targets))


def _remedies(arrows: int, missing: Sequence[str], explained: Iterable[Explanation]) -> tuple[str, ...]:
    given = {facet for each in explained if not each.is_quoted for facet in each.facets}
    facets = [facet for facet in FACETS if facet not in given] or FACETS
    return (
        "Cite more symbols, the key ones first, as `symbol` (`path:line`), and cut prose that cites nothing.",
        f"Give each of these sections a heading, and a sentence on a symbol or file that fewer than"
        f" {_SECTIONS_FOR_A_FACT} other sections start with: {', '.join(missing)}.",
        f"Draw a Mermaid flowchart of {arrows} or more real uses, with symbols or paths as labels.",
        f"Explain more ({', '.join(facets)}): say what the cited lines do, in your own words and with their specifics.",
        "Cite the places in other areas that use this one, or that it uses.",
    )
