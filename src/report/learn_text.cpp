#include <fmt/format.h>

#include "levykit/io/printable.hpp"
#include "levykit/report/audit.hpp"
#include "levykit/report/pac.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;
using report::percent;

constexpr std::size_t most_weights_shown = 24;

std::string formula(const Predictor& predictor) {
  std::string line = io::printable(predictor.target) + " =";
  for (std::size_t j = 0; j < std::min(predictor.weights.size(), most_weights_shown); ++j) {
    const double weight = predictor.weights[j];
    line += j == 0 ? " " + figure(weight, 4) : (weight < 0 ? " - " : " + ") + figure(std::abs(weight), 4);
    line += " " + io::printable(predictor.features[j]);
  }
  if (predictor.weights.size() > most_weights_shown) line += " + ...";
  return line + (predictor.input.kind == Kind::prices ? ", in log returns" : ", in increments");
}

std::string loss_line(const Predictor& predictor) {
  std::string line = name_of(predictor.loss.loss);
  if (predictor.loss.knee) line += " with its knee at " + figure(*predictor.loss.knee);
  if (predictor.loss.tau) line += " at quantile " + figure(*predictor.loss.tau);
  if (predictor.clip) line += ", clipped at " + figure(*predictor.clip);
  return line + fmt::format("; risks are per step, in {}{}", predictor.loss.knee ? "squared " : "",
                            predictor.input.kind == Kind::prices ? "log returns" : "units of the target");
}

}  // namespace

std::string text(const Predictor& predictor) {
  const auto rows = [](std::int64_t count) { return figure(static_cast<double>(count)); };
  std::string lines =
      audit_lines(predictor.input) + labelled("Predictor", formula(predictor)) + labelled("Loss", loss_line(predictor));
  lines += labelled(
      "Training",
      fmt::format("risk {} on the first {} steps, among {}", figure(predictor.training_risk, 4),
                  rows(predictor.training_rows),
                  predictor.choice ? "the candidates" : "weights of norm up to " + figure(predictor.norm_bound)));
  std::string later =
      fmt::format("risk {} on the last {} steps, against {} with no hedge", figure(predictor.unclipped_risk, 4),
                  rows(predictor.certifying_rows), figure(predictor.baseline_risk, 4));
  if (predictor.clip)
    later += fmt::format("; {} with {} of losses clipped", figure(predictor.empirical_risk, 4),
                         percent(predictor.clipped_share, 2));
  lines += labelled(predictor.certificate == Certificate::holdout ? "Held out" : "Certifying", later);
  lines += labelled(
      predictor.certified ? "Certified" : "UNCERTIFIED",
      fmt::format("{}risk {} at most {} with probability {} ({} certificate)", predictor.clip ? "clipped " : "",
                  predictor.certified ? "is" : "would be", figure(predictor.risk_bound, 4),
                  percent(1 - predictor.delta, 10), name_of(predictor.certificate)));
  if (predictor.unclipped_bound)
    lines += labelled("", fmt::format("and unclipped risk at most {}, given the second moment that you assert",
                                      figure(*predictor.unclipped_bound, 4)));
  const SerialDependence& dependence = predictor.dependence;
  if (dependence.bootstrap)
    lines += labelled("Bootstrap", fmt::format("{} (95% interval, from blocks of {} steps)",
                                               report::range(*dependence.bootstrap, 4), rows(dependence.block_length)));
  if (predictor.sample_size)
    lines += labelled("Needed", fmt::format("{} certifying steps for a bound within {} of the empirical risk",
                                            figure(*predictor.sample_size), figure(*predictor.gap)));
  lines += labelled("Assumes", predictor.assumes);
  lines +=
      labelled("Dependence", fmt::format("{} in the losses (p {}; rank autocorrelation {:.3f})",
                                         dependence.shows ? "shows" : "none shows",
                                         dependence.p_value < 1e-6 ? "< 1e-06" : "= " + figure(dependence.p_value, 2),
                                         dependence.autocorrelation));
  return lines + report::warning_lines(predictor.warnings);
}

}  // namespace levykit
