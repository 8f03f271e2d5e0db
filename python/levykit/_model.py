"""What a function that takes a model accepts."""

from __future__ import annotations

import os
from typing import Any, Protocol

from ._core import Model, VectorModel


class HasModel(Protocol):
    """The result of `estimate` or `fit`."""

    @property
    def model(self) -> Any: ...


ModelLike = Model | VectorModel | str | os.PathLike[str] | dict[str, Any] | HasModel
