#pragma once

#include <functional>

#include "levykit/core/options.hpp"
#include "levykit/estimate/estimate.hpp"
#include "levykit/projection/exact_risk.hpp"
#include "levykit/study/study.hpp"

// Monte Carlo checks of the theory. Each takes any model, and has its own if given none.
// Unless a comment names another paper, numbers are those of Figueroa-López & Houdré (2006).

namespace levykit {

struct StudyRuns {
  std::int64_t runs = 1000;
  std::uint64_t seed = 1;

  static constexpr auto fields() {
    return std::tuple{field("runs", &StudyRuns::runs, "Simulated samples behind each figure"),
                      field("seed", &StudyRuns::seed, "Fixes the result, whatever the number of threads")};
  }
};

struct RiskStudyOptions {
  StudyRuns runs{4000};
  double jumps = 1000;
  std::vector<int> cells{1, 2, 4, 8, 16};
  BasisOptions basis;

  static constexpr auto fields() {
    using O = RiskStudyOptions;
    return std::tuple{field("runs", &O::runs, "The runs"),
                      field("jumps", &O::jumps, "The time observed, as the jumps expected in the window"),
                      field("cells", &O::cells, "The models' numbers of cells; their degree is 1 unless given"),
                      field("basis", &O::basis, "The functions")};
  }
};

/// Proposition 2.2: the estimate is unbiased for the projection, and its risk is (2.14).
[[nodiscard]] Study study_risk(const std::optional<Model>& model = {}, const RiskStudyOptions& options = {});

struct OracleStudyOptions {
  StudyRuns runs{400};
  std::vector<double> jumps{100, 1000, 10'000, 100'000};
  std::vector<double> c{1.05, 1.5, 2, 3, 5};
  int max_cells = 16;
  BasisOptions basis;

  static constexpr auto fields() {
    using O = OracleStudyOptions;
    return std::tuple{field("runs", &O::runs, "The runs"),
                      field("jumps", &O::jumps, "The times observed, as the jumps expected in the window"),
                      field("c", &O::c, "The constants to try in penalty b; the three penalties are compared at 2"),
                      field("max_cells", &O::max_cells, "Select among every number of cells from 1 to this"),
                      field("basis", &O::basis, "The functions")};
  }
};

/// Theorem 4.1, Corollary 4.3, and Remarks 4.2 and 7.5: the selected model's risk over the oracle's.
[[nodiscard]] Study study_oracle(const std::optional<Model>& model = {}, const OracleStudyOptions& options = {});

struct RateStudyOptions {
  StudyRuns runs{40};
  std::vector<double> jumps{1000, 4000, 16'000, 64'000, 256'000};
  std::vector<double> alpha;
  std::optional<std::array<double, 2>> window;

  static constexpr auto fields() {
    using O = RateStudyOptions;
    return std::tuple{field("runs", &O::runs, "The runs"),
                      field("jumps", &O::jumps, "The times observed, as the jumps expected in the window"),
                      field("alpha", &O::alpha,
                            "Smoothnesses, from 0.5 to 4: of the study's own densities (0.5, 1 and 2), or asserted of "
                            "your model's (1)"),
                      field("window", &O::window, "With a model: the lowest and highest size")};
  }
};

/// Corollary 5.1 and (5.2): the risk falls like T^(-2α/(2α+1)).
[[nodiscard]] Study study_rate(const std::optional<Model>& model = {}, const RateStudyOptions& options = {});

struct DiscreteStudyOptions {
  StudyRuns runs{4000};
  double jumps = 10;
  std::vector<int> steps{16, 64, 256, 1024, 4096, 16'384};
  std::optional<std::array<double, 2>> window;

  static constexpr auto fields() {
    using O = DiscreteStudyOptions;
    return std::tuple{
        field("runs", &O::runs, "The runs"),
        field("jumps", &O::jumps, "The time observed, as the jumps expected in the window"),
        field("steps", &O::steps, "The numbers of steps into which that time is cut"),
        field("window", &O::window, "The lowest and highest size; by default the bulk of the jumps on one side")};
  }
};

/// Theorem 6.1, Proposition 6.2, and Remarks 6.3 and 6.4: sums over increments approach sums over jumps.
[[nodiscard]] Study study_discrete(const std::optional<Model>& model = {}, const DiscreteStudyOptions& options = {});

struct ConcentrationStudyOptions {
  StudyRuns runs{20'000};
  double jumps = 500;
  std::vector<double> u{0.1, 0.5, 1, 2, 3, 5};
  int cells = 4;
  BasisOptions basis;

  static constexpr auto fields() {
    using O = ConcentrationStudyOptions;
    return std::tuple{field("runs", &O::runs, "The runs"),
                      field("jumps", &O::jumps, "The time observed, as the jumps expected in the window"),
                      field("u", &O::u, "Each inequality may fail with probability exp(-u)"),
                      field("cells", &O::cells, "The model's number of cells; its degree is 1 unless given"),
                      field("basis", &O::basis, "The functions")};
  }
};

/// How often (7.3), (7.4), (7.7) and the confidence ball fail.
[[nodiscard]] Study study_concentration(const std::optional<Model>& model = {},
                                        const ConcentrationStudyOptions& options = {});

struct CoverageStudyOptions {
  StudyRuns runs{500};
  std::optional<double> duration;
  std::vector<int> steps{0, 5000, 400'000};
  std::vector<double> sizes;
  Method method = Method::automatic;

  static constexpr auto fields() {
    using O = CoverageStudyOptions;
    return std::tuple{
        field("runs", &O::runs, "The runs"),
        field("duration", &O::duration, "The time observed; by default that of 400 jumps"),
        field("steps", &O::steps, "The numbers of increments in which that time is observed; 0 is the exact jumps"),
        field("sizes", &O::sizes,
              "Where to try the rates; by default, beyond half, a tenth and a fiftieth of each side's jumps"),
        field("method", &O::method, "The estimate's method")};
  }
};

/// How often the estimate's rate intervals, band and volatility interval hold the truth, and how wide they are.
[[nodiscard]] Study study_coverage(const std::optional<Model>& model = {}, const CoverageStudyOptions& options = {});

struct PacStudyOptions {
  StudyRuns runs{20'000};
  double delta = 0.05;
  double eta = 1;
  std::optional<std::int64_t> n;
  double step = 1;
  double at = 1;

  static constexpr auto fields() {
    using O = PacStudyOptions;
    return std::tuple{field("runs", &O::runs, "The runs"),
                      field("delta", &O::delta, "The probability with which each bound may fail"),
                      field("eta", &O::eta, "The published bound's eta; its lambda is 2 + 6 eta"),
                      field("n", &O::n, "Take this many levels, in place of the study's four designs"),
                      field("step", &O::step, "The time between them, and that of each increment"),
                      field("at", &O::at, "With `--n`: the time of the expected loss")};
  }
};

/// Theorems B and C beside Theorem 3.2 and Corollary 3.4 of Zhang & Tao (2010), against the true gap.
[[nodiscard]] Study study_pac(const std::optional<Model>& model = {}, const PacStudyOptions& options = {});

/// A study with its types erased, so that a front end needs no code for each.
struct StudyJob {
  std::string name;
  std::string description;
  std::string example;          ///< Arguments for the command.
  std::vector<Option> options;  ///< These set what `run` will use.
  std::function<Study(const std::optional<Model>&)> run;
};

inline constexpr std::size_t study_count = 7;

/// Every study, with its options at their defaults.
[[nodiscard]] std::array<StudyJob, study_count> study_jobs();

}  // namespace levykit
