"""A fitted linear model, evaluated without any numerical library. `benchmarks/fit_ranking.py` writes the weights."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

ModelName = Literal["tests", "companions", "warning"]
# A clue means one thing for a changelog and another for code, so each kind of file has its own weights.
KINDS = ("test", "changelog", "document", "code", "other")


class Model(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    offsets: tuple[float, ...]  # In the order of KINDS, as are each feature's weights.
    weights: dict[str, tuple[float, ...]]

    def score(self, features: Mapping[str, float]) -> float:
        kind = kind_of(features)
        terms = (
            weights[kind] * damped(value) for name, weights in self.weights.items() if (value := features.get(name))
        )
        return self.offsets[kind] + sum(terms)


def kind_of(features: Mapping[str, float]) -> int:
    return next((place for place, kind in enumerate(KINDS) if features.get(f"is_{kind}")), len(KINDS) - 1)


def damped(value: float) -> float:
    """Features are counts and shares, never negative. The first bit of evidence counts most."""
    return math.log1p(math.sqrt(value))


def model_file(name: ModelName) -> Path:
    return Path(__file__).with_name(f"{name}.json")


def load_model(name: ModelName) -> Model:
    return msgspec.json.decode(model_file(name).read_bytes(), type=Model)
