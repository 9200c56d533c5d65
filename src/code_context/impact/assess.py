"""Runs every signal over a change."""

from collections import defaultdict

from msgspec.structs import replace

from code_context.impact.change import Change
from code_context.impact.leftovers.file_roles import is_template
from code_context.impact.model import ChangedArea, ChangedFile, ChangedSymbol, Impact, Reach
from code_context.impact.order import reading_order
from code_context.impact.ranking.survey import Candidate, survey
from code_context.impact.scoped_verdict import judge_in_scope
from code_context.impact.signals.api import api_changes
from code_context.impact.signals.broken import broken_uses, silenced_errors
from code_context.impact.signals.care import care_points
from code_context.impact.signals.companions import companions
from code_context.impact.signals.conflict_markers import conflict_markers
from code_context.impact.signals.drift import drift
from code_context.impact.signals.experts import experts
from code_context.impact.signals.leftovers import find_leftovers, leftovers
from code_context.impact.signals.operations import operations
from code_context.impact.signals.reach import reach
from code_context.impact.signals.run_commands import run_commands
from code_context.impact.signals.skipped import skipped
from code_context.impact.signals.tests import tests
from code_context.impact.signals.unread import UnreadUsers, is_program, mostly_unread
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import written
from code_context.index.other_cores import on_second_core
from code_context.index.roles import is_document


def assess(change: Change) -> Impact:
    symbols = _symbols(change)  # First, since both cores need the changed symbols.
    with on_second_core(change.head.workspace, lambda: survey(change)) as surveyed:
        return _with_ranking(change, _unranked(change, symbols), surveyed())


def _with_ranking(change: Change, found: Impact, candidates: list[Candidate]) -> Impact:
    suggested, usual = tests(change, candidates), companions(change, candidates)
    paths = [*change.files, *(test.path for test in suggested), *(companion.path for companion in usual)]
    places = zip(paths, change.locator.locate((path, 0) for path in paths), strict=True)
    return replace(
        found,
        tests=suggested,
        test_commands=run_commands(change, suggested),
        companions=usual,
        elsewhere={path: place for path, place in places if (place.path, place.commit) != (path, change.head_commit)},
    )


def _unranked(change: Change, symbols: list[ChangedSymbol]) -> Impact:
    verdict = judge_in_scope(change)
    left = find_leftovers(change, verdict)
    dependents, reached = reach(change, left.findings)
    files = [change.files[path] for path in reading_order(change)]
    care = [*silenced_errors(change, verdict), *care_points(change)]
    only_documents = bool(files) and all(is_document(file.path) and is_document(file.old_path) for file in files)
    return Impact(
        base=change.base.commit,
        head=change.head_commit,
        conflicts=change.conflicts,
        conflict_markers=conflict_markers(change),
        docs_only=only_documents and not verdict.certain and not care and not left.findings,
        total_areas=len({area.id for index in (change.base, change.head) for area in index.areas.areas}),
        files=[ChangedFile(f.path, f.status, f.old_path, f.added, f.deleted, change.area_of(f.path)) for f in files],
        files_outside_scope=len(change.outside),
        changed_symbols=symbols,
        communities=_areas(change, reached),
        broken=broken_uses(change, verdict.certain),
        broken_cut_short=verdict.cut_short,
        leftovers=leftovers(change, left.findings),
        operations=operations(change),
        api=api_changes(change),
        dependents=dependents,
        reach=reached,
        tests=[],
        test_commands=[],
        companions=[],
        drift=drift(change),
        care=care,
        experts=experts(change),
        skipped=skipped(change, files, left.unreadable),
        mostly_unread=mostly_unread(change),
        elsewhere={},
    )


def _symbols(change: Change) -> list[ChangedSymbol]:
    rows = []
    for diff, at in zip(change.symbols, change.locate_symbols(change.symbols), strict=True):
        symbol = diff.symbol
        names = symbol.name, written(symbol)
        rows.append(ChangedSymbol(at.path, at.line, at.commit, *names, symbol.kind, diff.change, _previous(diff)))
    return rows


def _previous(diff: SymbolDiff) -> str:
    if diff.old and diff.change == "renamed":
        return diff.old.name
    if diff.old and diff.change == "moved":
        return diff.old.path
    return ""


def _areas(change: Change, reached: Reach) -> list[ChangedArea]:
    files: dict[str, list[str]] = defaultdict(list)
    measured = set()
    for file in change.files.values():
        for area in change.areas_of(file):
            files[area].append(file.path)
            if change.is_parsed(file):
                measured.add(area)
    found, unread = [], UnreadUsers(change.head.graph)
    for area in change.areas:
        counts = [other.through[area] for other in reached.areas if area in other.through]
        dependents = sum(counts) + reached.unplaced.get(area, 0)
        reach_of_area = dependents, len(counts), area in measured, unread.may_use(files[area])
        by_folder = not any(_has_own_area(change, path) for path in files[area])
        found.append(ChangedArea(area, change.area_name(area), files[area], *reach_of_area, by_folder))
    return found


def _has_own_area(change: Change, path: str) -> bool:
    is_listed = path in change.head.areas.homes or change.old_path(path) in change.base.areas.homes
    return is_listed or is_program(path) or is_template(path)
