"""The map must explain a repository's calls better than its folders do. Where it does not yet, groups are joined."""

from collections import Counter
from collections.abc import Mapping

from code_context.index.areas.cluster import Group, Scale
from code_context.index.areas.words import folder_of, stem_of
from code_context.index.graph import Graph

_MARGIN = 0.005
_MOST_MOVES = 40
Pairs = Counter[tuple[str, str]]


def tighten(groups: list[Group], graph: Graph, stands_for: Mapping[str, str], scale: Scale) -> list[Group]:
    """Every move is one more near tie that a commit could tip, so this stops as soon as the folders are beaten."""
    calls = {
        (min(path, used), max(path, used))
        for path in stands_for
        for used, link in graph.links(path).items()
        if link.calls and used in stands_for
    }
    if not calls:
        return groups
    goal = _modularity(Counter((folder_of(first), folder_of(second)) for first, second in calls)) + _MARGIN
    pairs = Counter((stands_for[first], stands_for[second]) for first, second in calls)
    groups = list(groups)
    for _ in range(_MOST_MOVES):
        home = {path: f"/{number}" for number, group in enumerate(groups) for path in group.files}
        between: Pairs = Counter()
        for (first, second), count in pairs.items():
            between[home.get(first) or folder_of(first), home.get(second) or folder_of(second)] += count
        if _modularity(between) >= goal or not _move_best(groups, pairs, scale):
            break
    return groups


def _modularity(pairs: Pairs) -> float:
    total, degrees = pairs.total(), Counter[str]()
    for (first, second), count in pairs.items():
        degrees[first] += count
        degrees[second] += count
    inside = sum(count for (first, second), count in pairs.items() if first == second)
    return inside / total - sum(degree**2 for degree in degrees.values()) / (2 * total) ** 2


def _move_best(groups: list[Group], pairs: Pairs, scale: Scale) -> bool:
    """Move the group, part or file that gains the most for its size. False if nothing gains."""
    neighbours: dict[str, Counter[str]] = {path: Counter() for group in groups for path in group.files}
    for ends, count in pairs.items():
        for path, other in (ends, ends[::-1]):
            if path in neighbours:
                neighbours[path][other] += count
    home = {path: number for number, group in enumerate(groups) for path in group.files}
    degrees = [sum(neighbours[path].total() for path in group.files) for group in groups]
    masses = [scale.mass_of(group.files) for group in groups]
    best, move, ends_in_all = 0.0, None, 2 * pairs.total()
    for number, group in enumerate(groups):
        singles = (Group(folder_of(path), stem_of(path), [path]) for path in group.files if len(group.files) > 1)
        for part in (group, *group.joined, *singles):
            inside, pulls = set(part.files), Counter[int]()
            for path in part.files:
                for other, count in neighbours[path].items():
                    if other in home and other not in inside:
                        pulls[home[other]] += count
            degree, mass = sum(neighbours[path].total() for path in part.files), scale.mass_of(part.files)
            staying = pulls[number] - degree * (degrees[number] - degree) / ends_in_all
            for target in sorted(pulls.keys() - {number}):
                gain = pulls[target] - degree * degrees[target] / ends_in_all - staying
                if gain / mass**0.5 > best and masses[target] + mass <= scale.limit:
                    best, move = gain / mass**0.5, (group, part, groups[target])
    if move:
        group, part, host = move
        if part is not group:
            group.release(part)
        else:
            host, part = sorted((host, part), key=lambda each: (not each.partial, -scale.weight_of(each.files)))
            groups.remove(part)
        host.take(part)
    return bool(move)
