"""Orders the candidates, and says why each is there and what goes with it."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from code_context.impact.ranking.runnable import runnable_tests
from code_context.index.index import Index
from code_context.index.roles import is_test
from code_context.index.run_commands import commands_that_run
from code_context.locate.survey import TaskCandidate, survey
from code_context.locate.task import TaskText
from code_context.locate.weights import WEIGHTS
from code_context.locate.word_index import WordIndex
from code_context.redaction import redact

MOST_FILES = 10
_LEADING_FILES = 3  # Those whose tests and companions are listed.
_MOST_TESTS = 5
_MOST_COMPANIONS = 3
_MOST_REASONS = 2
_LEAST_SHARE_TOGETHER = 0.3


class LocatedSymbol(Struct, frozen=True):
    name: str
    qualified: str
    line: int
    end_line: int


class LocatedFile(Struct, frozen=True):
    path: str
    reason: str
    symbols: list[LocatedSymbol]


class RelatedFile(Struct, frozen=True):
    path: str
    reason: str


class Located(Struct, frozen=True, kw_only=True):
    """The JSON of `locate`. Every list has its best first."""

    format_version: int = 1
    files: list[LocatedFile]
    tests: list[RelatedFile]
    test_commands: list[str]  # Those that run just `tests`.
    companions: list[RelatedFile]


def locate(index: Index, task: TaskText, words: WordIndex | None = None) -> Located:
    found = survey(index, task, words)
    ranked = sorted(found.candidates, key=lambda candidate: (-candidate.score, candidate.path))
    files = [_located(candidate) for candidate in ranked[:MOST_FILES]]
    leading = [file.path for file in files[:_LEADING_FILES]]
    tests = _tests(index, leading, found.text_scores)
    commands = list(map(redact, commands_that_run(index.graph, [test.path for test in tests])))
    return Located(files=files, tests=tests, test_commands=commands, companions=_companions(index, leading))


def _located(candidate: TaskCandidate) -> LocatedFile:
    telling = sorted(candidate.reasons, key=lambda name: -WEIGHTS[name] * candidate.features[name])
    reasons = list(dict.fromkeys(candidate.reasons[name] for name in telling))[:_MOST_REASONS]
    symbols = [LocatedSymbol(each.name, each.qualified, each.line, each.end_line) for each in candidate.symbols]
    return LocatedFile(candidate.path, redact("; ".join(reasons) or "has the task's words"), symbols)


def _tests(index: Index, leading: Sequence[str], text_scores: Mapping[str, float]) -> list[RelatedFile]:
    """Those with the task's words, and above all those that are tied to a leading file too."""
    ties: dict[str, str] = {}
    for path in reversed(leading):
        ties |= dict.fromkeys((pair.partner for pair in index.history.co_changes(path)), f"changes with `{path}`")
        ties |= dict.fromkeys(index.graph.users(path), f"uses `{path}`")
    best = max(text_scores.values(), default=1)
    points = {path: text_scores.get(path, 0) / best + 0.4 * (path in ties) for path in (*text_scores, *ties)}
    tests = [path for path in points if path in index.graph.files and is_test(path)]
    tests.sort(key=lambda path: (-points[path], path))
    runnable = runnable_tests(index.graph, tests[: 10 * _MOST_TESTS])[:_MOST_TESTS]
    return [RelatedFile(path, ties.get(path, "has the task's words")) for path in runnable]


def _companions(index: Index, leading: Sequence[str]) -> list[RelatedFile]:
    found: dict[str, RelatedFile] = {}
    for path in leading:
        for pair in index.history.co_changes(path, least=3):
            is_usual = pair.together >= _LEAST_SHARE_TOGETHER * pair.commits
            is_other = pair.partner not in leading and not is_test(pair.partner)
            if is_usual and is_other and pair.partner in index.graph.files:
                reason = f"in {pair.together} of the last {pair.commits} changes to `{path}`"
                found.setdefault(pair.partner, RelatedFile(pair.partner, reason))
    return list(found.values())[:_MOST_COMPANIONS]
