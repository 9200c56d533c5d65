"""Follows names and types across files, once for every language.

The linker is one object, built as a chain of classes because they call each other on the hot path. Each adds a layer:

Memoizer        memo.py             remembers each result with what it was derived from, and cuts cycles
Names           names.py            finds a definition by name: in a scope, a module, a namespace or the prelude
WildcardSearch  wildcard_search.py  finds it behind wildcard imports and re-exports
Types           types.py            what a name holds; instances, type arguments and ancestors
Members         members.py          a member of any value, with what its type variables stand for
Calls           calls.py            which overload a call means, and what it returns
Linker          evaluate.py         evaluates the expressions of `languages/facts.py`

`edges.py` asks the linker about each use in a file. `staleness.py` says which of the answers an edit may change.
"""
