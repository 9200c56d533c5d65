"""Questions about the tree that the whole pass asks."""

import re

from code_context.index.graph import Graph
from code_context.index.roles import is_aside, is_test
from code_context.paths import folder_of


def marked_folders(graph: Graph, marker: str) -> set[str]:
    """The folders that hold a file whose name starts so."""
    is_marker = re.compile(rf"/(?:{marker})[^/]*$").search
    return {folder_of(path) for path in graph.files if is_marker(f"/{path}")}


def is_product(graph: Graph, path: str) -> bool:
    return not graph.files[path].skipped and not is_test(path) and not is_aside(path)


def file_word(path: str) -> str:
    """What every name of a file holds: `comment` for `views/_comment.html.erb`."""
    return path.rpartition("/")[2].lstrip("_").partition(".")[0]
