"""Concentration inequalities as plain functions; docs/guarantees.md states each."""

from ._core import bennett_tail as bennett_tail
from ._core import empirical_bernstein_bound as empirical_bernstein_bound
from ._core import holdout_bound as holdout_bound
from ._core import holdout_sample_size as holdout_sample_size
from ._core import kl_bound as kl_bound
from ._core import kl_inverse as kl_inverse
from ._core import poisson_deviation as poisson_deviation
from ._core import poisson_mean_bound as poisson_mean_bound
from ._core import projection_deviation as projection_deviation
from ._core import published_lower_tail as published_lower_tail
