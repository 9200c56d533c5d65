"""One side of a change, with the closer looks that a finder takes before it is certain. Each is paid for on use."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from code_context.groups import grouped
from code_context.impact.breaks.ignore_rules import IgnoreRules
from code_context.impact.breaks.stale_imports import module_name
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS, Symbol
from code_context.languages.checks import checks_of
from code_context.languages.word_lines import WordLines
from code_context.paths import ancestors, folder_of

if TYPE_CHECKING:
    from code_context.index.link.inspector import Inspector
    from code_context.index.link.sources import Sources


LONGEST_LINE = 500


class Side:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.ignore_rules = IgnoreRules(graph)
        self._types: dict[str, dict[str, Symbol]] = {}
        self._targets: dict[str, dict[tuple[int, str], set[str]]] = {}
        self.words = cache(self._cut_words)
        self.uncut_words = cache(lambda path: WordLines(self.text(path)))
        self.joined_sources = cache(self._joined_sources)
        self.ask_of_paths = cache(lambda question, *arguments: question(graph.files, *arguments))
        self.build_constraint = cache(self._build_constraint)
        self.is_open_module = cache(self._is_open_module)
        self._folders: dict[tuple[str, ...], list[str]] = {}
        self._module_names: dict[str, set[str]] = {}
        self._sources: dict[str, str] = {}
        self._kinds: dict[str, set[str]] = {}

    @cached_property
    def inspector(self) -> "Inspector":
        from code_context.index.link.inspector import Inspector  # Most warm runs need no linker.

        return Inspector(self.graph.world())

    @cached_property
    def sources(self) -> "Sources":
        from code_context.index.link.sources import Sources

        return Sources(self.graph)

    def release(self) -> None:
        if "sources" in vars(self):
            self.sources.release()
        if "inspector" in vars(self):
            self.inspector.release()

    def text(self, path: str) -> str:
        return self.graph.text(path) or ""

    def _cut_words(self, path: str) -> WordLines:
        """Each line is cut short, since patterns are matched against them."""
        return WordLines("\n".join(line[:LONGEST_LINE] for line in self.text(path).split("\n")))

    def lines(self, path: str) -> list[str]:
        return self.words(path).lines

    def line(self, path: str, number: int) -> str:
        return "".join(self.lines(path)[number - 1 : number])

    def lines_holding(self, path: str, text: str) -> Iterator[tuple[int, str]]:
        return self.words(path).holding(text)

    def _is_open_module(self, path: str) -> bool:
        checks, text = checks_of(path), self.text(path)
        return checks.makes_names(text) or checks.is_open_module(path, text)

    def _build_constraint(self, path: str) -> str:
        """Empty if every build holds the file, or the file is gone."""
        text = self.graph.text(path)
        if text is None or not self.graph.files[path].language:
            return ""
        return checks_of(path).build_constraint(path, text)

    def edge_kinds(self, path: str) -> set[str]:
        """Of the uses that a file makes."""
        if path not in self._kinds:
            self._kinds[path] = {edge.kind for edge in self.graph.edges_from(path)}
        return self._kinds[path]

    def source(self, symbol: Symbol) -> str:
        """With its decorators."""
        if symbol.id not in self._sources:
            self._sources[symbol.id] = "\n".join(self.lines(symbol.path)[symbol.first_line - 1 : symbol.end_line])
        return self._sources[symbol.id]

    def _joined_sources(self, *symbol_ids: str) -> WordLines:
        return WordLines("\n".join(map(self.source, filter(None, map(self.graph.symbol, symbol_ids)))))

    def targets_at(self, path: str, line: int, name: str) -> set[str]:
        if path not in self._targets:
            table = self._targets[path] = {}
            for edge in self.graph.edges_from(path):
                table.setdefault((edge.line, edge.name), set()).add(edge.target)
        return self._targets[path].get((line, name), set())

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def folders_of(self, files: tuple[str, ...]) -> list[str]:
        if files not in self._folders:
            self._folders[files] = list(dict.fromkeys(map(folder_of, files)))
        return self._folders[files]

    def module_names_in(self, folder: str) -> set[str]:
        """Without extensions and leading underscores."""
        if folder not in self._module_names:
            self._module_names[folder] = {module_name(path).lstrip("_") for path in self.files_in(folder)}
        return self._module_names[folder]

    @cached_property
    def folders(self) -> set[str]:
        return {above for folder in self._by_folder for above in ancestors(folder)}

    def unread_in(self, folder: str) -> list[str]:
        """Its files that were skipped, or have a syntax error."""
        return self._unread.get(folder, [])

    def owner_of(self, member: Symbol) -> Symbol | None:
        """The type, on this side, of a member of either. Its methods may be spread over the files of its folder."""
        name = member.qualified.rpartition(".")[0]
        owner = self.graph.symbol(f"{member.path}#{name}")
        if owner is None and name and member.parent is None:
            owner = self._types_in(folder_of(member.path)).get(name)
        return owner if owner and owner.kind in TYPE_KINDS else None

    def _types_in(self, folder: str) -> dict[str, Symbol]:
        if folder not in self._types:
            symbols = (symbol for path in self.files_in(folder) for symbol in self.graph.symbols(path))
            self._types[folder] = {symbol.qualified: symbol for symbol in symbols if symbol.kind in TYPE_KINDS}
        return self._types[folder]

    def descendants(self, *type_ids: str) -> Iterator[Symbol]:
        """The named types that inherit from one of these, directly or not."""
        family = list(type_ids)
        seen = set(type_ids)
        for ancestor in family:
            for edge in self.graph.edges_to(ancestor):
                child = self.graph.symbol(edge.source) if edge.kind == "inherits" else None
                if child and child.id not in seen:
                    seen.add(child.id)
                    family.append(child.id)
                    yield child

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return grouped(self.graph.files, folder_of)

    @cached_property
    def _unread(self) -> dict[str, list[str]]:
        return grouped((path for path, file in self.graph.files.items() if file.skipped or file.has_error), folder_of)
