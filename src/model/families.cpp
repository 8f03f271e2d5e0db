#include "model/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/require.hpp"
#include "levykit/core/options.hpp"
#include "model/closed_forms.hpp"

namespace levykit::model {
namespace {

using std::numbers::pi;
using Made = std::shared_ptr<const Measure>;

/// Hands out a family's parameters, refusing each one that breaks its rule.
struct Checked {
  std::string_view family;
  const Parameters& parameters;

  template <class Rule>
  double operator()(const char* name, const Rule& holds, std::string_view rule) const {
    const double value = parameters.at(name);
    require(std::isfinite(value) && holds(value), "{}: {} is {}; it must be {}", family, name, value, rule);
    return value;
  }
  double any(const char* name) const {
    return (*this)(name, [](double /*value*/) { return true; }, "a finite number");
  }
  double positive(const char* name) const {
    const double value = (*this)(name, [](double x) { return x > 0; }, "positive and finite");
    return within(name, 1e-100, 1e100), value;
  }
  double non_negative(const char* name) const {
    return (*this)(name, [](double x) { return x >= 0; }, "at least 0 and finite");
  }
  double within(const char* name, double low, double high) const {
    const double value = parameters.at(name);
    require(value >= low && value <= high, "{}: {} is {}; it must be from {} to {}", family, name, value, low, high);
    return value;
  }
  [[nodiscard]] Side direction() const {
    if (!parameters.contains("sign")) return Side::up;
    return (*this)("sign", [](double x) { return std::abs(x) == 1; }, "1 or -1") > 0 ? Side::up : Side::down;
  }
  [[nodiscard]] Made one_sided(double index, TemperedStable::Half half) const {
    const bool up = direction() == Side::up;
    return std::make_shared<TemperedStable>(index, up ? TemperedStable::Half{} : half,
                                            up ? half : TemperedStable::Half{});
  }
};

Made two_sided(double index, TemperedStable::Half down, TemperedStable::Half up) {
  return std::make_shared<TemperedStable>(index, down, up);
}

struct Definition {
  Family family;
  Made (*make)(const Checked&);
  void (*rescale)(Parameters&, double size, double speed);
  void (*reflect)(Parameters&);  ///< Null for a one-sided family, which takes `sign` for that.
};

void swap_decays(Parameters& p) { std::swap(p["g"], p["m"]); }

const std::vector<Definition>& definitions() {
  static const std::vector<Definition> all{
      {{"brownian", {}},
       [](const Checked& /*p*/) { return two_sided(-1, {}, {}); },
       [](Parameters& /*p*/, double /*size*/, double /*speed*/) {},
       [](Parameters& /*p*/) {}},
      {{"merton", {"rate", "mean", "sd"}},
       [](const Checked& p) -> Made {
         return std::make_shared<NormalJumps>(p.non_negative("rate"), p.any("mean"), p.positive("sd"));
       },
       [](Parameters& p, double size, double speed) { p["rate"] *= speed, p["mean"] *= size, p["sd"] *= size; },
       [](Parameters& p) { p["mean"] *= -1; }},
      {{"kou", {"rate", "p_up", "eta_up", "eta_down"}},
       [](const Checked& p) {
         const double rate = p.non_negative("rate");
         const double p_up = p.within("p_up", 0, 1);
         const double down = p.positive("eta_down");
         const double up = p.positive("eta_up");
         return two_sided(-1, {rate * (1 - p_up) * down, down}, {rate * p_up * up, up});
       },
       [](Parameters& p, double size, double speed) { p["rate"] *= speed, p["eta_up"] /= size, p["eta_down"] /= size; },
       [](Parameters& p) { p["p_up"] = 1 - p["p_up"], std::swap(p["eta_up"], p["eta_down"]); }},
      {{"vg", {"c", "g", "m"}},
       [](const Checked& p) {
         return two_sided(0, {p.positive("c"), p.positive("g")}, {p.positive("c"), p.positive("m")});
       },
       [](Parameters& p, double size, double speed) { p["c"] *= speed, p["g"] /= size, p["m"] /= size; },
       swap_decays},
      {{"cgmy", {"c", "g", "m", "y"}},
       [](const Checked& p) {
         const double y = p("y", [](double x) { return x > -20 && x < 2; }, "above -20 and below 2");
         return two_sided(y, {p.positive("c"), p.positive("g")}, {p.positive("c"), p.positive("m")});
       },
       [](Parameters& p, double size, double speed) {
         p["c"] *= speed * std::pow(size, p["y"]), p["g"] /= size, p["m"] /= size;
       },
       swap_decays},
      {{"nig", {"alpha", "beta", "delta"}},
       [](const Checked& p) -> Made {
         const double alpha = p.positive("alpha");
         const double beta = p("beta", [&](double x) { return std::abs(x) < alpha; }, "between -alpha and alpha");
         return std::make_shared<NormalInverseGaussian>(alpha, beta, p.positive("delta"));
       },
       [](Parameters& p, double size, double speed) {
         p["alpha"] /= size, p["beta"] /= size, p["delta"] *= size * speed;
       },
       [](Parameters& p) { p["beta"] *= -1; }},
      {{"meixner", {"a", "b", "d"}},
       [](const Checked& p) -> Made {
         const double b = p("b", [](double x) { return std::abs(x) < pi; }, "between -pi and pi");
         return std::make_shared<Meixner>(p.positive("a"), b, p.positive("d"));
       },
       [](Parameters& p, double size, double speed) { p["a"] *= size, p["d"] *= speed; },
       [](Parameters& p) { p["b"] *= -1; }},
      {{"stable", {"alpha", "c_down", "c_up"}},
       [](const Checked& p) {
         const double alpha = p("alpha", [](double x) { return x >= 0.1 && x < 2; }, "at least 0.1 and below 2");
         return two_sided(alpha, {p.non_negative("c_down"), 0}, {p.non_negative("c_up"), 0});
       },
       [](Parameters& p, double size, double speed) {
         for (const char* weight : {"c_down", "c_up"}) p[weight] *= speed * std::pow(size, p["alpha"]);
       },
       [](Parameters& p) { std::swap(p["c_down"], p["c_up"]); }},
      {{"gamma", {"shape", "scale"}},
       [](const Checked& p) { return p.one_sided(0, {p.positive("shape"), 1 / p.positive("scale")}); },
       [](Parameters& p, double size, double speed) { p["shape"] *= speed, p["scale"] *= size; },
       nullptr},
      {{"inverse_gaussian", {"mean", "shape"}},
       [](const Checked& p) {
         const double mean = p.positive("mean");
         const double shape = p.positive("shape");
         return p.one_sided(0.5, {std::sqrt(shape / (2 * pi)), shape / (2 * mean * mean)});
       },
       [](Parameters& p, double size, double speed) { p["mean"] *= size * speed, p["shape"] *= size * speed * speed; },
       nullptr},
      {{"exponential", {"rate", "scale"}},
       [](const Checked& p) {
         return p.one_sided(-1, {p.non_negative("rate") / p.positive("scale"), 1 / p.positive("scale")});
       },
       [](Parameters& p, double size, double speed) { p["rate"] *= speed, p["scale"] *= size; },
       nullptr},
      {{"lognormal", {"rate", "log_mean", "log_sd"}},
       [](const Checked& p) -> Made {
         return std::make_shared<LognormalJumps>(p.direction(), p.non_negative("rate"), p.within("log_mean", -200, 200),
                                                 p.within("log_sd", 1e-9, 10));
       },
       [](Parameters& p, double size, double speed) { p["rate"] *= speed, p["log_mean"] += std::log(size); },
       nullptr},
      {{"pareto", {"rate", "alpha", "minimum"}},
       [](const Checked& p) -> Made {
         return std::make_shared<ParetoJumps>(p.direction(), p.non_negative("rate"), p.within("alpha", 0.1, 1e9),
                                              p.positive("minimum"));
       },
       [](Parameters& p, double size, double speed) { p["rate"] *= speed, p["minimum"] *= size; },
       nullptr}};
  return all;
}

const Definition& definition_of(std::string_view family) {
  for (const Definition& definition : definitions())
    if (definition.family.name == family) return definition;
  std::vector<std::string> names;
  for (const Family& known : families()) names.push_back(known.name);
  names.emplace_back("listed");
  refuse("there is no family \"{}\" (the families are {}){}", family, fmt::join(names, ", "),
         suggestion(family, names));
}

}  // namespace

Made family_measure(std::string_view family, const Parameters& parameters) {
  const Definition& definition = definition_of(family);
  const std::vector<std::string>& names = definition.family.parameters;
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) > 0 || (name == "sign" && definition.reflect == nullptr)) continue;
    std::vector<std::string> known = names;
    known.insert(known.end(), {"sigma", "drift"});
    refuse("{} has no parameter \"{}\" (it takes {}){}", family, name, fmt::join(known, ", "), suggestion(name, known));
  }
  for (const std::string& name : names)
    require(parameters.contains(name), "{} needs {}; {} is missing", family, fmt::join(names, ", "), name);
  return definition.make({family, parameters});
}

Parameters scaled_parameters(std::string_view family, Parameters parameters, double factor, double speed) {
  const Definition& definition = definition_of(family);
  definition.rescale(parameters, std::abs(factor), speed);
  if (factor > 0) return parameters;
  if (definition.reflect != nullptr) {
    definition.reflect(parameters);
  } else {
    parameters.try_emplace("sign", 1).first->second *= -1;
  }
  return parameters;
}

}  // namespace levykit::model

namespace levykit {

const std::vector<Family>& families() {
  static const std::vector<Family> all = [] {
    std::vector<Family> listed;
    for (const auto& definition : model::definitions()) listed.push_back(definition.family);
    return listed;
  }();
  return all;
}

}  // namespace levykit
