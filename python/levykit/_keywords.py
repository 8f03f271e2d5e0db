"""Docstrings made from the options that the C++ library declares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from . import _core

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(job: str) -> Callable[[Function], Function]:
    """Appends the keywords of `job` to a function's docstring."""

    def decorate(function: Function) -> Function:
        lines = [(function.__doc__ or "").rstrip(), "", "    Keywords", "    --------"]
        for name, annotation, default, description in _core.keywords[job]:
            lines += [
                f"    {name} : {annotation}" + (f", default {default}" if default else ""),
                f"        {description}",
            ]
        function.__doc__ = "\n".join(lines)
        return function

    return decorate
