"""The main job."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._options import EstimateOptions

    Weight = Callable[[NDArray[np.float64]], ArrayLike] | None


@overload
def estimate(
    values: Any, times: Any = None, *, by: None = None, weight: Weight = None, **options: Unpack[EstimateOptions]
) -> _core.Estimate: ...
@overload
def estimate(
    values: Any, times: Any = None, *, by: str, weight: Weight = None, **options: Unpack[EstimateOptions]
) -> _core.GroupEstimates: ...
@documented("estimate")
def estimate(
    values: Any, times: Any = None, *, by: str | None = None, weight: Weight = None, **options: Unpack[EstimateOptions]
) -> _core.Estimate | _core.GroupEstimates:
    """Estimates how a series jumps: its Lévy density, jump rates, volatility and drift.

    `values` is an array, a pandas or polars object, one or more paths, or one or more `Summary` objects. `times` are
    timestamps or plain numbers; a pandas index of times serves. `by` names the column that tells the series of a long
    table apart. `weight` is a reference measure for the projection, as a function of an array of sizes.
    """
    if by is not None:
        return _core.estimate_by(values, times, by, weight, dict(options))
    if isinstance(values, (list, tuple)) and values and isinstance(values[0], _core.Summary):
        values = _core.merge(values)
    return _core.estimate(values, times, weight, dict(options))
