"""Paths and jumps drawn from a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import ModelLike
    from ._options import SimulateOptions


@documented("simulate")
def simulate(model: ModelLike, **options: Unpack[SimulateOptions]) -> _core.Simulation:
    """Simulates a model, a family written inline, a saved model, or the result of `estimate` or `fit`.

    The result has `increments`, `levels`, `prices` and `times`. With `kind="events"` or `above`, it has `jump_times`
    and `jump_sizes` instead. A seed fixes the result, whatever the number of threads.
    """
    return _core.simulate(model, dict(options))
