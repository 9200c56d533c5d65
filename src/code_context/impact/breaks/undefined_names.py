"""New uses of a name that nothing defines: an import from our own module, a qualified name, or a bare one."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import TYPE_CHECKING

from code_context.git.grep import MatchedLine
from code_context.impact.breaks.absences import Proof, proven_absent
from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.generated_code import may_be_generated, may_generate
from code_context.impact.breaks.missing_modules import may_be_built
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.side import Side
from code_context.index.model import Unresolved
from code_context.index.roles import is_aside
from code_context.languages import language_of
from code_context.languages.checks import checks_of
from code_context.paths import folder_of, join, stem_of

if TYPE_CHECKING:
    from code_context.index.link.inspector import Miss


def find(sides: Comparison) -> Iterator[Break]:
    for use, miss in proven_absent(sides, Proof(frozenset({"bare", "module", "package"}), _may_exist, _may_give)):
        yield Break(use, _reason(sides.after, miss))


def _reason(side: Side, miss: "Miss") -> str:
    if miss.scope == "bare":
        return f"`{miss.name}` is not defined"
    if miss.scope == "package":
        return f"`{miss.name}` is not defined in the package at `{folder_of(miss.files[0]) or '.'}`"
    if _is_unexported(side, miss):
        return f"`{miss.files[0]}` does not export `{miss.name}`"
    return f"`{miss.name}` is not defined in `{miss.files[0]}`"


def _may_exist(side: Side, use: Unresolved, miss: "Miss") -> bool:
    if miss.scope == "module":
        return _module_may_have(side, miss)
    checks = checks_of(use.path)
    if miss.scope == "bare" and checks.may_be_in_scope(miss.name, use.kind, side.words(use.path)):
        return True
    return language_of(use.path).global_names and may_be_generated(side, miss.name, miss.files)


def _module_may_have(side: Side, miss: "Miss") -> bool:
    path = miss.files[0]
    checks = checks_of(path)
    if side.is_open_module(path):
        return True
    if checks.may_be_mistaken(path, side.files_in(folder_of(path))):
        return True
    # A stub, or the same module for another platform, may be the one that is meant.
    siblings = [each for each in side.files_in(folder_of(path)) if basename(each).startswith(f"{stem_of(path)}.")]
    others = side.graph.texts(each for each in siblings if each != path and not side.graph.links(each).get(path))
    if any(miss.name in other for other in others.values()):
        return True
    # An example's folder is often named after the library that it shows.
    if checks.is_package(path) and (is_aside(path) or may_be_built(side, join(folder_of(path), miss.name), path)):
        return True
    return not _is_unexported(side, miss) and _is_named_at_top_level(side, path, miss.name)


def _is_unexported(side: Side, miss: "Miss") -> bool:
    path = miss.files[0]
    if not language_of(path).explicit_exports:
        return False
    namesakes = side.graph.symbols_named_in(path, miss.name)
    return any(symbol.qualified == miss.name and not symbol.exported for symbol in namesakes)


def _is_named_at_top_level(side: Side, path: str, name: str) -> bool:
    """Such a line may define the name in a way that the parser does not follow."""
    word = re.compile(rf"(?<![\w.]){re.escape(name)}(?!\w)")
    checks = checks_of(path)
    for number, line in side.lines_holding(path, name):
        if word.search(line):
            around = side.graph.symbol_at(path, number)
            if around is None or around.kind == "variable" or checks.declares_global(line):
                return True
    return False


def _may_give(side: Side, use: Unresolved, miss: "Miss", mention: MatchedLine) -> bool:
    if checks_of(use.path).attaches(miss.name, mention.text):
        return True
    if miss.scope == "module":
        return checks_of(use.path).extends_elsewhere(side.text(mention.path), "") and mention.path != use.path
    return language_of(use.path).global_names and may_generate(side, mention.path, miss.files)
