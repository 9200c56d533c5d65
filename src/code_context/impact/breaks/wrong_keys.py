"""Literals and records that are given a field which their type lacks, or are not given one that it requires."""

from collections.abc import Iterator

from tree_sitter import Node

from code_context.languages.typecheck import Mismatch, Source, TypeRules


def check_keys(rules: TypeRules, source: Source, node: Node) -> Iterator[Mismatch]:
    keys = rules.keys[node.type](source, node) if node.type in rules.keys else None
    if keys is None:
        return
    owner = f"`{keys.type_name}`" if keys.type_name else "the wanted type"
    named = filter(str.isidentifier, keys.given)
    unknown = [key for key in named if keys.allowed is not None and key not in keys.allowed]
    for key in unknown:
        yield Mismatch(keys.given[key], key, f"{owner} has no {keys.noun} `{key}`", keys.origin, keys.doubt)
    missing = [key for key in keys.required if key not in keys.given and key.isidentifier()]
    if missing and (keys.doubt or not unknown):  # A renamed field is one break.
        reason = f"{owner} requires the field `{missing[0]}`"
        yield Mismatch(keys.node, missing[0], reason, keys.origin, keys.missing_doubt)
