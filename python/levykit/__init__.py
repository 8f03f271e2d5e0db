"""How a series jumps: its Lévy density, jump rates and risk, with intervals."""

from . import inequalities as inequalities
from ._core import InputError as InputError
from ._core import version as __version__  # noqa: F401
from ._table import Table as Table
