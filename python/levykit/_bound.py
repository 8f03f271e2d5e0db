"""Bounds for a known process."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import ModelLike
    from ._options import BoundOptions, QuantitiesOptions


@documented("bound")
def bound(model: ModelLike, **options: Unpack[BoundOptions]) -> _core.Bound:
    """Bounds the gap between sample and expected loss, with probability at least 1 - `delta`.

    For levels of one path, give `times` and `at`. For the increments of a vector model, give `norm_bound`, and either
    `n` or the `gap` to reach. The result has `value`, its `terms`, and what it `assumes`.
    """
    times = options.get("times")
    if isinstance(times, range) or getattr(getattr(times, "dtype", None), "kind", "O") in "iuf":
        options["times"] = np.ascontiguousarray(times, np.float64)
    return _core.bound(model, dict(options))


@documented("quantities")
def quantities(model: ModelLike, **options: Unpack[QuantitiesOptions]) -> _core.Quantities:
    """The quantities and lemmas of Zhang & Tao (2010) for a process, and which of their assumptions it meets."""
    return _core.quantities(model, dict(options))
