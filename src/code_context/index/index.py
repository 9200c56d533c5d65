"""Everything that is known about one commit."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from code_context.index.areas import AreaMap
from code_context.index.background import in_background
from code_context.index.bridges.model import Route
from code_context.index.build import build_graph
from code_context.index.config import CONFIG_PATH, Config, config_or_defaults, read_config
from code_context.index.graph import Graph
from code_context.index.history import History, read_history, stored_history
from code_context.index.other_cores import on_second_core
from code_context.index.workspace import Workspace

if TYPE_CHECKING:
    from code_context.index.entry_points import EntryPoint
    from code_context.index.flows import Flow
    from code_context.index.health import Health
    from code_context.index.project import Project

T = TypeVar("T")


class Index:
    """The graph and the history are read at once; the rest is imported and worked out when it is first asked for."""

    def __init__(
        self, workspace: Workspace, graph: Graph, config: Config, history: History, areas: Callable[[], AreaMap]
    ) -> None:
        self.workspace = workspace
        self.commit = graph.commit
        self.graph = graph
        self.config = config
        self.history = history
        self.config_warning = ""  # Plain text, on the head side of a change.
        self._find_areas = areas
        self._made: dict[object, Any] = {}

    def after(self, commit: str) -> "Index":
        """The other side of a change. It keeps this side's configuration, history and areas."""
        if commit == self.commit:
            return self
        return self._followed_by(build_graph(self.workspace, commit, self.config.exclude))

    def _followed_by(self, graph: Graph) -> "Index":
        def areas() -> AreaMap:
            from code_context.index.areas.placement import follow_change

            return follow_change(self.areas, self.graph, graph, self.config)

        return Index(self.workspace, graph, self.config, self.history, areas)

    def once(self, make: Callable[["Index"], T]) -> T:
        """A higher layer's tables, which serve every page and last as long as the index."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    @cached_property
    def areas(self) -> AreaMap:
        return self._find_areas()

    @cached_property
    def project(self) -> "Project":
        from code_context.index.project import Project, read_project

        return self.workspace.cache.remember(
            self._key("project"), Project, lambda: read_project(self.graph, self.config.description)
        )

    @property
    def routes(self) -> list[Route]:
        """Those of the product, by file and line."""
        return self.graph.bridges.routes

    @cached_property
    def entry_points(self) -> "list[EntryPoint]":
        """Most telling first."""
        from code_context.index.entry_points import EntryPoint, find_entry_points

        cache = self.workspace.cache
        return cache.remember(
            self._key("entry-points"), list[EntryPoint], lambda: find_entry_points(self.graph, self.project, cache)
        )

    @cached_property
    def flows(self) -> "list[Flow]":
        from code_context.index.flows import Flow, main_flows

        return self.workspace.cache.remember(
            self._key("flows"), list[Flow], lambda: main_flows(self.graph, self.entry_points)
        )

    @cached_property
    def health(self) -> "Health":
        from code_context.index.health import Health

        return Health(self.workspace, self.graph, self.history)

    def _key(self, kind: str) -> str:
        return _key(kind, self.workspace, self.graph, self.config)


def build_index(workspace: Workspace, commit: str, *, previous: AreaMap | None = None) -> Index:
    """`commit` is a full id, and gives the configuration and the history too. Areas take their ids from `previous`."""
    config = read_config(workspace.repo, commit)
    if history := stored_history(workspace, commit):  # This opens the cache, before there are two threads to do it.
        return _index(workspace, build_graph(workspace, commit, config.exclude), config, history, previous)
    with in_background(lambda: read_history(workspace, commit)) as read:
        return _index(workspace, build_graph(workspace, commit, config.exclude), config, read(), previous)


def build_sides(workspace: Workspace, base: str, head: str, *, previous: AreaMap | None = None) -> tuple[Index, Index]:
    """Both sides of a change, under the base's configuration.

    A broken file stops no change, or the one that corrects it could never pass. The head's is checked and never obeyed.
    """
    config, base_fault = config_or_defaults(workspace.repo, base)
    before, after = _both_sides(workspace, base, head, config, previous)
    is_edited = _config_blob(before) != _config_blob(after)
    head_fault = config_or_defaults(workspace.repo, head)[1] if is_edited else ""
    if head_fault:
        after.config_warning = f"After this change, {head_fault}"
    elif base_fault:
        ending = f"this change corrects {CONFIG_PATH}." if is_edited else base_fault
        after.config_warning = f"The base's configuration is broken, so the defaults were used: {ending}"
    if after.config_warning:
        workspace.progress.warn(after.config_warning)
    return before, after


def _config_blob(index: Index) -> str | None:
    file = index.graph.files.get(CONFIG_PATH)
    return file.blob if file else None


def _both_sides(
    workspace: Workspace, base: str, head: str, config: Config, previous: AreaMap | None
) -> tuple[Index, Index]:
    graph = build_graph(workspace, base, config.exclude)
    if (history := stored_history(workspace, base)) or head == base:  # Its areas are then most likely stored too.
        before = _index(workspace, graph, config, history or read_history(workspace, base), previous)
        return before, before.after(head)

    def history_and_areas() -> tuple[History, AreaMap]:
        index = _index(workspace, graph, config, read_history(workspace, base), previous)
        return index.history, index.areas

    with on_second_core(workspace, history_and_areas) as result:
        head_graph = build_graph(workspace, head, config.exclude)
        history, areas = result()
    before = Index(workspace, graph, config, history, lambda: areas)
    return before, before._followed_by(head_graph)


def _index(workspace: Workspace, graph: Graph, config: Config, history: History, previous: AreaMap | None) -> Index:
    def cluster() -> AreaMap:
        from code_context.index.areas.build import find_areas

        with workspace.progress.stage("Finding areas"):
            return find_areas(graph, history, config, previous)

    def areas() -> AreaMap:
        key = _key("areas", workspace, graph, config, history.depth, previous)
        return workspace.cache.remember(key, AreaMap, cluster)

    return Index(workspace, graph, config, history, areas)


def _key(kind: str, workspace: Workspace, graph: Graph, *inputs: object) -> str:
    # A file can be skipped in one run and parsed in the next, under other limits.
    described = msgspec.msgpack.encode((workspace.settings.max_file_bytes, graph.skipped, inputs))
    return f"{kind}/{graph.commit}/{hashlib.sha256(described).hexdigest()}"
