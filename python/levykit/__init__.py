"""How a series jumps: its Lévy density, jump rates and risk, with intervals."""

from . import inequalities as inequalities
from ._bound import bound as bound
from ._bound import quantities as quantities
from ._core import Estimate as Estimate
from ._core import InputError as InputError
from ._core import Law as Law
from ._core import Model as Model
from ._core import Simulation as Simulation
from ._core import Summary as Summary
from ._core import VectorModel as VectorModel
from ._core import confidence_ball as confidence_ball
from ._core import version as __version__  # noqa: F401
from ._estimate import estimate as estimate
from ._learn import learn as learn
from ._simulate import simulate as simulate
from ._study import exact_risk as exact_risk
from ._study import study as study
from ._table import Table as Table
from ._core import Fit as Fit
from ._fit import fit as fit
from ._core import Risk as Risk
from ._risk import risk as risk
