"""Gathers the clues of a task, and describes the files that stand out by any of them."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from code_context.index.index import Index
from code_context.index.model import Symbol
from code_context.index.roles import is_aside, is_document, is_migration, is_test
from code_context.languages import language_name
from code_context.locate import clues
from code_context.locate.clues import Clue, Named
from code_context.locate.neighbours import from_leaders
from code_context.locate.passages import Passage, read_passages, score_passages
from code_context.locate.task import Phrase, TaskText, phrases_of
from code_context.locate.weights import WEIGHTS
from code_context.locate.word_index import WordIndex

_SHORTLISTED_CODE = 40
_SHORTLISTED_OTHERS = 6
_NOT_CODE = 0.8  # What a document, an example or a configuration file keeps of its score. They repeat the code's words.
_MOST_SYMBOLS = 3
_WEAK_UNLESS_SURE = ("named_definition", "named_file", "title_names_file", "traceback", "route", "called")
_OTHER_ROLES = (is_test, is_aside, is_document, is_migration)
_DECLARATIONS = (".d.ts", ".pyi")


class TaskCandidate(Struct, frozen=True):
    path: str
    features: dict[str, float]  # Each is its share of the best candidate's.
    reasons: dict[str, str]  # By feature.
    symbols: list[Symbol]  # Best first.

    @property
    def score(self) -> float:
        score = sum(WEIGHTS[name] * value for name, value in self.features.items())
        return score if is_product_code(self.path) else score * _NOT_CODE


class Survey(Struct, frozen=True):
    candidates: list[TaskCandidate]
    text_scores: Mapping[str, float]  # Of every file that has a word of the task, tests too.


def is_product_code(path: str) -> bool:
    return language_name(path) is not None and not any(has_role(path) for has_role in _OTHER_ROLES)


def survey(index: Index, task: TaskText, words: WordIndex | None = None) -> Survey:
    """`words` saves work if it has served an earlier task."""
    graph, words = index.graph, words or WordIndex(index.workspace.cache)
    search = words.search(graph, task.terms)
    named = clues.named_definitions(graph, task.names)
    past = words.past(index.history)
    found = {
        "text": Clue(search.scores(search.texts, task.terms)),
        "title_in_text": Clue(search.scores(search.texts, task.title_terms)),
        "opening_in_text": Clue(search.scores(search.texts, task.opening_terms)),
        "path": Clue(search.scores(search.names, task.terms)),
        "definitions": Clue(search.scores(search.definitions, task.terms)),
        "named_definition": clues.from_definitions(named),
        "called": clues.from_calls(graph, named),
        "route": clues.from_routes(graph, task.addresses),
        "similar_commits": past.similar_commits(task),
        "title_in_commits": past.subjects_of_each_file(task),
    }
    found["named_file"], found["traceback"] = clues.from_paths(search.paths, task.paths)
    found["title_names_file"] = clues.from_paths(search.paths, task.title_paths)[0] if task.title_paths else Clue()
    found["similar_tests"] = clues.from_tests(graph, found["text"].values)
    paths = _shortlist(found, set(search.paths))
    passages = read_passages(graph, paths)
    scores, title_scores = score_passages(passages, task.prose_terms, task.title_terms)
    found["passage"] = _best_passages(passages, scores)
    found["title_in_passage"] = _best_passages(passages, title_scores)
    found["quoted"] = _quotations(passages, task.phrases)
    found["has_logic"] = Clue({p: 1 for p in paths if graph.files[p].language and not p.endswith(_DECLARATIONS)})
    symbols = _best_symbols(passages, [_shares(scores), _shares(title_scores)], named)
    first_round = {each.path: each.score for each in _candidates(paths, found, {}) if is_product_code(each.path)}
    found["used_by_leaders"], found["changes_with_leaders"] = from_leaders(index, first_round)
    return Survey(_candidates(paths, found, symbols), _by_words(found))


def _by_words(found: Mapping[str, Clue]) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for name in ("text", "title_in_text", "path"):
        values = found[name].values
        for path, share in zip(values, _shares(list(values.values())), strict=True):
            total[path] += share
    return total


def _shortlist(found: Mapping[str, Clue], searched: set[str]) -> list[str]:
    """By the sum of the reciprocals of each file's places. Code competes with code, and the rest with the rest."""
    is_code = {path: is_product_code(path) for path in searched if not is_test(path)}
    shortlist = []
    for wanted, size in ((True, _SHORTLISTED_CODE), (False, _SHORTLISTED_OTHERS)):
        points: dict[str, float] = defaultdict(float)
        for clue in found.values():
            rivals = (path for path, value in clue.values.items() if value and is_code.get(path) == wanted)
            for place, path in enumerate(heapq.nlargest(size, rivals, key=clue.values.__getitem__)):
                points[path] += 1 / (5 + place)
        shortlist += heapq.nlargest(size, points, key=points.__getitem__)
    return shortlist


def _best_passages(passages: Sequence[Passage], scores: Sequence[float]) -> Clue:
    clue = Clue()
    for score, passage in sorted(zip(scores, passages, strict=True), key=lambda pair: -pair[0]):
        if score and passage.path not in clue.values:
            place = f"`{passage.symbol.qualified}`" if passage.symbol else f"line {passage.first_line} on"
            clue.add(passage.path, score, f"{place} has the task's words")
    return clue


def _quotations(passages: Sequence[Passage], phrases: set[Phrase]) -> Clue:
    """An error's text, or pasted code. A phrase that several files have counts for less."""
    quoted: dict[str, dict[Phrase, Passage]] = defaultdict(dict)
    for passage in passages:
        quoted[passage.path] |= dict.fromkeys(sorted(phrases & phrases_of("\n".join(passage.lines))), passage)
    homes = Counter(phrase for found in quoted.values() for phrase in found)
    clue = Clue()
    for path, found in quoted.items():
        for phrase in found:
            clue.add(path, 1 / homes[phrase] ** 2, f'has the task\'s "{" ".join(phrase)}"')
    clue.values = {path: math.log1p(value) for path, value in clue.values.items()}
    return clue


def _shares(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _best_symbols(
    passages: Sequence[Passage], shares: Sequence[Sequence[float]], named: Sequence[Named]
) -> dict[str, list[Symbol]]:
    points: dict[Symbol, float] = defaultdict(float)
    for passage, *each in zip(passages, *shares, strict=True):
        if passage.symbol:
            points[passage.symbol] = max(points[passage.symbol], sum(each))
    for definition in named:
        points[definition.symbol] += definition.weight / 2
    best: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in sorted(points, key=lambda symbol: -points[symbol]):
        chosen = best[symbol.path]
        is_close = not chosen or points[symbol] > points[chosen[0]] / 2
        if points[symbol] and is_close and len(chosen) < _MOST_SYMBOLS:
            chosen.append(symbol)
    return best


def _candidates(
    paths: Sequence[str], found: Mapping[str, Clue], symbols: Mapping[str, list[Symbol]]
) -> list[TaskCandidate]:
    code = list(filter(is_product_code, paths)) or paths
    best = {name: max((clue.values.get(path, 0) for path in code), default=0) for name, clue in found.items()}
    for name in _WEAK_UNLESS_SURE:
        best[name] = max(best[name], 1)  # The best of weak clues is still weak.
    best["quoted"] = max(best["quoted"], 2)
    return [
        TaskCandidate(
            path,
            {name: min(clue.values.get(path, 0) / (best[name] or 1), 1) for name, clue in found.items()},
            {name: clue.reasons[path] for name, clue in found.items() if clue.reasons.get(path)},
            symbols.get(path, []),
        )
        for path in paths
    ]
