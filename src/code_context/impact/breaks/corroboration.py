"""A second proof, for languages in which libraries and builds put names into scope that no line mentions.

There, that the graph finds no fitting definition proves nothing. What proves a break is a comparison: the use stands as
it stood, it led to a definition of ours, the change alters that definition, and brings nothing to take its place.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property

from code_context.groups import grouped
from code_context.impact.breaks.comparison import Comparison
from code_context.impact.breaks.hierarchy import changes_outline
from code_context.impact.breaks.model import Break
from code_context.impact.breaks.receivers import answer_to
from code_context.impact.symbols import SymbolDiff
from code_context.index.model import TYPE_KINDS, Edge, Symbol, Unresolved, path_of
from code_context.languages import language_of
from code_context.languages.checks import checks_of
from code_context.languages.word_lines import WordLines

_LINES_OF_A_CALL = 60
_UNPROVEN = "a library or a build may supply what the graph does not find"
_EDITED = "the use is new or edited, so no earlier build vouches for what it means"
_NAMESAKE = "an imported library may have the name too"
_REPLACED = "the change adds another definition of the name"


class Corroboration:
    def __init__(self, sides: Comparison) -> None:
        self._sides = sides
        self._added = cache(self._added_lines)
        self._is_given = cache(self._is_given_by_the_change)
        self._conditional = cache(lambda path: checks_of(path).conditional_lines(sides.after.lines(path)))
        self._changed_names = cache(self._names_of_changed_targets)
        self._homes = cache(self._homes_by_namespace)
        self._dead_imports: dict[str, set[str]] = {}
        self._edits_libraries: dict[str, bool] = {}
        self._calls_its_name: dict[str, bool] = {}
        self._misread: dict[tuple[str, str], bool] = {}
        self._builds: dict[str, dict[str, str]] = {}
        self._rules: Mapping[str, Callable[[Break], Break | None]] = {
            "lost_names": self._lost,
            "hidden_losses": self._lost_out_of_sight,
            "wrong_arguments": self._misfit,
            "outgrown_calls": self._misfit,
            "visibility": self._hidden,
            "unimplemented": self._unimplemented,
            "stray_overrides": self._stray,
        }

    def weigh(self, finder: str, found: Break) -> Break | None:
        """The break, with a doubt unless it is proven. None if something plainly answers the use."""
        use = found.use
        home = self._home(found)
        checks = next((each for each in map(checks_of, (use.path, home)) if each.has_unlisted_names), None)
        if checks is None:
            return found
        rule = self._rules.get(finder)
        weighed = rule(found) if rule else _doubted(found, _UNPROVEN)
        builds = self._build_files(checks.build_files)
        if weighed is None or checks.is_left_out(use.path, builds):
            return None
        if not checks.are_built_together(use.path, self._sides.change.new_path(home), builds):
            return _doubted(weighed, "its build may use a released copy")
        if self._may_be_misread(use.name, self._sides.change.new_path(home)):
            return _doubted(weighed, "a syntax error may hide a definition")
        if any(checks.exclude_each_other(use.path, twin) for twin in self._twins(use.source)):
            return _doubted(weighed, "the file may be an old copy")
        if found.cause and any(self._twins(found.cause.symbol.id)):
            return _doubted(weighed, "another module or source set has a type of this name")
        if use.line in self._conditional(use.path):
            return _doubted(weighed, "no build may hold this branch")
        return weighed

    def _may_be_misread(self, name: str, home: str) -> bool:
        """Whether a file that the grammar fails on has an overload, or a declaration that the graph lacks."""
        side = self._sides.after
        if not self._sides.is_parsed(home) or not side.graph.files[home].has_error:
            return False
        if (name, home) not in self._misread:
            declarations = sum(checks_of(home).may_bring(name, line) for _, line in side.lines_holding(home, name))
            is_known = bool(side.graph.symbols_named_in(home, name))
            self._misread[name, home] = declarations > (1 if is_known else 0)
        return self._misread[name, home]

    def _twins(self, symbol_id: str) -> Iterator[str]:
        """The other files that define the outermost type around a symbol, in the same package."""
        path, _, qualified = symbol_id.rpartition("#")
        homes = self._homes(qualified.partition(".")[0]) if self._sides.is_parsed(path) else None
        in_package = homes.get(self._namespace(path), ()) if homes else ()
        return (home for home in in_package if home != path and language_of(home).is_akin(language_of(path)))

    def _homes_by_namespace(self, type_name: str) -> dict[str, list[str]]:
        """Empty unless several files define it."""
        namesakes = self._sides.head.symbols_named(type_name)
        homes = {each.path for each in namesakes if each.kind in TYPE_KINDS and each.qualified == each.name}
        return grouped(homes, self._namespace) if len(homes) > 1 else {}

    def _namespace(self, path: str) -> str:
        return self._sides.after.inspector.unit(path).facts.namespace

    def _home(self, found: Break) -> str:
        """The file of the definition that the use means, as far as that is known."""
        if found.cause:
            return found.cause.symbol.path
        if isinstance(found.use, Edge):
            return path_of(found.use.target) or found.use.path
        earlier = self._earlier_target(found.use)
        return earlier.path if earlier else found.use.path

    def _lost(self, found: Break) -> Break | None:
        sides, use = self._sides, found.use
        if self._is_lost_by_the_merge(use):
            return found
        if self._is_given_in_file(use):
            return None
        target = self._earlier_target(use)
        if target is None:
            return self._lost_on_a_new_line(found)
        is_imported = use.kind == "imports" or self._has_dead_import(use)
        if target not in sides.departed.get(target.name, ()):  # Its file's package or the user's imports changed.
            if found.doubt or (_needs_receiver(target) and not is_imported):
                return None
            return found if is_imported else _doubted(found, _UNPROVEN)
        if not is_imported and target.qualified in language_of(use.path).builtins:
            return None
        if not is_imported and self._may_wrap_a_namesake(use, target):
            return None if _is_inside(use, found.cause) else _doubted(found, _NAMESAKE)
        if _needs_receiver(target) and not is_imported:
            return self._lost_member(found, target)
        is_removed = found.cause is not None and found.cause.new is None
        if is_removed and self._changes_libraries(use.path):
            return _doubted(found, "the change edits the libraries, and one may have the name")
        if (
            is_removed
            and not is_imported
            and checks_of(use.path).may_be_extended((), sides.after.uncut_words(use.path))
        ):
            return _doubted(found, _NAMESAKE)
        return found

    def _lost_out_of_sight(self, found: Break) -> Break | None:
        """A base from outside cannot have had the name too: ours would have been marked as an override, or hidden."""
        use, target = found.use, self._earlier_target(found.use)
        old_line = self._sides.old_line(use.path, use.line)
        if target is None or not old_line or answer_to(self._sides, use, old_line) == "known":
            return None
        if _needs_receiver(target) or _has_successor(found) or self._has_dead_import(use):
            found = found._replace(doubt=self._sides.unseen_homes.of_symbol(target))
        return self._lost(found)

    def _lost_on_a_new_line(self, found: Break) -> Break | None:
        """Only its spelling ties the use to what was lost, so it counts only in a file that used the name."""
        sides, use = self._sides, found.use
        is_familiar = use.name in self._changed_names(sides.change.old_path(use.path))
        return _doubted(found, _EDITED) if is_familiar and not sides.head.symbols_named(use.name) else None

    def _names_of_changed_targets(self, old_path: str) -> set[str]:
        return {edge.name for edge in self._sides.base.edges_from(old_path) if edge.target in self._sides.diffs}

    def _lost_member(self, found: Break, target: Symbol) -> Break | None:
        sides, use = self._sides, found.use
        if any(_may_extend(sides, each) for each in self._arrivals.get(target.name, ())):
            return _doubted(found, _REPLACED) if _is_absent(use) else None
        answer = answer_to(sides, use, sides.old_line(use.path, use.line) or 0)
        if answer == "nothing" or (answer == "library" and _has_successor(found)):
            return found
        return _doubted(found, _UNPROVEN) if answer == "library" or _is_absent(use) else None

    def _misfit(self, found: Break) -> Break | None:
        sides, call = self._sides, found.use
        found = found._replace(doubt="")  # A definition in the caller's file replaces nothing here.
        if self._is_lost_by_the_merge(call):
            return found
        target = sides.head.symbol(call.target) if isinstance(call, Edge) else None
        earlier = self._earlier_target(call)
        if target is None or not any(map(self._is_redeclared, filter(None, (target, earlier)))):
            return None
        if self._is_given_in_file(call) and target.path != call.path:
            return None
        if earlier is None and sides.base.symbol(target.id) is None:
            return None  # Both are new, so the change takes nothing away.
        if earlier is None or self._is_call_edited(call):
            return _doubted(found, _EDITED)
        if checks_of(earlier.path).may_override(earlier.name, earlier.header):
            return _doubted(found, "a base class that is not ours may take the call")
        if self._may_wrap_a_namesake(call, earlier):
            return _doubted(found, _NAMESAKE)
        others = (each for each in self._arrivals.get(call.name, ()) if each.qualified != target.qualified)
        if any(_may_extend(sides, each) for each in others):
            return _doubted(found, _REPLACED)
        return found

    def _hidden(self, found: Break) -> Break | None:
        use = found.use
        if self._is_given_in_file(use):
            return None
        if self._earlier_target(use) is None:
            return _doubted(found, _EDITED)
        is_replaced = any(_may_extend(self._sides, each) for each in self._arrivals.get(use.name, ()))
        return _doubted(found, _REPLACED) if is_replaced else found

    def _unimplemented(self, found: Break) -> Break | None:
        sides, use = self._sides, found.use
        required = sides.head.symbol(use.target) if isinstance(use, Edge) else None
        if required is None or not (found.cause or required.name in sides.departed):
            return _doubted(found, _UNPROVEN)
        if not sides.old_line(use.path, use.line):
            return _doubted(found, _EDITED)
        checks = checks_of(required.path)
        if required.line in self._conditional(required.path):
            return _doubted(found, "the requirement may hold in other builds only")
        namesakes = sides.head.symbols_named(required.name) if checks.extensions_implement else []
        if any(_may_be_default(sides, each) for each in namesakes):
            return _doubted(found, "an extension may give the member")
        return found

    def _stray(self, found: Break) -> Break | None:
        return found if found.cause else _doubted(found, _UNPROVEN)

    def _earlier_target(self, use: Edge | Unresolved) -> Symbol | None:
        earlier = self._sides.old_edge(use.path, use.line, use.name)
        return self._sides.base.symbol(earlier.target) if earlier else None

    def _is_lost_by_the_merge(self, use: Edge | Unresolved) -> bool:
        """Whether the branch itself had nothing wrong with this name, so that it is the earlier build."""
        head = self._sides.change.head
        if head.graph.commit == self._sides.change.head_commit or self._sides.old_line(use.path, use.line):
            return False
        branch = head.after(self._sides.change.head_commit).graph
        edges = [edge for edge in branch.edges_from(use.path) if edge.name == use.name]
        has_failed = any(each.name == use.name for each in branch.unresolved(use.path))
        return bool(edges) and not has_failed and not any(edge.misfit for edge in edges)

    def _is_given_in_file(self, use: Edge | Unresolved) -> bool:
        """Whether the change gives the use's file a declaration or an import that may be the name's new meaning."""
        return self._is_given(use.path, use.name)

    def _is_given_by_the_change(self, path: str, name: str) -> bool:
        brings_any, added = self._added(path)
        return brings_any or any(checks_of(path).may_bring(name, line) for _, line in added.holding(name))

    def _added_lines(self, path: str) -> tuple[bool, WordLines]:
        """With whether one of them may bring any name."""
        file = self._sides.change.files.get(path)
        lines = [self._sides.after.line(path, number) for number in file.added_lines()] if file else []
        return any(map(checks_of(path).may_bring_any, lines)), WordLines("\n".join(lines))

    def _is_call_edited(self, call: Edge | Unresolved) -> bool:
        lines = self._sides.after.lines(call.path)[call.line - 1 : call.line + _LINES_OF_A_CALL]
        depth = 0
        for number, line in enumerate(lines, call.line):
            if not self._sides.old_line(call.path, number):
                return True
            depth += line.count("(") - line.count(")")
            if depth <= 0:
                break
        return False

    def _is_redeclared(self, symbol: Symbol) -> bool:
        """A type's constructor may be made of its fields."""
        return symbol.qualified in self._redeclared

    def _may_wrap_a_namesake(self, use: Edge | Unresolved, target: Symbol) -> bool:
        """A function that calls its own name often wraps a library's, and only argument types tell the two apart."""
        if target.kind not in ("function", "method") or target.parent is not None:
            return False
        if target.id not in self._calls_its_name:
            call = re.compile(rf"\b{re.escape(target.name)}(<.*>)? ?[({{]")
            self._calls_its_name[target.id] = len(call.findall(self._sides.before.source(target))) > 1
        return self._calls_its_name[target.id] and not self._is_imported(use, target)

    def _is_imported(self, use: Edge | Unresolved, target: Symbol) -> bool:
        path = self._sides.change.old_path(use.path)
        return any(edge.kind == "imports" and edge.target == target.id for edge in self._sides.base.edges_from(path))

    def _has_dead_import(self, use: Edge | Unresolved) -> bool:
        """An import is looked up with no type to infer, and says which definition is meant."""
        if use.path not in self._dead_imports:
            missing = self._sides.head.unresolved(use.path)
            imports = (each for each in missing if each.kind == "imports" and each.state != "unknown")
            self._dead_imports[use.path] = {each.name for each in imports if self._earlier_target(each)}
        return use.name in self._dead_imports[use.path]

    def _changes_libraries(self, path: str) -> bool:
        pattern = checks_of(path).library_lists
        if pattern not in self._edits_libraries:
            self._edits_libraries[pattern] = any(re.search(pattern, each) for each in self._sides.change.files)
        return self._edits_libraries[pattern]

    def _build_files(self, pattern: str) -> dict[str, str]:
        if pattern not in self._builds:
            head = self._sides.head
            paths = [path for path in head.files if re.search(pattern, path)]
            self._builds[pattern] = dict.fromkeys(paths, "") | head.texts(paths)
        return self._builds[pattern]

    @cached_property
    def _redeclared(self) -> set[str]:
        names = set()
        for diff in self._sides.change.symbols:
            if diff.symbol.kind in TYPE_KINDS or changes_outline(diff):
                names.add(diff.symbol.qualified)
                if diff.symbol.kind in ("field", "property", "constructor"):
                    names.add(diff.symbol.qualified.rpartition(".")[0])
        return names

    @cached_property
    def _arrivals(self) -> dict[str, list[Symbol]]:
        by_name = defaultdict(list)
        for diff in filter(_arrives, self._sides.change.symbols):
            by_name[diff.symbol.name].append(diff.symbol)
        return by_name


