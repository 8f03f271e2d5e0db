#include "levykit/model/model.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "model/families.hpp"
#include "model/listed_measures.hpp"
#include "model/terms.hpp"

namespace levykit {

using model::infinity;

Model::Term model::make_term(std::string_view family, Parameters parameters, std::shared_ptr<const Measure> measure,
                             double sigma, std::optional<double> drift) {
  require(sigma >= 0 && sigma < 1e100, "{}: sigma is {}; it must be at least 0 and finite", family, sigma);
  require(std::isfinite(drift.value_or(0)), "{}: drift is {}; it must be a finite number", family, drift.value_or(0));
  if (!drift && !parameters.contains("sign") && (measure->largest(Side::down) > 0 || !measure->is_summable()))
    drift = 0;
  return {std::string(family), std::move(parameters), std::move(measure), sigma, drift};
}

namespace {

std::optional<double> take(Parameters& parameters, const char* name) {
  const auto node = parameters.extract(name);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

Model::Term family_term(std::string_view family, Parameters parameters) {
  const double sigma = take(parameters, "sigma").value_or(0);
  const std::optional<double> drift = take(parameters, "drift");
  auto measure = model::family_measure(family, parameters);
  return model::make_term(family, std::move(parameters), std::move(measure), sigma, drift);
}

Model::Term scaled_term(const Model::Term& term, double factor, double speed) {
  Model::Term scaled = term;
  if (const auto* listed = dynamic_cast<const model::ListedMeasure*>(term.measure.get())) {
    scaled.measure = listed->scaled(factor, speed);
  } else {
    scaled.parameters = model::scaled_parameters(term.family, term.parameters, factor, speed);
    scaled.measure = model::family_measure(term.family, scaled.parameters);
  }
  scaled.sigma *= std::abs(factor) * std::sqrt(speed);
  if (term.given_drift) {
    // Without a mean the drift depends on which jumps are below 1, and scaling changes that.
    const double recut = term.measure->has_mean() ? 0 : term.measure->signed_moment(1, 1 / std::abs(factor));
    scaled.given_drift = (*term.given_drift + recut) * factor * speed;
  }
  return scaled;
}

template <class Function>
auto sum_over(const std::vector<Model::Term>& terms, const Function& function) {
  decltype(function(terms.front())) sum{};
  for (const Model::Term& term : terms) sum += function(term);
  return sum;
}

template <class Function>
double most_over(const std::vector<Model::Term>& terms, const Function& function) {
  double most = -infinity;
  for (const Model::Term& term : terms) most = std::max(most, function(*term.measure));
  return most;
}

void check_range(double low, double high) {
  require(low >= 0 && high >= 0, "sizes from {} to {} were asked for; sizes on one side are at least 0", low, high);
}

}  // namespace

Model::Model(std::vector<Term> terms) : terms_(std::make_shared<const std::vector<Term>>(std::move(terms))) {}

Model::Model() {
  static const Model still("brownian", {});
  terms_ = still.terms_;
}

Model::Model(std::string_view family, const Parameters& parameters)
    : Model(std::vector{family_term(family, parameters)}) {}

Model Model::listed(std::vector<double> sizes, std::vector<double> rates, double sigma, std::optional<double> drift) {
  return Model({model::make_term("listed", {}, model::atom_measure(std::move(sizes), std::move(rates)), sigma, drift)});
}

Model Model::tabulated(TabulatedSide down, TabulatedSide up, double sigma, std::optional<double> drift) {
  return Model(
      {model::make_term("tabulated", {}, model::tabulated_measure(std::move(down), std::move(up)), sigma, drift)});
}

Model Model::from_density(const std::function<double(double)>& density, double low, double high, double sigma,
                          std::optional<double> drift) {
  return Model({model::make_term("density", {}, model::sampled_measure(density, low, high), sigma, drift)});
}

Model Model::operator+(const Model& other) const {
  std::vector<Term> terms = parts();
  terms.insert(terms.end(), other.parts().begin(), other.parts().end());
  return Model(std::move(terms));
}

Model Model::scaled(double factor, double speed) const {
  require(std::isfinite(factor), "the factor is {}; it must be a finite number", factor);
  require(speed >= 0 && speed < infinity, "the speed is {}; it must be at least 0 and finite", speed);
  if (factor == 0 || speed == 0) return {};
  std::vector<Term> terms;
  for (const Term& term : parts()) terms.push_back(scaled_term(term, factor, speed));
  return Model(std::move(terms));
}

Model Model::with(double sigma, double drift) const {
  std::vector<Term> terms = parts();
  for (Term& term : terms) term.sigma = 0;
  Term& first = terms.front();
  const double own_drift = terms.size() == 1 ? drift : first.drift() + drift - this->drift();
  first = model::make_term(first.family, first.parameters, first.measure, sigma, own_drift);
  return Model(std::move(terms));
}

std::string Model::family() const { return parts().size() == 1 ? parts().front().family : "sum"; }

Parameters Model::parameters() const {
  Parameters all = parts().size() == 1 ? parts().front().parameters : Parameters{};
  all["sigma"] = sigma();
  all["drift"] = drift();
  return all;
}

std::vector<Model> Model::terms() const {
  std::vector<Model> models;
  for (const Term& term : parts()) models.push_back(Model({term}));
  return models;
}

double Model::sigma() const {
  double sigma = 0;
  for (const Term& term : parts()) sigma = std::hypot(sigma, term.sigma);
  return sigma;
}

double Model::drift() const {
  const bool has_mean = std::min(tail_index(Side::down), tail_index(Side::up)) > 1;
  return sum_over(parts(), [&](const Term& term) {
    return term.drift() - (has_mean == term.measure->has_mean() ? 0 : term.measure->signed_moment(1, infinity));
  });
}

double Model::mean() const {
  return drift() + (tail_index(Side::up) <= 1 ? infinity : 0) - (tail_index(Side::down) <= 1 ? infinity : 0);
}

double Model::cumulant(int order) const {
  require(order >= 1, "a cumulant of order {} was asked for; the order must be at least 1", order);
  if (order == 1) return mean();
  return (order == 2 ? sigma() * sigma() : 0) + moment(Side::up, order) +
         (order % 2 == 0 ? 1 : -1) * moment(Side::down, order);
}

std::complex<double> Model::exponent(double u) const {
  return sum_over(parts(), [&](const Term& term) {
    return term.measure->exponent(u) + std::complex(-term.sigma * term.sigma * u * u / 2, term.location() * u);
  });
}

double Model::density(double x) const {
  if (std::isnan(x)) return x;
  if (std::isinf(x)) return 0;
  const Side side = x < 0 ? Side::down : Side::up;
  return sum_over(parts(), [&](const Term& term) {
    if (x == 0 && term.measure->shape(side).head_index > -1) return infinity;
    return std::exp(term.measure->log_density(side, x == 0 ? 1e-300 : std::abs(x)));
  });
}

double Model::moment(Side side, double power, double low, double high) const {
  check_range(low, high);
  return sum_over(parts(), [&](const Term& term) { return term.measure->moment(side, power, low, high); });
}

double Model::integrate(Side side, const std::function<double(double)>& f, double low, double high) const {
  check_range(low, high);
  return sum_over(parts(), [&](const Term& term) { return term.measure->integrate(side, f, low, high); });
}

std::vector<Model::Atom> Model::atoms() const {
  std::vector<Atom> all;
  for (const Term& term : parts()) all.insert(all.end(), term.measure->atoms().begin(), term.measure->atoms().end());
  std::ranges::stable_sort(all, {}, &Atom::size);
  return all;
}

bool Model::is_symmetric() const {
  return std::ranges::all_of(parts(), [](const Term& term) { return term.measure->is_symmetric(); });
}

double Model::largest_jump(Side side) const {
  return most_over(parts(), [&](const model::Measure& measure) { return measure.largest(side); });
}

double Model::activity_index() const {
  return most_over(parts(), [](const model::Measure& measure) { return measure.activity_index(); });
}

double Model::tail_index(Side side) const {
  return -most_over(parts(), [&](const model::Measure& measure) { return -measure.shape(side).tail_index; });
}

}  // namespace levykit
