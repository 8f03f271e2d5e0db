#pragma once

#include "levykit/model/model.hpp"
#include "risk/volatility.hpp"

namespace levykit::forecasting {

/// A loss is its forecast scale times an increment of `law` over a time of 1.
struct Dynamics {
  Features weights = usual_weights;
  Model law;
};

struct Forecaster {
  Dynamics dynamics;
  std::vector<Dynamics> alternatives;  ///< One standard deviation away, in independent directions.
  double mean_square = 1;              ///< Of the scaled losses, as the memory counts them.
  std::size_t begin = 0;               ///< The first move fitted.
  bool converged = false;
};

/// From the moves before `end`. Without a family, it takes one that suits them.
[[nodiscard]] Forecaster fit_forecaster(const History& history, std::size_t end,
                                        const std::optional<std::string>& family);

/// Where simulated paths start: just before moves spread evenly from `first` to `last`.
struct Starts {
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] std::size_t of(std::size_t path) const {
    const double turns = path * 0.6180339887498949;
    return first + static_cast<std::size_t>((turns - std::floor(turns)) * (last - first + 1));
  }
};

/// Total losses over `steps`, along paths on which each move feeds the volatility of the next. A path's random numbers
/// depend on its index alone. Unless `seasonal`, closed hours and the time of day are left out.
[[nodiscard]] std::vector<double> simulate_losses(const History& history, const Dynamics& dynamics, Starts starts,
                                                  std::size_t steps, std::size_t paths, bool seasonal = true);

}  // namespace levykit::forecasting
