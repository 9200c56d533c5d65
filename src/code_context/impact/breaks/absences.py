"""Uses whose name the graph finds nowhere, and the proof that nothing out of its sight supplies it.

The proof has three steps, cheapest first:
1. The finder knows no way in which the scope could have the name.
2. The scope does not leak: in the base, no use passes step 1 there. One that did would show names from elsewhere.
3. No line of the repository looks as if it gives the name.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from code_context.git.grep import MatchedLine
from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.mentions import lines_naming, may_give_any
from code_context.impact.breaks.side import Side
from code_context.index.model import Unresolved
from code_context.index.roles import is_fixture
from code_context.languages import language_of
from code_context.languages.checks import checks_of

if TYPE_CHECKING:
    from code_context.index.link.inspector import Miss

# On each side, for each finder. A proof may read whole files, and real breaks do not come in thousands.
MOST_PROOFS = 2_000


class Proof(NamedTuple):
    scopes: frozenset[str]  # The kinds of `Miss` that the finder judges.
    may_exist: Callable[[Side, Unresolved, "Miss"], bool]
    may_give: Callable[[Side, Unresolved, "Miss", MatchedLine], bool]


def proven_absent(sides: Comparison, proof: Proof) -> Iterator[tuple[Unresolved, "Miss"]]:
    before, after = _FirstStep(sides.before, proof), _FirstStep(sides.after, proof)
    leaks: dict[Hashable, bool] = {}
    suspects = []
    for use in sides.newly_absent:
        if miss := after.unexplained(use):
            scope = _scope_key(miss)
            if scope not in leaks:
                leaks[scope] = _leaks(sides, before, miss)
            if not leaks[scope]:
                suspects.append((use, miss))
    sides.cut_short |= before.is_spent or after.is_spent
    found = lines_naming(sides.change, {miss.name for _, miss in suspects})
    telling: dict[Hashable, list[MatchedLine]] = {}  # Many scopes may miss one name.
    is_given: dict[Hashable, bool] = {}
    for use, miss in suspects:
        key = (_scope_key(miss), miss.name)
        if key not in is_given:
            asked = language_of(use.path), miss.name
            if asked not in telling:
                telling[asked] = may_give_any(sides.after, checks_of(use.path), miss.name, found[miss.name])
            is_given[key] = any(proof.may_give(sides.after, use, miss, mention) for mention in telling[asked])
        if not is_given[key]:
            yield use, miss


class _FirstStep:
    def __init__(self, side: Side, proof: Proof) -> None:
        self._side, self._proof = side, proof
        self._may_exist: dict[Hashable, bool] = {}

    @property
    def is_spent(self) -> bool:
        return len(self._may_exist) >= MOST_PROOFS

    def unexplained(self, use: Unresolved) -> "Miss | None":
        file, checks = self._side.graph.files[use.path], checks_of(use.path)
        scopes = checks.closed_scopes & self._proof.scopes
        if not scopes or not file.language or file.has_error or is_fixture(use.path):
            return None
        if self.is_spent or checks.is_predefined(use.name, use.kind):
            return None
        miss = self._side.inspector.miss(use)
        if miss is None or miss.scope not in scopes:
            return None
        # Only a member's chances depend on the line that uses it.
        key = use if miss.types else (use.path, use.kind, miss)
        if key not in self._may_exist:
            self._may_exist[key] = self._proof.may_exist(self._side, use, miss)
        return None if self._may_exist[key] else miss


def _scope_key(miss: "Miss") -> Hashable:
    return tuple(each.symbol_id for each in miss.types) or (miss.scope, miss.files)


def _leaks(sides: Comparison, before: _FirstStep, miss: "Miss") -> bool:
    base = sides.base
    own = [sides.change.old_path(path) for path in miss.files]
    users = [] if miss.scope == "bare" else [user for path in own for user in base.users(path)]
    for path in dict.fromkeys([*own, *users]):
        for use in base.unresolved(path):
            old = before.unexplained(use) if use.state == "absent" else None
            if old and _is_same_scope(old, miss):
                return True
    return before.is_spent


def _is_same_scope(old: "Miss", new: "Miss") -> bool:
    if old.types or new.types:
        return _scope_key(old) == _scope_key(new)
    return not set(old.files).isdisjoint(new.files)