def _arrives(diff: SymbolDiff) -> bool:
    return diff.new is not None and diff.change != "modified"


def _doubted(found: Break, doubt: str) -> Break:
    return found._replace(doubt=found.doubt or doubt)


def _has_successor(found: Break) -> bool:
    """Who gives way to a library's definition removes their own, and does not rename it."""
    return found.cause is not None and found.cause.change == "renamed"


def _is_inside(use: Edge | Unresolved, cause: SymbolDiff | None) -> bool:
    return cause is not None and use.source == cause.symbol.id


def _is_absent(use: Edge | Unresolved) -> bool:
    return isinstance(use, Unresolved) and use.state == "absent"


def _needs_receiver(symbol: Symbol) -> bool:
    return symbol.qualified != symbol.name or checks_of(symbol.path).is_extension(symbol.name, symbol.header)


def _may_extend(sides: Comparison, symbol: Symbol) -> bool:
    """Whether it may be reached in ways that the graph does not follow, as a plain member of a class cannot."""
    owner = sides.head.symbol(symbol.parent or "")
    return owner is None or checks_of(symbol.path).is_extension(symbol.name, symbol.header)


def _may_be_default(sides: Comparison, symbol: Symbol) -> bool:
    """Whether it is in an extension of a library's protocol, which a constraint may tie to one of ours."""
    if symbol.parent is not None or symbol.qualified == symbol.name:
        return False
    owners = sides.head.symbols_named(symbol.qualified.split(".")[-2])
    return not any(owner.kind in ("class", "enum", "interface") for owner in owners)
