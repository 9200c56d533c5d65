"""A commit's code graph, areas, history and health. Nothing here names a language."""
