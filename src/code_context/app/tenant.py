"""Whose data something is."""

from msgspec import Struct


class Tenant(Struct, frozen=True):
    """One repository under one installation, by GitHub's ids: names change, and never become paths."""

    installation: int
    repository: int

    def __str__(self) -> str:
        return f"{self.installation}/{self.repository}"
