"""Finds the routes that an address or a route's name stands for."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from code_context.frameworks.urls import PARAMETER, shape_of
from code_context.index.bridges.model import Route

_MOST_SEGMENTS = 16
_MOST_HANDLERS = 8  # An address that could mean more says nothing.
_BASE_SEGMENT = re.compile(r"api|v\d+")  # What a client keeps in its base address.
_FORMAT = re.compile(r"\.(?:json|rss|atom|xml|html|csv|txt|js)$")


class _Node(Struct):
    """Routes by their segments, from the last to the first."""

    earlier: dict[str, "_Node"] = {}
    routes: list[Route] = []


class Addresses:
    def __init__(self, routes: Sequence[Route]) -> None:
        self._root = _Node()
        self._named: dict[str, list[Route]] = {}
        self._at: dict[str, list[Route]] = {}
        for route in routes:
            self._at.setdefault(route.path, []).append(route)
            node = self._root
            for segment in reversed(shape_of(route.path)):
                node = node.earlier.setdefault(segment, _Node())
            node.routes.append(route)
            for name in {route.name, route.name.rpartition(":")[2]} - {""}:
                self._named.setdefault(name, []).append(route)

    def named(self, name: str, verb: str) -> list[Route]:
        """A name stands for a path, which another route may serve for another method."""
        routes = self._named.get(name, [])
        beside = [each for path in dict.fromkeys(route.path for route in routes) for each in self._at[path]]
        return _few(_taking(routes, verb or "GET") or (_taking(beside, verb) if verb else []) or routes)

    def serving(self, address: str, verb: str) -> list[Route]:
        """Those with the most fixed text in common with it."""
        for written in dict.fromkeys((address, _FORMAT.sub("", address))):
            segments = [PARAMETER if PARAMETER in each else each for each in written.split("/") if each]
            if len(segments) > _MOST_SEGMENTS:
                return []
            if written.startswith(PARAMETER):  # The server's own address.
                segments = segments[1:]
            found = [(rank, route) for rank, routes in self._matches(segments) for route in _taking(routes, verb)]
            found = [(rank, route) for rank, route in found if rank[0] or written == "/"]
            if found:
                best = max(rank for rank, _ in found)
                return _few([route for rank, route in found if rank == best])
        return []

    def _matches(self, segments: list[str]) -> Iterator[tuple[tuple[int, bool], list[Route]]]:
        """Each with the count of its fixed segments, and whether it is the whole address."""
        reached = [(self._root, 0)]
        for place in reversed(range(len(segments))):
            reached = [
                (node.earlier[key], fixed + (key != PARAMETER))
                for node, fixed in reached
                for key in dict.fromkeys((segments[place], PARAMETER))
                if key in node.earlier
            ]
            if place and all(map(_BASE_SEGMENT.fullmatch, segments[:place])):  # A proxy or a setting adds those.
                yield from (((fixed, False), node.routes) for node, fixed in reached)
        for node, fixed in reached:
            yield (fixed, True), node.routes
            yield (fixed, False), list(_under_a_base(node)) if fixed else []


def _under_a_base(node: _Node, depth: int = 3) -> Iterator[Route]:
    for segment, earlier in node.earlier.items() if depth else ():
        if _BASE_SEGMENT.fullmatch(segment):
            yield from earlier.routes
            yield from _under_a_base(earlier, depth - 1)


def _taking(routes: list[Route], verb: str) -> list[Route]:
    return [route for route in routes if not verb or route.method in ("", verb)]


def _few(routes: list[Route]) -> list[Route]:
    return routes if len({route.target for route in routes}) <= _MOST_HANDLERS else []
