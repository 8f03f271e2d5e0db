"""Parametric families fitted to a series."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import FitOptions


@documented("fit")
def fit(values: Any, times: Any = None, **options: Unpack[FitOptions]) -> _core.Fit:
    """Fits a family to a series, or ranks all that suit it. `values` is an array, a column, a frame or a path.

    The result has the best family's `model` and its `parameters` with standard errors, and the `ranking` of all.
    """
    return _core.fit(values, times, dict(options))
