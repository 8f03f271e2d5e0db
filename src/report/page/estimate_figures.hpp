#pragma once

#include "levykit/estimate/estimate.hpp"
#include "levykit/report/figure.hpp"

namespace levykit::report {

/// The `count` jumps of greatest magnitude, from the greatest.
[[nodiscard]] std::vector<Jump> largest_jumps(const Estimate& estimate, std::size_t count);

/// What the things found are: "events", "jumps", or "moves" where each may be several jumps.
[[nodiscard]] std::string found_noun(const Estimate& estimate);

// Each of these is empty where the estimate has nothing to draw.
[[nodiscard]] std::vector<Figure> series_figures(const Estimate& estimate);
[[nodiscard]] std::vector<Figure> density_figures(const Estimate& estimate);
[[nodiscard]] std::vector<Figure> return_period_figures(const Estimate& estimate);
[[nodiscard]] std::vector<Figure> criterion_figures(const Estimate& estimate);

}  // namespace levykit::report
