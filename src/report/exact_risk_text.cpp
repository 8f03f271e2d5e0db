#include <fmt/format.h>

#include <algorithm>

#include "levykit/report/exact_risk.hpp"
#include "report/text_layout.hpp"

namespace levykit {

std::string text(const ExactRisk& risk) {
  using report::figure;
  using report::labelled;
  constexpr std::size_t most_shown = 8;
  const Projection& projection = risk.projection;
  std::string sides;
  for (const auto& [sign, near, far] : projection.window)
    sides += fmt::format("{}{} to {}", sides.empty() ? "" : " and ", figure(sign > 0 ? near : -far),
                         figure(sign > 0 ? far : -near));
  std::string lines = labelled("Process", risk.model);
  lines += labelled("Observed", fmt::format("sizes {}, for a time of {}: {} jumps expected", sides,
                                            figure(risk.duration), figure(risk.expected_jumps)));
  lines += labelled("Models",
                    fmt::format("{} of them: {} basis, {} cells, reference measure {}", risk.models.size(),
                                name_of(projection.basis_kind), name_of(projection.partition), projection.reference));
  lines += labelled(
      "Oracle", fmt::format("cells {}, degree {}: risk {}, where the density's squared norm is {}", risk.oracle.cells,
                            risk.oracle.degree, figure(risk.oracle.risk), figure(risk.squared_norm)));
  std::vector<ModelRisk> best = risk.models;
  std::ranges::stable_sort(best, {}, &ModelRisk::risk);
  best.resize(std::min(best.size(), most_shown));
  std::vector<std::vector<std::string>> rows{
      {"cells", "degree", "squared bias", "variance (2.13)", "its bound (2.15)", "risk (2.14)"}};
  for (const ModelRisk& model : best)
    rows.push_back({std::to_string(model.cells), std::to_string(model.degree), figure(model.squared_bias),
                    figure(model.variance), figure(model.variance_bound), figure(model.risk)});
  return lines + "\nThe best models, in the squared norm of the reference measure\n" + report::columns(rows);
}

}  // namespace levykit
