"""The tables inside results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row")


class Table(list[Row]):
    """A list of rows whose columns are arrays too: `jumps[0].size` or `jumps.size[0]`."""

    def __init__(self, rows: Iterable[Row], columns: Sequence[str]) -> None:
        super().__init__(rows)
        self.columns = tuple(columns)

    def __getattr__(self, column: str) -> NDArray[Any]:
        if column not in self.__dict__.get("columns", ()):
            raise AttributeError(f"the table has no column {column}")
        cells = [getattr(row, column) for row in self]
        return np.fromiter(cells, object) if any(isinstance(cell, list) for cell in cells) else np.array(cells)

    def to_pandas(self) -> Any:
        """The table as a DataFrame; an interval becomes a column for its value and one for each end."""
        import pandas as pd

        if not self:
            return pd.DataFrame(columns=self.columns)
        return pd.json_normalize([_plain(row) for row in self], sep="_")

    def __repr__(self) -> str:
        shown = [f"  {row!r}" for row in self[:10]] + (["  ..."] if len(self) > 10 else [])
        return "\n".join([f"Table of {len(self)} rows", *shown])


def _plain(cell: Any) -> Any:
    return {name: _plain(getattr(cell, name)) for name in cell._fields} if hasattr(cell, "_fields") else cell
