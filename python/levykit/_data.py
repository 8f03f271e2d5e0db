"""Turns the arrays, frames and paths that jobs take into the columns of doubles that the library reads."""

from __future__ import annotations

import datetime
import os
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

NUMBERS, TIMESTAMPS, LABELS = range(3)
TICKS_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


class Column(NamedTuple):
    """What `io::FrameColumn` holds."""

    name: str
    type: int
    cells: NDArray[np.float64]
    labels: Sequence[str] = ()
    zone: str = ""


Source = bytes | tuple[str, list[Column]]


def convert(values: Any, times: Any) -> tuple[list[Column], list[Source]]:
    """Either a column of values, with one of times if there are any, or the files and frames to read."""
    several = isinstance(values, (list, tuple)) and len(values) > 0 and _is_path(values[0])
    if several and isinstance(values[0], str) and _is_number(values[0]) and not os.path.exists(values[0]):
        several = False
    if several or _is_path(values):
        if times is not None:
            raise InputError("times is for arrays; name the column of a file with time=")
        return [], [_file(path) for path in (values if several else [values])]
    if (columns := _frame(values, with_index=times is None)) is not None:
        return [], [("", columns if times is None else [_column("time", times), *columns])]

    arrays = [_column("values", values, as_numbers=True)]
    if arrays[0].type != NUMBERS:
        raise InputError("the values are times; pass the numbers first, then the times")
    if times is None and _library(values) == "pandas" and _is_time_index(getattr(values, "index", None)):
        times = values.index
    if times is not None:
        arrays.append(_column("times", times))
        if len(arrays[0].cells) != len(arrays[1].cells):
            raise InputError(f"there are {len(arrays[0].cells)} values and {len(arrays[1].cells)} times")
    return arrays, []


def _library(thing: Any) -> str:
    return next((name for kind in type(thing).__mro__ if (name := kind.__module__.partition(".")[0]) in _KNOWN), "")


_KNOWN = ("pandas", "polars", "pyarrow")


def _is_path(thing: Any) -> bool:
    return isinstance(thing, (str, os.PathLike))


def _is_number(thing: Any) -> bool:
    try:
        float(thing)
    except (TypeError, ValueError):
        return False
    return True


def _file(path: str | os.PathLike[str]) -> Source:
    name = os.path.expanduser(path)
    if not name.lower().endswith((".parquet", ".pq")):
        return os.fsencode(name)
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(f"reading {name} needs pyarrow: pip install pyarrow") from error
    try:
        table = pyarrow.parquet.read_table(name)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"cannot read {name} as Parquet: {error}") from error
    return name, _frame(table) or []


def _is_time_index(index: Any) -> bool:
    """An index of integers only counts rows, and goes on doing so with gaps once rows are dropped."""
    if index is None:
        return False
    if index.nlevels > 1:
        raise InputError("the index has several levels, so it may hold several series; pass .reset_index()")
    if index.inferred_type == "string":
        return len(index) > 0 and index[0][:1].isdigit() and any(mark in index[0] for mark in "-/.:")
    return index.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64", "floating")


def _frame(table: Any, with_index: bool = True) -> list[Column] | None:
    """The columns of a data frame, an Arrow table, a structured array or a dict; None for anything else."""
    library = _library(table)
    if library == "pandas" and table.ndim == 2:
        if table.index.nlevels > 1:
            table = table.reset_index()
        names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in table.columns]
        items = [(name, table.iloc[:, j]) for j, name in enumerate(names)]
        if with_index and _is_time_index(table.index):
            items.insert(0, (table.index.name or "time", table.index))
    elif library == "polars" and hasattr(table, "columns"):
        items = [(column.name, column) for column in table.lazy().collect().get_columns()]
    elif library == "pyarrow" and hasattr(table, "column_names"):
        items = [item for item in zip(table.column_names, table.columns, strict=True) if not _is_row_label(*item)]
    elif isinstance(table, np.ndarray) and table.dtype.names:
        items = [(name, table[name]) for name in table.dtype.names]
    elif isinstance(table, dict):
        items = list(table.items())
    else:
        return None
    return [_column(str(name), cells) for name, cells in items]


def _is_row_label(name: str, column: Any) -> bool:
    return name.startswith("__index_level_") and str(column.type).startswith("int")


