"""A linear predictor with a certificate."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._core import InputError
from ._data import _is_time_index, _library
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._model import ModelLike
    from ._options import LearnOptions


@documented("learn")
def learn(
    x: Any, y: Any = None, times: Any = None, model: ModelLike | None = None, **options: Unpack[LearnOptions]
) -> _core.Predictor:
    """Learns to predict the moves of `y` from those of `x` (a hedge), and bounds the risk on moves not yet seen.

    `x` has a row for each value of `y` and a column for each feature. Or `x` is a file or a frame, and `y` names its
    column to predict. `model` is the known law of the features and then the target, if there is one. The result has
    `weights`, `risk_bound`, and `certified`, which is false if the data contradict what the bound `assumes`.
    """
    keywords: dict[str, Any] = dict(options)
    if keywords.get("candidates") is not None:
        keywords["candidates"] = np.ravel(keywords["candidates"])
    if y is None or isinstance(y, (str, int)):
        if isinstance(x, np.ndarray) and not x.dtype.names:
            raise InputError("x is an array, so y must be the array of values to predict")
        if times is not None:
            raise InputError("times is for arrays; name the column of a table with time=")
        return _core.learn(x, model, keywords if y is None else {**keywords, "value": y})

    if not hasattr(y, "__len__"):
        raise InputError(f"y is {y!r:.50}; give the values to predict, or the name of their column")
    times = _shared_times(x, y) if times is None else times
    table = _named([(getattr(y, "name", None) or "y", y), *_features(x)])
    target, *features = table
    keywords = {"value": target, "features": features, "time": "none", **keywords}
    if times is not None:
        table = _named([*table.items(), ("time", times)])
        keywords["time"] = list(table)[-1]
        if np.asarray(times[:1]).dtype.kind in "iuf":
            keywords.setdefault("time_format", "number")
    for name, column in table.items():
        if len(column) != len(y):
            raise InputError(f"{target} has {len(y)} rows and {name} has {len(column)}")
    return _core.learn(table, model, keywords)


def _shared_times(x: Any, y: Any) -> Any:
    indexes = [item.index for item in (x, y) if _library(item) == "pandas"]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise InputError('x and y have different indexes; align them first, as x.align(y, join="inner", axis=0) does')
    return indexes[0] if indexes and _is_time_index(indexes[0]) else None


def _features(x: Any) -> list[tuple[Any, Any]]:
    if hasattr(x, "items") and getattr(x, "ndim", 2) == 2:
        return list(x.items())
    if hasattr(x, "columns"):
        return [(name, x[name]) for name in getattr(x, "column_names", x.columns)]
    array = np.asanyarray(x)
    if array.ndim == 1:
        return [(getattr(x, "name", None) or "x", x)]
    if array.ndim != 2:
        raise InputError(f"x has shape {array.shape}; give a row for each value of y and a column for each feature")
    return [(f"x{j + 1}", column) for j, column in enumerate(array.T)]


def _named(columns: list[tuple[Any, Any]]) -> dict[str, Any]:
    """Names that differ in more than letter case, and that cannot be taken for positions."""
    table: dict[str, Any] = {}
    for label, column in columns:
        name = f"column {label}" if str(label).isdigit() else str(label)
        while name.lower() in map(str.lower, table):
            name += "'"
        table[name] = column
    return table
