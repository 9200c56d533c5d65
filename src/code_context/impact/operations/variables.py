"""Environment variables that the product starts or ceases to read, or can no longer do without."""

import re
from collections import defaultdict
from collections.abc import Iterator

from code_context.frameworks.facts import declarations
from code_context.impact.change import Change
from code_context.impact.leftovers.computed_variables import built_from_parts
from code_context.impact.leftovers.search import SearchResult
from code_context.impact.operations.model import Row
from code_context.impact.operations.sides import DeclaredFact, both_sides, is_deployed

# The system, a runtime or a bundler sets these.
_AMBIENT = re.compile(
    r"(CI|HOME|PATH|USER|SHELL|TERM|LANG|PWD|TMPDIR|TZ|EDITOR|PAGER|DEV|PROD|SSR|MODE|TEST|VITEST|NODE_ENV|NO_COLOR"
    r"|(LOCAL)?APPDATA|(RAILS|RACK)_ENV|(XDG|LC|GITHUB_(?!CLIENT|APP|SECRET|TOKEN)|REQUEST|REMOTE|HTTP)_?\w*)$"
)


def variable_changes(change: Change) -> Iterator[Row]:
    before, after = map(_by_name, both_sides(change, "variable"))
    differing = before.keys() ^ after.keys()
    elsewhere = _read_elsewhere(change, differing, set(after)) if differing else set()
    elsewhere |= built_from_parts(change, before.keys() - after.keys() - elsewhere)
    for name, reads in after.items():
        path, fact = next((each for each in reads if each.fact.must_exist), reads[0])
        if name not in before and name not in elsewhere:
            yield Row("variable", "added", name, _introduced(name, reads), path, fact.line, _is_required(reads))
        elif name in before and _is_required(reads) and not _is_required(before[name]):
            yield Row("variable", "changed", name, f"variable `{name}` is now required", path, fact.line, warn=True)
    for name, reads in before.items():
        if name not in after and name not in elsewhere:
            path, fact = reads[0]
            yield Row(
                "variable", "removed", name, f"variable `{name}` is no longer read", path, fact.line, in_base=True
            )


def _by_name(declared: list[DeclaredFact]) -> dict[str, list[DeclaredFact]]:
    found = defaultdict(list)
    for each in declared:
        if not _AMBIENT.match(each.fact.name):
            found[each.fact.name].append(each)
    return dict(found)


def _is_required(reads: list[DeclaredFact]) -> bool:
    """Code that also reads it gently, on a line of its own, most likely tests whether it is set."""
    strict = {(path, fact.line) for path, fact in reads if fact.must_exist}
    return strict == {(path, fact.line) for path, fact in reads} and not any(fact.has_default for _, fact in reads)


def _introduced(name: str, reads: list[DeclaredFact]) -> str:
    if _is_required(reads):
        return f"new required variable `{name}`"
    if any(fact.has_default for _, fact in reads):
        return f"new variable `{name}` (has a default)"
    if any(fact.alias for _, fact in reads):
        return f"new variable `{name}`"  # It is read through a constant, where we do not look.
    return f"new variable `{name}` (no default where it is read)"


def _read_elsewhere(change: Change, names: set[str], read_now: set[str]) -> set[str]:
    """The names that the other side's code has too, perhaps in a way that no rule knows."""
    known: set[str] = set()
    texts = SearchResult(change, names).texts
    earlier = change.base.graph.texts(change.old_path(path) for path in texts if path in change.files)
    for path, text in texts.items():
        if not is_deployed(path):
            continue
        is_code = bool(change.head.graph.files[path].language)
        if path not in change.files:
            known.update(fact.name for fact in declarations(path, text, ["variable"]))
            known.update(_quoted(text) if is_code else ())
        elif is_code:
            known |= _quoted(text) - read_now
            known |= _quoted(earlier.get(change.old_path(path), "")) & read_now
    return known


def _quoted(text: str) -> set[str]:
    return set(re.findall(r"""["']([A-Z][A-Z0-9_]+)["']""", text))
