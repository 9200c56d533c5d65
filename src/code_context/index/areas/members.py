"""Which files the map holds, and which of them the configuration file places."""

from collections.abc import Iterable

from code_context.index.config import AreaRule, Config, matching
from code_context.index.graph import Graph
from code_context.languages import language_name

_NOT_PROGRAMS = (None, "CSS", "HTML", "SQL")


def code_files(graph: Graph, paths: Iterable[str]) -> list[str]:
    """Programs in any language, parsed or not. Empty files are left out."""
    files = (file for path in paths if (file := graph.files[path]).size > 0)
    return [f.path for f in files if f.language or (not f.skipped and language_name(f.path) not in _NOT_PROGRAMS)]


def pinned_files(config: Config, graph: Graph, paths: Iterable[str]) -> dict[AreaRule, set[str]]:
    """The first rule that matches a file takes it. A rule that matches none is left out."""
    pinned, free = {}, {path for path in paths if config.areas and not graph.files[path].skipped}
    for rule in config.areas:
        if rule.pin and (files := set(matching(rule.paths, free))):
            pinned[rule] = files
            free -= files
    return pinned
