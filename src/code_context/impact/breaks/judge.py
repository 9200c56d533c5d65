"""Runs every finder, excuses what the code is ready for, and leaves one break for each use."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.corroboration import Corroboration
from code_context.impact.breaks.expected_failures import expects_failure
from code_context.impact.breaks.hierarchy import changes_outline
from code_context.impact.breaks.model import Break
from code_context.impact.change import Change
from code_context.index.model import Edge
from code_context.index.roles import is_test
from code_context.languages.checks import checks_of


def _always(sides: Comparison) -> bool:
    return True


def _has_absent_names(sides: Comparison) -> bool:
    return bool(sides.newly_absent)


def _changes_declarations(sides: Comparison) -> bool:
    """Whether the change does more than edit bodies and add functions."""
    others = (diff for diff in sides.change.symbols if diff.old or diff.symbol.kind != "function")
    return any(diff.change != "modified" or changes_outline(diff) for diff in others)


# Each finder's module, which is imported only for a change that can have its kind of break.
# Where two find a break in the same use, the later one knows more, and has the word.
FINDERS: Mapping[str, Callable[[Comparison], bool]] = {
    "changed_forms": _changes_declarations,
    "unchecked_arguments": _changes_declarations,
    "undefined_names": _has_absent_names,
    "missing_members": _has_absent_names,
    "missing_modules": _always,
    "hidden_losses": _changes_declarations,
    "called_modules": _always,
    "lost_names": _always,
    "outgrown_calls": _changes_declarations,
    "wrong_arguments": _always,
    "wrong_types": _always,
    "duplicates": _always,
    "visibility": _always,
    "unimplemented": _changes_declarations,
    "implicit_implementers": _changes_declarations,
    "stray_overrides": _changes_declarations,
    "narrow_overrides": _changes_declarations,
    "wrong_overrides": _changes_declarations,
    "abstract_calls": _changes_declarations,
    "wider_exceptions": _changes_declarations,
    "platform_files": _changes_declarations,
    "platform_variants": _changes_declarations,
    "lost_files": _always,
}


class Verdict(NamedTuple):
    """Lines are those of `change.head`. Tests come last in each list, and no use is in two of them."""

    certain: list[Break]
    doubtful: list[Break]  # Each says why in `doubt`.
    expected: list[Break]  # Would be certain, but the code around the use is ready for the error.
    cut_short: bool  # A finder reached one of its limits, so there may be more.


def judge(change: Change) -> Verdict:
    sides = Comparison(change)
    by_use = {each.use: each for each in _found(sides)}
    sides.before.release()
    sides.after.release()
    found = _without_spare_fallbacks(list(by_use.values()))
    texts = sides.head.texts(each.use.path for each in found)
    unchecked = {path for path, text in texts.items() if checks_of(path).is_unchecked(text)}
    guarded = {each.use for each in found if expects_failure(sides.after.lines(each.use.path), each.use)}
    # Where an import may fail, the code is ready to do without the name.
    optional = {(use.path, use.name) for use in guarded if use.kind == "imports"}
    certain, doubtful, expected = [], [], []
    for each in found:
        if each.use in guarded:
            if not each.doubt:
                expected.append(each)
        elif (each.use.path, each.use.name) in optional:
            doubtful.append(each._replace(doubt="the code is ready for its import to fail"))
        elif not checks_of(each.use.path).is_built(each.use.path):
            doubtful.append(each._replace(doubt="no build holds this file"))
        elif isinstance(each.use, Edge) and each.use.path in unchecked:
            doubtful.append(each._replace(doubt="the file's types are not checked"))
        elif each.doubt:
            doubtful.append(each)
        elif each.use.path in change.unread:
            doubtful.append(each._replace(doubt="the file's latest edits were not read"))
        else:
            certain.append(each)
    taken = {(each.use.path, each.use.line) for each in certain}
    doubtful = [each for each in doubtful if (each.use.path, each.use.line) not in taken]
    certain, doubtful, expected = map(_one_for_each_use, (certain, doubtful, expected))
    return Verdict(certain, doubtful, expected, sides.cut_short)


def _found(sides: Comparison) -> Iterator[Break]:
    corroboration = Corroboration(sides)
    for name, applies in FINDERS.items():
        if applies(sides):
            found = import_module(f"{__package__}.{name}").find(sides)
            yield from filter(None, (corroboration.weigh(name, each) for each in found))


def _without_spare_fallbacks(found: Sequence[Break]) -> list[Break]:
    named = {(each.use.path, each.lost_file) for each in found if not each.is_fallback and not each.doubt}
    return [each for each in found if not each.is_fallback or (each.use.path, each.lost_file) not in named]


def _one_for_each_use(found: Sequence[Break]) -> list[Break]:
    """An import counts only if its file has no other use of what it brings."""
    imports = [each for each in found if each.use.kind == "imports"]
    # In some languages the path in an import is a reference too.
    imported = {_site(each) for each in imports}
    uses = [each for each in found if each.use.kind == "calls" or _site(each) not in imported]
    uses.sort(key=lambda each: each.use.kind == "calls")
    used = {(each.use.path, key) for each in uses for key in (each.use.name, each.reason, each.lost_file)}

    def is_used(imported: Break) -> bool:
        brought = imported.lost_file if imported.whole_file else imported.reason
        return (imported.use.path, imported.use.name) in used or (imported.use.path, brought) in used

    kept = [*(each for each in imports if not is_used(each)), *uses]
    # `Lib.load()` is one use, though both of its names went with their file.
    by_site = {(each.use.path, each.use.line, each.lost_file or each.use.name): each for each in kept}
    return [by_site[site] for site in sorted(by_site, key=lambda site: (is_test(site[0]), site))]


def _site(found: Break) -> tuple[str, int, str]:
    return found.use.path, found.use.line, found.use.name
