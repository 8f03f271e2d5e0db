#pragma once

#include "io/reading/plan.hpp"

namespace levykit::io {

/// Whether a column holds dates or epochs, and so is never taken for the values.
[[nodiscard]] bool holds_times(const Layout& layout, std::size_t column);

/// The columns that `--time` names, else those that hold the times. Any among the plan's `values` is passed over.
[[nodiscard]] std::vector<std::size_t> time_columns_of(const Plan& plan, const Request& request);

/// What the plan's `times` hold, by their cells and names.
[[nodiscard]] TimeForm::Type time_type_of(const Plan& plan);

// What the sample of one column shows.
[[nodiscard]] NumberForm number_form_of(const SampleColumn& column);
[[nodiscard]] std::vector<double> numbers_in(const SampleColumn& column);
[[nodiscard]] bool has_clock(const SampleColumn& column);
[[nodiscard]] bool holds_whole_months(const SampleColumn& column);

[[nodiscard]] double median_of(std::vector<double> numbers);

}  // namespace levykit::io
