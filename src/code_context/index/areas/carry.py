"""Keeping a map across commits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from code_context.git.log import pair_moves
from code_context.index.areas.members import code_files, pinned_files
from code_context.index.areas.model import Area, AreaMap, folders_above
from code_context.index.areas.names import capitalised, claim, id_wishes, segments, slug
from code_context.index.areas.subjects import Subjects
from code_context.index.areas.words import folder_of, shared_depth
from code_context.index.config import Config
from code_context.index.graph import Graph
from code_context.index.paths import is_test


def successors(groups: Sequence[Sequence[str]], previous: AreaMap) -> dict[int, Area]:
    """For each group of files that is mostly an earlier area, that area. A moved file is known by its name."""
    present = {path for files in groups for path in files}
    vanished = [path for path in previous.homes if path not in present]
    new = [path for files in groups for path in files if path not in previous.homes]
    moves = pair_moves({path: f"old {path}" for path in vanished}, {path: f"new {path}" for path in new})
    homes = previous.homes | {now: previous.homes[old] for old, now in moves.items()}
    overlaps = []
    for number, files in enumerate(groups):
        for area_id, shared in Counter(homes[path].id for path in files if path in homes).items():
            if (area := previous.get(area_id)) and shared * 2 > min(len(files), len(area.files)):
                overlaps.append((-shared / (len(files) + len(area.files) - shared), number, area_id, area))
    found: dict[int, Area] = {}
    used = set()
    for overlap, number, area_id, area in sorted(overlaps, key=lambda row: row[:3]):
        if -overlap >= 0.3 and number not in found and area_id not in used:
            found[number] = area
            used.add(area_id)
    return found


def follow_change(areas: AreaMap, before: Graph, after: Graph, config: Config) -> AreaMap:
    """The same areas, with the files of `after`. No file that stays changes area; an emptied area stays, empty."""
    gone = {path: before.files[path].blob for path in areas.homes if path not in after.files}
    added = [path for path in after.files if path not in areas.homes and before.files.get(path) != after.files[path]]
    pinned = pinned_files(config, added)
    new = [path for path in code_files(after, added) if not any(path in files for files in pinned.values())]
    if not (gone or new or pinned):
        return areas
    by_id = {area.id: area for area in areas.areas}
    taken = {entry.id for entry in areas.parents} | set(by_id)
    names = {area.name.casefold() for area in areas.areas}
    homes = {path: area.id for path, area in areas.homes.items() if path not in gone}

    def found(wishes: list[str], name: str, description: str = "") -> str:
        area_id = claim(wishes, taken, "-")
        by_id[area_id] = Area(area_id, claim([name], names, " "), (), description=description)
        return area_id

    for rule, files in pinned.items():
        known = next((area.id for area in areas.areas if area.name == rule.name), None)
        homes.update(dict.fromkeys(files, known or found([rule.id or slug(rule.name)], rule.name, rule.description)))
    moves = pair_moves(gone, {path: after.files[path].blob for path in new})
    homes.update({now: areas.homes[old].id for old, now in moves.items()})
    neighbours: dict[str, Counter[str]] = defaultdict(Counter)
    for path, area_id in homes.items():
        neighbours[folder_of(path)][area_id] += 1
    founded: dict[str, str] = {}
    for path in sorted(path for path in new if path not in homes and not is_test(path)):
        folder = _outermost_new(path, areas)
        if not (home := _place(path, after, homes, neighbours, areas)):
            label = capitalised((segments(folder) or ["core"])[-1])
            home = founded[folder] = founded.get(folder) or found(id_wishes(folder, "core"), label)
        homes[path] = home
    if tests := [path for path in new if path not in homes]:
        subjects = Subjects(after, [path for path in homes if not is_test(path)])
        for path in tests:
            subject = subjects.by_name(path) or subjects.by_use(path)
            if not (home := homes[subject] if subject else _place(path, after, homes, neighbours, areas)):
                home = founded["tests"] = founded.get("tests") or found(["tests"], "Tests")
            homes[path] = home
    members: dict[str, list[str]] = defaultdict(list)
    for path in sorted(homes):
        members[homes[path]].append(path)
    return AreaMap(tuple(replace(by_id[key], files=tuple(members[key])) for key in sorted(by_id)), areas.parents)


def _outermost_new(path: str, areas: AreaMap) -> str:
    """The outermost folder above a file in which no area had code."""
    return [folder_of(path), *takewhile(lambda folder: folder not in areas.folders, folders_above(path))][-1]


def _place(
    path: str, graph: Graph, homes: dict[str, str], neighbours: dict[str, Counter[str]], areas: AreaMap
) -> str | None:
    """The area of its folder; of several, the one that it is most linked with."""
    beside = neighbours.get(folder_of(path), Counter())
    linked = [other for other in (*graph.links(path), *graph.users(path)) if other in homes]
    if not beside and (around := areas.area_around(path)):
        return around.id
    near = (other for other in linked if homes[other] in beside or (not beside and shared_depth(other, path)))
    votes = Counter(homes[other] for other in near) or beside
    return min(votes, key=lambda area_id: (-votes[area_id], area_id), default=None)
