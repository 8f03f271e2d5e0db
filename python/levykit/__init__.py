"""How a series jumps: its Lévy density, jump rates and risk, with intervals."""

from . import inequalities as inequalities
from ._bound import bound as bound
from ._bound import quantities as quantities
from ._core import Estimate as Estimate
from ._core import Fit as Fit
from ._core import GroupEstimates as GroupEstimates
from ._core import InputError as InputError
from ._core import Law as Law
from ._core import Model as Model
from ._core import Risk as Risk
from ._core import Simulation as Simulation
from ._core import Summary as Summary
from ._core import VectorModel as VectorModel
from ._core import confidence_ball as confidence_ball
from ._core import join as join
from ._core import load_summary as load_summary
from ._core import merge as merge
from ._core import version as __version__  # noqa: F401
from ._estimate import estimate as estimate
from ._fit import fit as fit
from ._learn import learn as learn
from ._risk import risk as risk
from ._simulate import simulate as simulate
from ._study import exact_risk as exact_risk
from ._study import study as study
from ._summary import Summarizer as Summarizer
from ._summary import summarize as summarize
from ._table import Table as Table