def _column(name: str, cells: Any, as_numbers: bool = False) -> Column:
    zone = ""
    library = _library(cells)
    if library == "pandas":
        pandas = sys.modules["pandas"]
        if isinstance(cells.dtype, pandas.ArrowDtype):
            return _column(name, sys.modules["pyarrow"].array(cells), as_numbers)
        if isinstance(cells.dtype, pandas.PeriodDtype):
            cells = pandas.PeriodIndex(cells).to_timestamp()
        if getattr(cells.dtype, "tz", None) is not None:
            zone, cells = str(cells.dtype.tz), pandas.DatetimeIndex(cells).tz_convert(None)
        if cells.dtype.kind in "iufb":
            cells = cells.to_numpy(np.float64, na_value=np.nan) if cells.dtype != np.float64 else cells.to_numpy()
        elif cells.dtype.kind == "O" and not as_numbers:
            codes, distinct = pandas.factorize(cells)
            return _coded(name, codes, list(distinct))
    elif library == "polars":
        zone, cells = getattr(cells.dtype, "time_zone", None) or "", cells.to_numpy()
    elif library == "pyarrow":
        zone, cells = getattr(cells.type, "tz", None) or "", cells.to_numpy(zero_copy_only=False)

    array = _vector(name, cells)
    if array.dtype.kind in "Mm":
        return _times(name, array, zone)
    if array.dtype.kind in "iufb":
        return Column(name, NUMBERS, np.require(array, np.float64, ["C", "A"]))
    items = array.tolist()
    if as_numbers:
        return Column(name, NUMBERS, np.array([_number(name, row, item) for row, item in enumerate(items)]))
    positions: dict[Any, int] = {}
    keys = (item if isinstance(item, _SCALARS) else str(item) for item in items)
    codes = [-1 if key is None or key != key else positions.setdefault(key, len(positions)) for key in keys]
    return _coded(name, np.array(codes, np.int64), list(positions))


_SCALARS = (str, int, float, datetime.date, np.datetime64, type(None))


def _vector(name: str, cells: Any) -> NDArray[Any]:
    if isinstance(cells, np.ma.MaskedArray):
        cells = np.ma.filled(cells.astype(np.float64), np.nan)
    try:
        array = np.asarray(list(cells) if hasattr(cells, "__next__") else cells)
    except ValueError as error:
        raise InputError(f"the {name} are not one column: {error}") from error
    if array.ndim == 2 and 1 in array.shape:
        array = array.reshape(-1)
    if array.ndim != 1:
        raise InputError(f"the {name} have shape {array.shape}; pass one column of them")
    if array.dtype.kind == "c":
        raise InputError(f"the {name} are complex; pass real numbers")
    return array


def _number(name: str, row: int, item: Any) -> float:
    if item is not None and not _is_number(item):
        raise InputError(f"row {row + 1} of the {name} is {item!r:.50}, which is not a number")
    return np.nan if item is None else float(item)


def _times(name: str, array: NDArray[Any], zone: str) -> Column:
    """Seconds since 1970; a duration is taken as time since then."""
    unit, multiple = np.datetime_data(array.dtype)
    if unit not in TICKS_PER_SECOND or multiple != 1:
        unit = "s" if unit not in TICKS_PER_SECOND else unit
        array = array.astype(f"{array.dtype.kind}8[{unit}]")
    seconds = array.view(np.int64) / TICKS_PER_SECOND[unit]
    seconds[np.isnat(array)] = np.nan
    return Column(name, TIMESTAMPS, seconds, zone=zone)


def _coded(name: str, codes: NDArray[Any], distinct: list[Any]) -> Column:
    """A column of Python objects, given as indices into its distinct items, or -1."""
    if distinct and all(isinstance(item, (datetime.date, np.datetime64)) for item in distinct):
        zones = [getattr(item, "tzinfo", None) for item in distinct]
        if len({zone is None for zone in zones}) > 1:
            raise InputError(f"some of the {name} have a time zone and some have none")
        if zones[0] is None:
            seconds = _times(name, np.array(distinct, "M8[us]"), "").cells
        else:
            seconds = np.array([item.timestamp() for item in distinct])
        return Column(name, TIMESTAMPS, np.append(seconds, np.nan)[codes], zone=str(zones[0] or ""))
    return Column(name, LABELS, np.where(codes < 0, np.nan, codes), [str(item) for item in distinct])
