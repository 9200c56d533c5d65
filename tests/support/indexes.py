"""The index of a temporary repository."""

from code_context.index.index import build_index


def index_of(repo, previous=None, **settings):
    workspace = repo.workspace(**settings)
    return build_index(workspace, workspace.repo.commit("HEAD"), previous=previous)
