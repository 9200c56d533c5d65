from collections.abc import Callable

from code_context.impact.change import Change
from code_context.index.index import Index

Tool = Callable[..., str]


class Toolbox:
    def __init__(self, index: Index, change: Change | None = None) -> None:
        self._index = index
        self._change = change

    def tools(self) -> dict[str, Tool]:
        return {}
