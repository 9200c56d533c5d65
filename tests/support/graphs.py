"""Small views of a graph, for comparing with expected values."""

from code_context.index.build import build_graph


def graph_of(repo, files=None, **settings):
    commit = repo.commit(files) if files else repo.git("rev-parse", "HEAD")
    return build_graph(repo.workspace(**settings), commit)


def edges(graph, kind="calls", path=None):
    """(using file, target id) for edges that cross files, without those to constructors."""
    found = (edge for each in ([path] if path else graph.code_paths) for edge in graph.edges_from(each))
    targets = ((edge.path, graph.symbol(edge.target)) for edge in found if edge.kind == kind)
    return {(user, target.id) for user, target in targets if target.path != user and target.kind != "constructor"}


def contents(graph):
    return {
        path: (file, graph.symbols(path), graph.edges_from(path), graph.unresolved(path), graph.links(path))
        for path, file in graph.files.items()
    }
