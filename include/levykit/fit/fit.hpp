#pragma once

#include "levykit/core/warning.hpp"
#include "levykit/model/model.hpp"
#include "levykit/series/observations.hpp"

namespace levykit {

enum class FitMethod { likelihood, least_squares };
constexpr auto choices(FitMethod /*tag*/) { return std::array{"likelihood", "least-squares"}; }

struct FitOptions {
  SeriesOptions series;
  std::vector<std::string> family;
  FitMethod method = FitMethod::likelihood;
  bool diffusion = false;
  std::optional<double> above;

  static constexpr auto fields() {
    using F = FitOptions;
    return std::tuple{
        field("series", &F::series, ""),
        field("family", &F::family, "The family to fit, or several to rank; by default, all that suit the data"),
        field(
            "method", &F::method,
            "likelihood: of the increments or events; least-squares: the Levy density against the non-parametric one"),
        field("diffusion", &F::diffusion, "Estimate sigma for every family, not only for brownian, merton and kou"),
        field("above", &F::above, "For events: fit only those larger than this in absolute value")};
  }
};

struct FittedParameter {
  std::string name;
  double value = 0;
  double standard_error = 0;
  double lower = 0;
  double upper = 0;

  static constexpr auto fields() {
    using P = FittedParameter;
    return std::tuple{field("name", &P::name, "As in the model"), field("value", &P::value, "The estimate"),
                      field("standard_error", &P::standard_error, "NaN for a parameter that is read off the data"),
                      field("lower", &P::lower, "Lower end of the 95% interval"),
                      field("upper", &P::upper, "Upper end of the 95% interval")};
  }
};

struct FamilyFit {
  std::string family;
  Model model;
  std::vector<FittedParameter> parameters;
  double log_likelihood = 0;
  double aic = 0;
  double bic = 0;
  bool converged = false;
  bool identified = false;
  std::optional<bool> inside_band;
  std::optional<double> band_share;

  static constexpr auto fields() {
    using F = FamilyFit;
    return std::tuple{
        field("family", &F::family, "The family"),
        field("model", &F::model, "The fitted process, ready for simulate, risk and bound"),
        field("parameters", &F::parameters, "The parameters that were estimated"),
        field("log_likelihood", &F::log_likelihood, "Of the increments or events, in the data's units"),
        field("aic", &F::aic, "Akaike's criterion; lower is better"),
        field("bic", &F::bic, "Schwarz's criterion; lower is better"),
        field("converged", &F::converged, "Whether the search reached a maximum"),
        field("identified", &F::identified, "Whether the data determines every parameter"),
        field("inside_band", &F::inside_band,
              "Whether its Levy density stays inside the non-parametric 95% band; only when families are compared"),
        field("band_share", &F::band_share, "The share of the band's sizes at which it is inside")};
  }
};

/// Its own members are those of the best family.
struct Fit : FamilyFit {
  int format = 1;
  FitMethod method = FitMethod::likelihood;
  std::vector<FamilyFit> ranking;
  std::int64_t count = 0;
  std::optional<double> step;
  double duration = 0;
  std::optional<double> above;
  Input input;
  std::vector<Warning> warnings;

  static constexpr auto fields() {
    return std::tuple_cat(std::tuple{field("format", &Fit::format, "The version of this layout")}, FamilyFit::fields(),
                          std::tuple{field("method", &Fit::method, "How it was fitted"),
                                     field("ranking", &Fit::ranking, "Every family fitted, by BIC from the best"),
                                     field("count", &Fit::count, "The increments or events fitted"),
                                     field("step", &Fit::step, "The time of one increment"),
                                     field("duration", &Fit::duration, "The time observed"),
                                     field("above", &Fit::above, "For events: the size above which they were fitted"),
                                     field("input", &Fit::input, "What was given"),
                                     field("warnings", &Fit::warnings, "What the reader should know")});
  }
};

/// The result is the same, in other units, if the data is multiplied by any number but 0.
[[nodiscard]] Fit fit(const Observations& observations, const FitOptions& options = {});

}  // namespace levykit
