"""Judge the shipped weights on the history of clones that they were not fitted on. docs/ranking.md has the method."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

from ranking_examples import Example, add_arguments, examples

from code_context.impact.ranking.choose import Ranked, best_companions, best_tests, warned
from code_context.impact.ranking.weights import load_model

TOP = 5


def found(rows: Sequence[Ranked], held: Sequence[str]) -> float:
    return sum(row.candidate.path in held for row in rows[:TOP]) / min(len(held), TOP)


def score(cases: Sequence[Example]) -> dict[str, float]:
    tests, companions, warning = load_model("tests"), load_model("companions"), load_model("warning")
    results: dict[str, list[float]] = defaultdict(list)
    for case in cases:
        if case.task == "tests":
            results["tests"].append(found(best_tests(case.candidates(), tests), case.held))
            continue
        ranked = best_companions(case.candidates(), companions)
        warnings = warned(ranked, warning)
        results[f"warned_{case.task}"].append(bool(warnings))
        if case.task == "companion":
            results["companions"].append(found(ranked, case.held))
            results["warned_rightly"] += [path in case.held for path in warnings]
    return {name: mean(values) for name, values in results.items() if values}


def show(title: str, figures: dict[str, float]) -> None:
    print(f"{title:24}", *(f"{name} {value:.3f}" for name, value in sorted(figures.items())), sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    by_figure = defaultdict(list)
    for clone in arguments.clones:
        figures = score(examples(clone, arguments.work, arguments.cases))
        show(clone.name, figures)
        for name, value in figures.items():
            by_figure[name].append(value)
    show("mean", {name: mean(values) for name, values in by_figure.items()})


if __name__ == "__main__":
    main()
