"""Estimates from data that is spread over a Dask cluster. Needs `pip install ".[dask]"`.

The tasks run the same C++ as `levykit.estimate`, on whichever scheduler is current.
"""

from __future__ import annotations

import math
import os
from typing import TYPE_CHECKING, Any, overload

import dask
import dask.bag

from . import _core

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from ._options import EstimateOptions

    Keywords = dict[str, Any]
    Keyed = tuple[str, int, _core.Partition]

SUMMARIES_PER_JOIN = 8


@overload
def estimate(data: Any, *, by: None = None, **options: Unpack[EstimateOptions]) -> _core.Estimate: ...
@overload
def estimate(data: Any, *, by: str, **options: Unpack[EstimateOptions]) -> _core.GroupEstimates: ...
def estimate(
    data: Any, *, by: str | None = None, **options: Unpack[EstimateOptions]
) -> _core.Estimate | _core.GroupEstimates:
    """`levykit.estimate` for a Dask DataFrame, or a list of Parquet or CSV files that every worker can open.

    Without `by`, the partitions are stretches of one series that do not overlap in time. With it, they hold any rows
    of many series, which that column tells apart.
    """
    # Dask already keeps every core busy with a task.
    keywords: Keywords = {"threads": 1, **options}
    _core.check_estimate_keywords(keywords)
    tables = _tables(data)
    if by is not None:
        return _estimate_by_key(tables, by, keywords)
    return _core.estimate_whole(_summarize(tables, keywords), dict(options))


def summarize(data: Any, **options: Unpack[EstimateOptions]) -> _core.Summary:
    """The summary of one long series, to save or to estimate from many times. A duration is given to the estimate."""
    keywords: Keywords = {"threads": 1, **options}
    _core.check_estimate_keywords(keywords)
    if options.get("duration") is not None:
        raise _core.InputError("a duration is of the whole series; give it to levykit.estimate with this summary")
    return _summarize(_tables(data), keywords)


def _tables(data: Any) -> list[Any]:
    if hasattr(data, "to_delayed"):
        return list((data.to_frame() if data.ndim == 1 else data).to_delayed())
    paths = [data] if isinstance(data, (str, os.PathLike)) else data
    if not isinstance(paths, (list, tuple)) or not paths or not all(isinstance(p, (str, os.PathLike)) for p in paths):
        raise _core.InputError("pass a Dask DataFrame or a list of files; levykit.estimate takes data in memory")
    return [os.path.abspath(os.path.expanduser(path)) for path in paths]


def _summarize(tables: list[Any], keywords: Keywords) -> _core.Summary:
    try:
        return _summarize_in_order(tables, keywords)
    except _core.OutOfOrder:
        starts = dask.compute(*[dask.delayed(_start)(table, keywords) for table in tables])
    order = sorted(range(len(tables)), key=lambda index: starts[index])
    return _summarize_in_order([tables[index] for index in order], keywords)


def _summarize_in_order(tables: list[Any], keywords: Keywords) -> _core.Summary:
    parts = [dask.delayed(_read)(table, keywords) for table in tables]
    tails = [None, *(dask.delayed(_tail)(part) for part in parts[:-1])]
    heads = [*(dask.delayed(_head)(part) for part in parts[1:]), None]
    level = [dask.delayed(_summarize_one)(*rows, keywords) for rows in zip(tails, parts, heads, strict=True)]
    while len(level) > 1:
        starts = range(0, len(level), SUMMARIES_PER_JOIN)
        level = [dask.delayed(_join)(level[start : start + SUMMARIES_PER_JOIN]) for start in starts]
    summary: _core.Summary | None = level[0].compute()
    if summary is None:
        raise _core.InputError("there are no observations")
    return summary


def _read(table: Any, keywords: Keywords) -> _core.Partition:
    return _core.read_partition(table, keywords) if len(table) else _core.Partition()


def _start(table: Any, keywords: Keywords) -> float:
    start = _read(table, keywords).start()
    return math.inf if start is None else start


def _head(part: _core.Partition) -> _core.Partition:
    return part.head()


def _tail(part: _core.Partition) -> _core.Partition:
    return part.tail()


def _summarize_one(
    before: _core.Partition | None, part: _core.Partition, after: _core.Partition | None, keywords: Keywords
) -> _core.Summary | None:
    if not part:
        return None
    return _core.summarize_partition(before or _core.Partition(), part, after or _core.Partition(), keywords)


def _join(summaries: list[_core.Summary | None]) -> _core.Summary | None:
    present = [summary for summary in summaries if summary is not None]
    return _core.join(present) if present else None


def _estimate_by_key(tables: list[Any], by: str, keywords: Keywords) -> _core.GroupEstimates:
    keyed = dask.bag.from_delayed([dask.delayed(_split)(t, index, by, keywords) for index, t in enumerate(tables)])
    together = keyed.groupby(_key, shuffle="tasks")
    return _core.gather_groups(
        dask.compute(*[dask.delayed(_estimate_keys)(p, keywords) for p in together.to_delayed()])
    )


def _split(table: Any, index: int, by: str, keywords: Keywords) -> list[Keyed]:
    groups = _core.read_by_key(table, by, keywords) if len(table) else {}
    return [(key, index, part) for key, part in groups.items()]


def _key(keyed: Keyed) -> str:
    return keyed[0]


def _estimate_keys(groups: Iterable[tuple[str, list[Keyed]]], keywords: Keywords) -> _core.GroupEstimates:
    parts = {key: [part for _, _, part in sorted(found, key=lambda keyed: keyed[1])] for key, found in groups}
    return _core.estimate_keys(list(parts), list(parts.values()), keywords)
