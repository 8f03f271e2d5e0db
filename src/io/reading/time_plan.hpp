#pragma once

#include "io/reading/plan.hpp"

namespace levykit::io {

/// Sets the plan's `times` and settles their form.
void plan_times(Plan& plan, const Request& request, const ReadOn& read_on);

}  // namespace levykit::io
