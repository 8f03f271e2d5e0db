"""The main job."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing import Unpack

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._options import EstimateOptions


@documented("estimate")
def estimate(
    values: Any,
    times: Any = None,
    *,
    weight: Callable[[NDArray[np.float64]], ArrayLike] | None = None,
    **options: Unpack[EstimateOptions],
) -> _core.Estimate:
    """Estimates how a series jumps: its Lévy density, jump rates, volatility and drift.

    `values` is an array, a pandas or polars object, one or more paths, or a `Summary`. `times` are timestamps or plain
    numbers; a pandas index of times serves. `weight` is a reference measure for the projection, as a function of sizes.
    """
    return _core.estimate(values, times, weight, dict(options))
