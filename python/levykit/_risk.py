"""Value at risk and expected shortfall."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import RiskOptions


@documented("risk")
def risk(values: Any, times: Any = None, **options: Unpack[RiskOptions]) -> _core.Risk:
    """The VaR, expected shortfall and chance of a loss, from a series, from events or from a model.

    `values` is an array, a column, a frame or a path; or a model in any form that `simulate` takes. The result has
    `var` and `expected_shortfall` for the first horizon and level, and the table `measures` for all.
    """
    return _core.risk(values, times, dict(options))
