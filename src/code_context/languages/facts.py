"""What one file says, before any other file is known."""

from typing import Literal

from msgspec import Struct


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    kind: Literal["positional", "either", "keyword", "rest", "rest_keywords"]
    optional: bool
