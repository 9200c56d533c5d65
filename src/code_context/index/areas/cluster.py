"""Splitting a tree of files into groups.

Leiden over all files at once gives a different map after almost any commit. So the tree is opened only where a folder
is too big, and Leiden sees just that folder's parts: its subfolders and its families of file names. A part that is big
enough anchors a group of its own and gives it its id. Only small parts can move.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from graspologic_native import leiden

from code_context.index.areas.ties import Ties, ties_between
from code_context.index.areas.words import stem_of, words

_TRIALS = 24
_ACROSS_FOLDERS = 0.5  # What a tie between a file and a subfolder counts, beside one between two files of a folder.


@dataclass
class Group:
    folder: str
    family: str  # The first words of its files' names; empty if the group stands for the folder.
    files: list[str]
    joined: list["Group"] = field(default_factory=list)  # The parts whose files it took in.
    partial: bool = False  # Other groups hold more of the folder.

    @property
    def anchor(self) -> str:
        return f"{self.folder}/{self.family}".strip("/")

    def take(self, other: "Group") -> None:
        self.files = self.files + other.files
        self.joined.append(other)


@dataclass
class Scale:
    """Sizes are in files. A file's mass counts its tests too; its weight also reflects its length."""

    mass: Mapping[str, float]
    weight: Mapping[str, float]
    total: float

    @property
    def most(self) -> float:
        return min(0.3 * self.total, 5 * math.sqrt(self.total))

    @property
    def least(self) -> float:
        return self.most / 10

    @property
    def limit(self) -> float:
        """No group grows past this mass."""
        return max(min(0.37 * self.total, 3 * self.most), 4)

    def mass_of(self, files: Iterable[str]) -> float:
        return sum(self.mass[path] for path in files)

    def weight_of(self, files: Iterable[str]) -> float:
        return sum(self.weight[path] for path in files)

    def too_big(self, files: list[str]) -> bool:
        return len(files) > 1 and self.mass_of(files) > self.most


class Clustering:
    def __init__(self, scale: Scale, ties: Ties) -> None:
        self._scale = scale
        self._ties = ties

    def split(self, folder: str, files: list[str], keep_rest: bool = False) -> list[Group]:
        """Groups for the files below `folder`. Unless `keep_rest`, a small remainder joins one of the others."""
        groups: list[Group] = []
        parts: list[Group] = []
        below = _by_subfolder(folder, files)
        loose = below.pop(folder, [])
        for subfolder, inside in below.items():
            if self._scale.too_big(inside) and subfolder.count("/") < 50:
                groups += self.split(subfolder, inside)
            else:
                parts.append(Group(subfolder, "", inside))
        rest = Group(folder, "", [], partial=bool(below))
        if self._scale.too_big(loose) and self._scale.mass_of(loose) > 4:
            parts += self._families(folder, loose, 1)
            rest.partial = True
        else:
            rest.files = loose
        groups += self._gather(parts, rest)
        if rest.files and not (keep_rest or self._stands_alone(rest)) and (host := self._host(rest, groups)):
            host.take(rest)
        elif rest.files:
            groups += self._by_alphabet(rest, "a", "z")
        return groups

    def _families(self, folder: str, files: list[str], length: int) -> list[Group]:
        families: dict[str, list[str]] = defaultdict(list)
        for path in files:
            families[" ".join(words(stem_of(path))[:length]).lower() or "_"].append(path)
        groups = []
        for family, members in families.items():
            divisible = length < 4 and self._scale.too_big(members)
            groups += self._families(folder, members, length + 1) if divisible else [Group(folder, family, members)]
        return groups

    def _stands_alone(self, group: Group) -> bool:
        return self._scale.weight_of(group.files) >= self._scale.least * (1.5 if group.family else 1)

    def _gather(self, parts: list[Group], rest: Group) -> list[Group]:
        """The parts that anchor a group. Each of the others joins one of them, or `rest`."""
        nodes = {f"{part.folder}\0{part.family}": part for part in (*parts, rest) if part.files}
        anchors = {key for key, part in nodes.items() if part is rest or self._stands_alone(part)}
        if len(anchors) < len(nodes):
            ties = ties_between({key: part.files for key, part in nodes.items()}, self._ties)
            for community in _communities(nodes, ties):
                anchors |= self._settle({key: nodes[key] for key in community}, anchors, ties, rest)
        return [part for key, part in nodes.items() if key in anchors and part is not rest]

    def _settle(self, community: dict[str, Group], anchors: set[str], ties: Ties, rest: Group) -> set[str]:
        scale = self._scale
        hosts = [key for key in community if key in anchors]
        if not hosts and scale.weight_of(path for part in community.values() for path in part.files) >= 2 * scale.least:
            hosts = [max(community, key=lambda key: scale.weight_of(community[key].files))]
        degree = {key: math.sqrt(sum(ties[key].values())) or 1 for key in hosts}
        for key, part in community.items():
            if key not in hosts:
                room = scale.limit - scale.mass_of(part.files)
                open_hosts = [host for host in hosts if scale.mass_of(community[host].files) <= room]
                host = max(open_hosts, key=lambda host: ties[key].get(host, 0) / degree[host], default=None)
                (community[host] if host else rest).take(part)
        return set(hosts)

    def _host(self, small: Group, groups: list[Group]) -> Group | None:
        """The group that a small remainder is most tied to, if one has room."""
        room = self._scale.limit - self._scale.mass_of(small.files)
        pull: dict[str, float] = defaultdict(float)
        for path in small.files:
            for other, weight in self._ties.get(path, {}).items():
                pull[other] += weight
        pulls = [(round(sum(pull.get(path, 0) for path in group.files), 6), group) for group in groups]
        tied = [(weight, group) for weight, group in pulls if weight and self._scale.mass_of(group.files) <= room]
        return max(tied, key=lambda pair: pair[0])[1] if tied else None

    def _by_alphabet(self, group: Group, first: str, last: str) -> list[Group]:
        """The last resort, for a big folder of files that have nothing to do with each other."""
        if first == last or self._scale.mass_of(group.files) <= self._scale.limit:
            return [group] if group.files else []
        middle = chr((ord(first) + ord(last)) // 2)
        early = {path for path in group.files if path[len(group.folder) :].lstrip("/")[0].lower() <= middle}
        halves = ((sorted(early), first, middle), (sorted(set(group.files) - early), chr(ord(middle) + 1), last))
        return [
            piece
            for files, start, end in halves
            for piece in self._by_alphabet(Group(group.folder, f"{start}–{end}", files), start, end)
        ]


def _by_subfolder(folder: str, files: list[str]) -> dict[str, list[str]]:
    """The folder's own files are under its own name."""
    below: dict[str, list[str]] = defaultdict(list)
    for path in files:
        end = path.find("/", len(folder) + 1)
        below[folder if end < 0 else path[:end]].append(path)
    return below


def _communities(nodes: Mapping[str, Group], ties: Ties) -> list[list[str]]:
    edges = [
        (
            key,
            other,
            weight * (0.5 if key == other else 1 if nodes[key].folder == nodes[other].folder else _ACROSS_FOLDERS),
        )
        for key in sorted(nodes)
        for other, weight in ties[key].items()
        if key <= other
    ]
    linked = any(first != second for first, second, _ in edges)
    found: dict[str, int] = leiden(edges, seed=1, trials=_TRIALS, iterations=2)[1] if linked else {}
    communities: dict[int | str, list[str]] = defaultdict(list)
    for key in sorted(nodes):
        communities[found.get(key, key)].append(key)
    return list(communities.values())
