"""The tests to run first."""

from collections import Counter

from code_context.impact.change import Change
from code_context.impact.model import SuggestedTest
from code_context.index.paths import is_test_case

_MOST = 20


def tests(change: Change) -> list[SuggestedTest]:
    graph = change.head.graph
    reasons = {path: "changed" for path in change.files if is_test_case(path) and path in graph.files}
    uses: Counter[str] = Counter()
    for diff in change.symbols:
        for edge in graph.edges_to(diff.new.id) if diff.new else ():
            if is_test_case(edge.path):
                uses[edge.path] += 1
                reasons.setdefault(edge.path, f"uses `{diff.symbol.qualified}`")
    best = sorted(reasons, key=lambda path: (path not in change.files, -uses[path], path))
    return [SuggestedTest(path, reasons[path]) for path in best[:_MOST]]
