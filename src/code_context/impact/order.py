"""An order in which to read the changed files: code before the code that uses it, then tests, then the rest."""

from code_context.impact.change import Change
from code_context.index.paths import is_document, is_test


def reading_order(change: Change) -> list[str]:
    graph = change.head.graph

    def stage(path: str) -> int:
        parsed = path in graph.files and graph.files[path].language
        return 3 if is_document(path) else 1 if is_test(path) else 0 if parsed else 2

    by_size = sorted(change.files, key=lambda path: (-change.files[path].added - change.files[path].deleted, path))
    waiting = {path for path in by_size if stage(path) == 0}
    code: list[str] = []
    # Depth first, without recursion: a file is listed once all that it uses has been.
    stack = [(path, False) for path in reversed(by_size)]
    while stack:
        path, ready = stack.pop()
        if ready:
            code.append(path)
        elif path in waiting:
            waiting.remove(path)
            stack += [(path, True), *((used, False) for used in sorted(waiting.intersection(graph.links(path))))]
    return [*code, *sorted(filter(stage, by_size), key=stage)]
