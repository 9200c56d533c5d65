"""Ids and names, in the repository's own words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from code_context.index.areas.cluster import Group, Scale
from code_context.index.areas.words import words
from code_context.index.graph import Graph
from code_context.index.model import TYPE_KINDS

# Folders that a build tool asks for, and that say nothing of what is in them.
_LAYOUT = re.compile(
    r"(?<![^/])(src/main/\w+(/(com|org|net|io)/[^/]+(?=/))?|src/(?=test/)|(?<=test/)\w+/(com|org|net|io)/[^/]+"
    r"|src|source|sources|lib|libs|pkg|packages|crates|apps(?=/))(/|$)",
    re.IGNORECASE,
)
# These mean little without the name of what they belong to.
_VAGUE = re.compile(
    "api|backends|base|common|core|impl|include|index|init|internal|main|misc|mod|models?|shared|tests?|types|utils?"
)
_ACRONYM = re.compile(
    "ansi|api|[aw]sgi|ast|aws|cli|[cg]pu|css|csv|db|dns|dom|ftp|g?rpc|[gt]?ui|html|http2?|io|json|jsx|jwt|mcp|orm|sdk"
    "|sql|ss[hlr]|tcp|tls|ur[il]|xml|yaml"
)
_FILES_CONSULTED = 3


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", " ".join(words(text))).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", plain)[:60].strip("-") or "area"


def segments(path: str) -> list[str]:
    """The telling parts of a path, without repeats."""
    parts = [part for part in _LAYOUT.sub("", path).split("/") if words(part)]
    return list({part.lower(): part for part in parts}.values())


def claim(wishes: Iterable[str], taken: set[str], separator: str) -> str:
    """The first wish that is free, or else the last with a number. Letter case makes no difference."""
    listed = list(wishes)
    numbered = (f"{listed[-1]}{separator}{number}" for number in count(2))
    chosen = next(wish for source in (listed, numbered) for wish in source if wish.casefold() not in taken)
    taken.add(chosen.casefold())
    return chosen


def id_wishes(anchor: str, fallback: str) -> list[str]:
    """An id rests on its own path alone, so that it does not change when another area comes or goes."""
    parts = segments(anchor) or [fallback]
    return [slug(" ".join(parts[-length:])) for length in range(min(2, len(parts)), len(parts) + 1)]


def listing(names: Sequence[str], more: bool = False) -> str:
    shown = [*names, "more"] if more else list(names)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


class Namer:
    def __init__(self, graph: Graph, scale: Scale) -> None:
        self._graph = graph
        self._scale = scale

    def names(self, groups: Sequence[Group], fallbacks: Sequence[str], taken: set[str]) -> list[str]:
        """Two groups that want the same name both say where they are."""
        wishes = [list(self.wishes(group, fallback)) for group, fallback in zip(groups, fallbacks, strict=True)]
        wanted = Counter(name.casefold() for names in wishes for name in set(names))
        return [claim([n for n in names if wanted[n.casefold()] == 1] or names[-1:], taken, " ") for names in wishes]

    def wishes(self, group: Group, fallback: str) -> Iterator[str]:
        """Shortest first."""
        *outer, own = [self.spelled(part, group.files) for part in segments(group.anchor)] or [fallback]
        if "–" in group.family:
            yield capitalised(" ".join([*outer[-1:], group.family.upper()]))
            return
        weight = self._scale.weight_of
        joined = sorted(group.joined, key=lambda part: -weight(part.files))
        own_weight = weight(group.files) - sum(weight(part.files) for part in joined)
        notable = [
            part for part in joined if weight(part.files) >= weight(group.files) / 5 and part.anchor != group.folder
        ]
        others = [self.spelled(found[-1], part.files) for part in notable[:2] if (found := segments(part.anchor))]
        vague = bool(_VAGUE.fullmatch(own.lower())) and not others
        if group.partial and own != fallback:
            mostly_parts = (
                own_weight + sum(weight(part.files) for part in joined if part.family) < weight(group.files) / 4
            )
            if mostly_parts and others:
                own, others = others[0], others[1:]
            else:
                own, others = own if own.lower() in ("core", "tests") else f"{own} core", []
        own = listing(list(dict.fromkeys([own, *others])))
        for length in range(min(vague, len(outer)), len(outer) + 1):
            yield capitalised(" ".join([*outer[len(outer) - length :], own]))

    def spelled(self, segment: str, files: Sequence[str]) -> str:
        """`httpcache` reads "HTTP cache" where the code has an `HttpCacheStorage`."""
        parts = words(segment)
        if len(parts) == 1 and len(segment) > 6:
            parts = self._as_in_code(parts[0].lower(), files) or parts
        return " ".join(_word(part) for part in parts)

    def _as_in_code(self, word: str, files: Sequence[str]) -> list[str]:
        largest = sorted(files, key=lambda path: -self._scale.weight[path])[:_FILES_CONSULTED]
        for symbol in (s for path in largest for s in self._graph.symbols(path) if s.kind in TYPE_KINDS):
            parts = words(symbol.name)
            for start in range(len(parts) - 1):
                first, second = parts[start].lower(), parts[start + 1].lower()
                if len(first) > 2 and word in (first + second, f"{first}{second}s"):
                    return [first, word[len(first) :]]
        return []


def _word(word: str) -> str:
    lower = word.lower()
    if _ACRONYM.fullmatch(lower) or (word.isupper() and len(word) > 1):
        return word.upper()
    return f"{lower[:-1].upper()}s" if lower.endswith("s") and _ACRONYM.fullmatch(lower[:-1]) else lower
