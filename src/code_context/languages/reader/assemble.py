"""Freezes what was read into `Facts`."""

from collections.abc import Sequence

import msgspec

from code_context.languages import facts as f
from code_context.languages.reader.comments import Comments
from code_context.languages.reader.outline import outline, owner_name
from code_context.languages.reader.reader import Reader
from code_context.languages.reader.scopes import DefinitionDraft, Lazy, UseKey


def assemble(reader: Reader, comments: Comments, first_code_row: int) -> tuple[f.Facts, f.Digest, list[f.Outline]]:
    definitions = []
    wildcards = _forced(reader, reader.scopes.file.wildcards)
    for draft in reader.drafts:  # Reading one may add more.
        definitions.append(_definition(reader, draft))
    outlines = outline(reader, comments)
    _label(reader, definitions, outlines)
    global_names = _globals(reader, definitions)
    facts = f.Facts(
        uses=msgspec.msgpack.encode(_uses(reader)),
        expressions=list(reader.table),
        definitions=definitions,
        members=_positions(reader.scopes.file.members or {}),
        exports=None if reader.exports is None else _positions(reader.exports),
        wildcards=wildcards,
        namespace=reader.namespace,
        globals=global_names,
        incomplete=reader.incomplete,
        damaged_names=frozenset(reader.damaged_names),
    )
    complexities = [symbol.complexity for symbol in outlines.values() if symbol.complexity]
    digest = f.Digest(
        lines=_line_count(reader.source),
        symbols=len(outlines),
        functions=len(complexities),
        complexity=sum(complexities),
        max_complexity=max(complexities, default=0),
        doc=reader.doc or comments.of_file(first_code_row),
        names=tuple(dict.fromkeys(symbol.name for symbol in outlines.values())),
        provides=tuple(global_names),
        has_tests=reader.has_tests,
    )
    return facts, digest, list(outlines.values())


def _line_count(source: bytes) -> int:
    breaks = source.count(b"\n")
    return breaks if not source or source.endswith(b"\n") else breaks + 1


def _label(reader: Reader, definitions: list[f.Definition], outlines: dict[int, f.Outline]) -> None:
    """Fill in what only the outline settles."""
    seen: dict[str, int] = {}
    for draft, definition in zip(reader.drafts, definitions, strict=True):
        definition.flags = draft.flags
        if symbol := outlines.get((draft.shown_as or draft).index):
            definition.flags &= ~f.HIDDEN
            definition.label, definition.line = symbol.label, symbol.line
        else:
            seen[draft.name] = count = seen.get(draft.name, 0) + 1
            definition.label = f"{draft.name}#{count}"


def _forced(reader: Reader, lazies: Sequence[Lazy] | None) -> tuple[int, ...]:
    return tuple([reader.force(lazy) for lazy in lazies]) if lazies else ()


def _positions(members: dict[str, list[DefinitionDraft]]) -> dict[str, tuple[int, ...]]:
    return {name: tuple([draft.index for draft in drafts]) for name, drafts in members.items()}


def _definition(reader: Reader, draft: DefinitionDraft) -> f.Definition:
    if draft.type is not None:
        value = reader.force(draft.type)
    else:
        value = reader.either(draft.values) if draft.values else f.UNKNOWN
    parent, inner = draft.outer.definition, draft.inner
    return f.Definition(
        name=draft.name,
        kind=draft.kind,
        label="",
        parent=parent.index if parent else -1,
        flags=0,
        line=0,
        value=draft.wrap(value) if draft.wrap else value,
        declared=f.UNKNOWN if draft.declared is None else reader.force(draft.declared),
        owner=f.UNKNOWN if draft.owner is None else reader.force(draft.owner),
        global_name="",
        parameters=None if draft.parameters is None else tuple(draft.parameters),
        parameter_types=_forced(reader, draft.parameter_types),
        type_parameters=draft.type_parameters,
        bases=tuple([base() for base in draft.bases]) if draft.bases else (),
        members=None if inner is None or inner.members is None else _positions(inner.members),
        wildcards=_forced(reader, inner.wildcards) if inner else (),
    )


def _uses(reader: Reader) -> list[f.Use]:
    lines: dict[UseKey, list[int]] = {}
    for key, row in reader.uses.values():
        if key in lines:
            lines[key].append(row + 1)
        else:
            lines[key] = [row + 1]
    return [f.Use(*key, sorted(set(found)) if len(found) > 1 else found) for key, found in lines.items()]


def _globals(reader: Reader, definitions: list[f.Definition]) -> dict[str, tuple[int, ...]]:
    """The names by which other files can find definitions without naming this file."""
    found: dict[str, list[int]] = {}

    def provide(name: str, *index: int) -> None:
        if "\n" not in name:  # Recovery from a syntax error can leave one there, and names are stored as lines.
            found.setdefault(name, []).extend(index)

    def provide_namespace(name: str) -> None:
        while name:
            provide(f"{name}.")
            name = name.rpartition(".")[0]

    provide_namespace(reader.namespace)
    for draft, definition in zip(reader.drafts, definitions, strict=True):
        around = draft.outer.holder.definition
        if draft.outer.holder.members is None or draft.flags & f.FILE_LOCAL:
            continue
        key = f.CONSTRUCTOR if draft.kind == "constructor" else draft.name
        if owner := owner_name(draft):
            provide(f"+{owner}.{key}", draft.index)  # An extension block has no name, and so gives its bases.
            if reader.language.structural_interfaces:
                provide(f"+{owner}.*", draft.index)
        elif around is not None and around.flags & f.OPEN:
            provide(f"+{around.name}.{key}", draft.index)
        elif reader.language.structural_interfaces and around is not None and around.kind == "interface":
            provide(f"?{key}", draft.index)
        if draft.name == f.SHARED_WILDCARD:
            provide(draft.name, draft.index)
            continue
        if draft.flags & f.OPEN and draft.bases:
            provide(f"+{draft.name}.", draft.index)
        if not reader.language.global_names or owner or not draft.name:
            continue
        in_open_type = around is not None and around.flags & f.OPEN and draft.kind in f.CONTAINERS
        if around is None or around.kind == "namespace" or in_open_type:
            prefix = definitions[around.index].global_name if around else reader.namespace
            definition.global_name = ".".join(filter(None, (prefix, draft.qualifier, draft.name)))
            if draft.kind == "namespace":
                provide_namespace(definition.global_name)
            else:
                provide(definition.global_name, draft.index)
    return {name: tuple(indexes) for name, indexes in found.items()}
