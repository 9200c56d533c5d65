"""The list of tools."""

from collections.abc import Callable
from functools import wraps

from code_context.git.readonly import ReadOnlyGit
from code_context.impact.change import Change
from code_context.index.index import Index
from code_context.locate.word_index import WordIndex
from code_context.tools.corpus import Corpus
from code_context.tools.diff import DiffTool
from code_context.tools.files import FileTools
from code_context.tools.history import HistoryTools
from code_context.tools.locate import LocateTool
from code_context.tools.query import GraphQuery
from code_context.tools.ranked import RankedSearch
from code_context.tools.search import TextSearch
from code_context.tools.source import ServedFiles
from code_context.tools.symbols import SymbolTools
from code_context.tools.text import MAX_SECONDS, ToolError

Tool = Callable[..., str]
# Unbound, so that a server can describe them before there is an index.
METHODS: tuple[Tool, ...] = (
    LocateTool.locate,
    GraphQuery.graph_query,
    SymbolTools.symbol_context,
    SymbolTools.symbol_impact,
    TextSearch.search_text,
    RankedSearch.search_ranked,
    FileTools.read_file,
    FileTools.list_files,
    FileTools.token_tree,
    FileTools.signatures,
    DiffTool.read_diff,
    HistoryTools.hotspots,
    HistoryTools.co_change,
    HistoryTools.blame,
    HistoryTools.file_history,
    HistoryTools.contributors,
    HistoryTools.git,
)
# Said once in a prompt, to keep it out of every tool's description.
CONVENTIONS = "A tool's `path` is a file, or where several make sense a folder, a glob or an area's id."


class Toolbox:
    """Safe to share between threads. With a change, `index` is its head. `earlier` lends what it has read already."""

    def __init__(self, index: Index, change: Change | None = None, earlier: "Toolbox | None" = None) -> None:
        source = ServedFiles(index)
        self._corpus: Corpus = Corpus(index, earlier._corpus if earlier else None)
        self._query: GraphQuery = GraphQuery(source, earlier._query if earlier else None)
        self._words: WordIndex = earlier._words if earlier else WordIndex(index.workspace.cache)
        names = {"HEAD": index.commit}
        if change:
            names["BASE"] = change.base.commit
        graphs = [change.base.graph, index.graph] if change else [index.graph]
        search = TextSearch(source, self._corpus)

        def files_naming(name: str) -> list[str]:
            homes = [symbol.path for graph in graphs for symbol in graph.symbols_named(name)]
            return list(dict.fromkeys([*homes, *search.files_with(name)])) if homes else []

        self._parts = (
            self._query,
            LocateTool(source, self._words),
            RankedSearch(source, self._words),
            SymbolTools(source),
            search,
            FileTools(source),
            HistoryTools(source, ReadOnlyGit(index.workspace.repo, names, MAX_SECONDS, files_naming)),
            DiffTool(source, change) if change else None,
        )

    def tools(self) -> dict[str, Tool]:
        """Each returns bounded, redacted text, or raises ToolError."""
        names = (method.__name__ for method in METHODS)
        return {name: _checked(getattr(part, name)) for name in names for part in self._parts if hasattr(part, name)}


def _checked(tool: Tool) -> Tool:
    """JSON can spell half of a character, which neither git nor RE2 can be given."""

    @wraps(tool)
    def call(*arguments: object, **named: object) -> str:
        try:
            return tool(*arguments, **named)
        except UnicodeEncodeError:
            raise ToolError("An argument is not valid Unicode", "Write it again without escapes.") from None

    return call
