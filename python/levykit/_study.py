"""Monte Carlo checks of the theory, and the exact risks that they are held against."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import ModelLike
    from ._options import ExactRiskOptions


def study(name: str, model: ModelLike | None = None, **options: Any) -> _core.Study:
    """Checks a result of the theory by simulation, on `model` or on the study's own.

    The result has `tables` of measured values with their Monte Carlo errors, `verdicts`, and `figures` to draw.
    Every study takes `threads`. Their names and other keywords follow.
    """
    return _core.study(name, model, options)


for _job, _keywords in _core.keywords.items():
    if _job.startswith("study_"):
        _lines = [f"        {name}: {description}\n" for name, _, _, description in _keywords]
        study.__doc__ = f"{(study.__doc__ or '').rstrip()}\n\n    {_job.removeprefix('study_')}\n{''.join(_lines)}"


@documented("exact_risk")
def exact_risk(model: ModelLike, **options: Unpack[ExactRiskOptions]) -> _core.ExactRisk:
    """The projection estimate's bias, variance and risk in each model, for a known process.

    The result has `models`, the `oracle` that is best among them, and the true density's `projection` on it.
    """
    return _core.exact_risk(model, dict(options))
