"""Fit the weights that rank tests and companions, on the history of some clones, and write them into the package.

Give clones of several languages and habits, and none that score_ranking.py is to judge.
"""

import argparse
from collections.abc import Callable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray
from ranking_cases import CASES_PER_SINGLE
from ranking_examples import Example, add_arguments, examples
from scipy.optimize import minimize
from scipy.special import expit

from code_context.impact.ranking.choose import MOST_WARNINGS, Ranked, by_score
from code_context.impact.ranking.weights import KINDS, Model, ModelName, damped, kind_of, model_file

Array = NDArray[np.floating]
Loss = Callable[[Array], tuple[float, Array]]  # From scores to the loss and its gradient.
FOLDS = 3
ALARMS = 0.07  # Of complete changes of several files, the share that may get a warning.
PENALTY = 80.0  # On the squares of the weights that all kinds of file share.
KIND_PENALTY = 300.0  # On those of each kind's departure from them.


def fit(table: Array, names: Sequence[str], loss: Loss, spread: Array | float = 1.0) -> Model:
    """`spread` lets the weights of some columns grow more freely than the others."""
    flags = {name: place for place, name in enumerate(names) if name.removeprefix("is_") in KINDS}
    kinds = np.array([kind_of({name: row[place] for name, place in flags.items()}) for row in table])
    distinct, places = np.unique(table, return_inverse=True)
    values = np.array([damped(value) for value in distinct.tolist()], np.float32)[places].reshape(table.shape)
    centre, scale = values.mean(0), (values.std(0) + 0.05) / spread
    inputs = np.pad((values - centre) / scale, ((0, 0), (0, 1)), constant_values=10).astype(np.float32)
    parts = [(kinds == kind, inputs[kinds == kind]) for kind in range(len(KINDS))]
    penalties = np.array([PENALTY, *[KIND_PENALTY] * len(KINDS)])[:, None]

    def objective(flat: Array) -> tuple[float, Array]:
        weights, scores = flat.reshape(len(penalties), -1), np.zeros(len(table))
        for (rows, part), own in zip(parts, weights[1:], strict=True):
            scores[rows] = part @ (weights[0] + own).astype(np.float32)
        value, slope = loss(scores)
        slopes = [slope[rows].astype(np.float32) @ part for rows, part in parts]
        return value + (penalties * weights**2).sum() / 2, (
            np.array([sum(slopes), *slopes]) + penalties * weights
        ).ravel()

    start = np.zeros(len(penalties) * inputs.shape[1])
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x.reshape(
        len(penalties), -1
    )
    by_kind = found[0] + found[1:]
    weights = by_kind[:, :-1] / scale
    return Model(
        offsets=tuple((10 * by_kind[:, -1] - weights @ centre).round(3).tolist()),
        weights={name: tuple(column) for name, column in zip(names, weights.T.round(3).tolist(), strict=True)},
    )


def fit_ranker(cases: Sequence[Example], names: Sequence[str], task: str) -> Model:
    """Raises the share that a softmax over each case's candidates gives to the files held back."""
    tables, answers = [], []
    for case in (case for case in cases if case.task == task):
        kept = [place for place, (_, is_test, _) in enumerate(case.rows) if is_test or task != "tests"]
        held = np.array([case.rows[place][0] in case.held for place in kept])
        if held.any():
            tables.append(case.table(names)[kept])
            answers.append(held / held.sum())
    groups, wanted = np.repeat(np.arange(len(answers)), [len(each) for each in answers]), np.concatenate(answers)

    def loss(scores: Array) -> tuple[float, Array]:
        raised = np.exp(scores - scores.max())
        shares = raised / np.bincount(groups, raised)[groups]
        return -wanted @ np.log(shares), shares - wanted

    return fit(np.vstack(tables), names, loss)


def leaders(folds: Sequence[Sequence[Example]], names: Sequence[str]) -> list[tuple[int, Example, Ranked]]:
    """The companions that could be warned of, ranked by weights that have not seen their repository."""
    found = []
    for fold, cases in enumerate(folds):
        ranker = fit_ranker([case for other in folds if other is not cases for case in other], names, "companion")
        for case in (case for case in cases if case.task != "tests"):
            candidates = case.candidates()
            ranked = by_score(candidates, [ranker.score(each.features) for each in candidates])
            found += [(fold, case, row) for row in ranked[:MOST_WARNINGS] if row.may_warn]
    return found


def fit_detector(rows: Sequence[tuple[Example, Ranked]]) -> Model:
    """Logistic: tells a file that was held back from the best candidates of other cases."""
    features = [row.features for _, row in rows]
    names = sorted({name for each in features for name in each})
    missing = np.array([row.candidate.path in case.held for case, row in rows])
    # Changes of one file are as common as the others, though few are surveyed, and must stay quiet too.
    counts = np.array([CASES_PER_SINGLE if case.task == "single" else 1 for case, _ in rows])

    def loss(scores: Array) -> tuple[float, Array]:
        return counts @ (np.logaddexp(0, scores) - missing * scores), counts * (expit(scores) - missing)

    table = np.array([[each.get(name, 0) for name in names] for each in features])
    return fit(table, names, loss, np.array([5.0 if name.startswith("rank_") else 1.0 for name in names]))


def fit_warning(folds: Sequence[Sequence[Example]], names: Sequence[str]) -> Model:
    """Shifted so that it is above zero for ALARMS of the complete changes of repositories that it has not seen."""
    rows = leaders(folds, names)
    loudest = {case.commit: -np.inf for cases in folds for case in cases if case.task == "whole"}
    for left_out in range(len(folds)):
        model = fit_detector([(case, row) for fold, case, row in rows if fold != left_out])
        for fold, case, row in rows:
            if fold == left_out and case.task == "whole":
                loudest[case.commit] = max(loudest[case.commit], model.score(row.features))
    threshold = sorted(loudest.values(), reverse=True)[int(ALARMS * len(loudest))]
    model = fit_detector([(case, row) for _, case, row in rows])
    return Model(offsets=tuple(round(offset - threshold, 3) for offset in model.offsets), weights=model.weights)


def write(name: ModelName, model: Model) -> None:
    """One feature on each line."""
    model_file(name).write_bytes(msgspec.json.encode(model).replace(b'],"', b'],\n"') + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    if len(arguments.clones) < FOLDS:
        parser.error(f"give at least {FOLDS} clones")
    by_clone = [examples(clone, arguments.work, arguments.cases) for clone in arguments.clones]
    folds = [[case for cases in by_clone[fold::FOLDS] for case in cases] for fold in range(FOLDS)]
    everything = [case for cases in folds for case in cases]
    names = sorted({name for case in everything for name in case.names})
    write("tests", fit_ranker(everything, names, "tests"))
    write("companions", fit_ranker(everything, names, "companion"))
    write("warning", fit_warning(folds, names))


if __name__ == "__main__":
    main()
