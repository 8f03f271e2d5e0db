"""Summaries of pieces of a series, and of a series that arrives in chunks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._keywords import documented

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import EstimateOptions, SummarizeOptions


@documented("summarize")
def summarize(values: Any, times: Any = None, **options: Unpack[SummarizeOptions]) -> _core.Summary:
    """The small summary of a piece of a series. `estimate` takes one, or a list of them.

    `values` and `times` are as for `estimate`.
    """
    return _core.summarize(values, times, dict(options))


class Summarizer:
    """Takes a series in chunks, in order of time, in bounded memory. Its keywords are those of `summarize`."""

    def __init__(self, **options: Unpack[SummarizeOptions]) -> None:
        self._stream = _core.Stream(dict(options))

    def add(self, values: Any, times: Any = None) -> None:
        """Takes in the next rows. A chunk with a bad value is refused whole, and the stream can go on."""
        self._stream.add(values, times)

    def summary(self) -> _core.Summary:
        """The summary of all rows so far."""
        return self._stream.summary()

    def estimate(self, **options: Unpack[EstimateOptions]) -> _core.Estimate:
        """The estimate from all rows so far; more may be added afterwards."""
        return _core.estimate(self.summary(), None, None, dict(options))
