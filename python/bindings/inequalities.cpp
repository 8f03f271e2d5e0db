#include <nanobind/stl/optional.h>

#include "levykit/bounds/bennett.hpp"
#include "levykit/bounds/poisson.hpp"
#include "levykit/bounds/sample_mean.hpp"
#include "module.hpp"

namespace levykit::python {
namespace {

using namespace nb::literals;

void bind(nb::module_& module) {
  module.def("poisson_deviation", poisson_deviation, "norm"_a, "sup"_a, "u"_a,
             "(7.3): with probability 1 - exp(-u), the integral of f against N - mu is at most this.\n\n"
             "`norm` is the norm of f in L2(mu), and `sup` its largest size.");
  module.def("poisson_mean_bound", poisson_mean_bound, "observed"_a, "sup"_a, "u"_a, "epsilon"_a = nb::none(),
             "(7.4): with probability 1 - exp(-u), the integral of f against mu is at most this.\n\n"
             "f lies from 0 to `sup`, and `observed` is its integral against N. By default epsilon is the best.");
  module.def("projection_deviation", projection_deviation, "variance"_a, "direction_variance"_a, "sup_squares"_a,
             "duration"_a, "u"_a, "epsilon"_a = nb::none(),
             "(7.7): with probability 1 - exp(-u), a projection estimate is this close to its mean.\n\n"
             "The first four arguments are the paper's V_m, M_m, D_m and T. By default epsilon is the best.");
  module.def("bennett_tail", bennett_tail, "u"_a, "a"_a,
             "A bound on the chance that a Poisson count of mean `a` exceeds its mean by `u`.");
  module.def("published_lower_tail", published_lower_tail, "u"_a, "a"_a,
             "Equation (22) of Zhang & Tao as printed. No guarantee: `bennett_tail` is the one that holds.");
  module.def("kl_inverse", kl_inverse, "share"_a, "divergence"_a,
             "The largest b whose Bernoulli divergence kl(share, b) is at most `divergence`.");
  module.def("kl_bound", kl_bound, "mean"_a, "range"_a, "count"_a, "delta"_a,
             "Hoeffding's upper bound on the mean of independent draws from 0 to `range`.");
  module.def("empirical_bernstein_bound", empirical_bernstein_bound, "mean"_a, "variance"_a, "range"_a, "count"_a,
             "delta"_a, "The same from the sample's unbiased variance too.");
  module.def("holdout_bound", holdout_bound, "mean"_a, "variance"_a, "range"_a, "count"_a, "delta"_a,
             "The lesser of `kl_bound` and `empirical_bernstein_bound`, each at delta/2.");
  module.def("holdout_sample_size", holdout_sample_size, "gap"_a, "variance"_a, "range"_a, "delta"_a,
             "A count of draws at which `holdout_bound` is within `gap` of the sample mean.");
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
