#pragma once

#include <initializer_list>
#include <limits>
#include <span>

#include "levykit/study/studies.hpp"

namespace levykit::study {

inline constexpr double not_applicable = std::numeric_limits<double>::quiet_NaN();

/// A value and its Monte Carlo standard error. A plain number converts to one that is exact.
struct Measured {
  Measured(double exact = not_applicable) : value(exact) {}
  Measured(double mean, double standard_error) : value(mean), error(standard_error) {}

  [[nodiscard]] Measured over(double divisor) const { return {value / divisor, error / divisor}; }

  double value;
  double error = not_applicable;
};

[[nodiscard]] Measured mean_of(std::span<const double> draws);
[[nodiscard]] Measured variance_of(std::span<const double> draws);
[[nodiscard]] Measured share_of(std::size_t hits, std::size_t runs);
[[nodiscard]] Measured share_above(std::span<const double> draws, double limit);
[[nodiscard]] Measured quantile_of(std::vector<double> draws, double probability);

/// Whether a share of `runs` is at most `chance`, give or take three Monte Carlo errors.
[[nodiscard]] bool is_within_chance(double share, double chance, std::size_t runs);

[[nodiscard]] StudyColumn share_column(std::string name);
void add_row(StudyTable& table, std::string label, std::initializer_list<Measured> cells);
void add_point(StudyCurve& curve, double x, Measured y);

/// Checks the common options, and starts the result.
[[nodiscard]] Study start(std::string name, const StudyRuns& options);

/// Refuses a study whose draws would take more than some minutes.
void require_affordable(double draws);

/// A stream number for one run of one part of a study.
[[nodiscard]] constexpr std::uint64_t stream_of(std::size_t part, std::size_t run) {
  return (std::uint64_t{part} << 32U) + run;
}

}  // namespace levykit::study
