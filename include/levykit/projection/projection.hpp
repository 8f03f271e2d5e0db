#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "levykit/projection/basis.hpp"
#include "levykit/projection/confidence_ball.hpp"

namespace levykit {

enum class Penalty { a, b, c };
constexpr auto choices(Penalty /*tag*/) { return std::array{"a", "b", "c"}; }

/// The collection of models, and the penalty that chooses among them.
struct ProjectionOptions {
  BasisKind basis = BasisKind::polynomial;
  std::optional<int> degree;
  std::optional<Partition> partition;
  std::optional<std::string> reference;
  std::optional<int> max_cells;
  std::optional<int> cells;
  std::optional<Penalty> penalty;
  double c = 2;
  std::optional<double> c1;
  std::optional<double> c2;
  /// A reference measure of one's own: dη/dx at each of the sizes, positive and finite. It is called once for each side
  /// at 4,097 sizes, between which it is taken as linear.
  std::function<std::vector<double>(std::span<const double> sizes)> weight;

  static constexpr auto fields() {
    using P = ProjectionOptions;
    return std::tuple{
        field("basis", &P::basis, "The projection's functions: piecewise polynomials, continuous splines or waves"),
        field("degree", &P::degree, "Of the polynomials or splines, up to 10 (default: selected, up to 3)"),
        field("partition", &P::partition,
              "Cells of equal width, or of equal ratio (default: log, unless the window reaches 0)"),
        field("reference", &P::reference,
              "lebesgue, or power:Q for |x|^-Q dx (default: power:1 on log cells, else lebesgue)"),
        field("max_cells", &P::max_cells,
              "Try every number of cells from 1 to this, at most 256 (default: 1, 2, 3, 4, 6, 8, 12, ...)"),
        field("cells", &P::cells, "Use just this number of cells on each side"),
        field("penalty", &P::penalty,
              "The penalty of Theorem 4.1, as printed (default: b, scaled by the measured overdispersion)"),
        field("c", &P::c, "The penalty's main constant, above 1"),
        field("c1", &P::c1, "Its second constant, for a and c (default: 0.1, in units taken from the data)"),
        field("c2", &P::c2, "Its third constant, for c (default: the same)")};
  }
};

/// One model of the collection (Figueroa-López & Houdré 2006, sections 3 and 4).
struct ModelScore {
  int cells = 0;
  int degree = 0;
  int dimension = 0;
  double sup = 0;
  double variance = 0;
  double norm = 0;
  double penalty = 0;
  double criterion = 0;
  bool admissible = true;

  static constexpr auto fields() {
    using M = ModelScore;
    return std::tuple{
        field("cells", &M::cells, "Cells on each side"),
        field("degree", &M::degree, "Degree"),
        field("dimension", &M::dimension, "d, the number of basis functions"),
        field("sup", &M::sup, "D_m, the supremum of the sum of their squares (4.4)"),
        field("variance", &M::variance, "V_m as estimated by (4.6); over the duration, the squared statistical error"),
        field("norm", &M::norm, "The squared norm of the model's estimate"),
        field("penalty", &M::penalty, "Its penalty"),
        field("criterion", &M::criterion, "Penalty less norm, which the chosen model makes least (3.3)"),
        field("admissible", &M::admissible, "Whether it meets D_m <= T, in units taken from the data")};
  }
};

/// The penalized projection estimate.
struct Projection {
  BasisKind basis_kind = BasisKind::polynomial;
  Partition partition = Partition::log;
  std::string reference;
  Window window;
  Penalty penalty = Penalty::b;
  double dispersion = 1;
  int cells = 0;
  int degree = 0;
  std::vector<double> coefficients;
  double squared_error = 0;
  double count = 0;
  double duration = 0;
  bool covered = false;
  std::string coverage;
  std::optional<ConfidenceBall> confidence_ball;
  std::vector<ModelScore> models;
  Basis basis;

  /// The estimated Lévy density, against dx. It may be negative, and is 0 outside the window.
  [[nodiscard]] std::vector<double> raw_density(std::span<const double> sizes) const;

  static constexpr auto fields() {
    using P = Projection;
    return std::tuple{
        field("basis", &P::basis_kind, "The kind of basis"),
        field("partition", &P::partition, "The kind of cells"),
        field("reference", &P::reference, "The reference measure"),
        field("window", &P::window, "The sizes covered, on each side"),
        field("penalty", &P::penalty, "The form of the penalty"),
        field("dispersion", &P::dispersion, "The factor by which the penalty was scaled"),
        field("cells", &P::cells, "Cells on each side in the chosen model; 0 if there are no jumps"),
        field("degree", &P::degree, "Its degree"),
        field("coefficients", &P::coefficients, "Its coefficients (2.11), in the orthonormal basis"),
        field("squared_error", &P::squared_error, "Its estimated squared statistical error, V_m/T"),
        field("count", &P::count, "Jumps in the window"),
        field("duration", &P::duration, "The time observed"),
        field("covered", &P::covered, "Whether Theorem 4.1 covers this estimate"),
        field("coverage", &P::coverage, "Why or why not"),
        field("confidence_ball", &P::confidence_ball, "A 95% ball for the true projection; a guarantee if `covered`"),
        field("models", &P::models, "Every model tried"),
        hidden_field("functions", &P::basis)};
  }
};

void check_options(const ProjectionOptions& options);

/// Chooses the model of least contrast plus penalty (3.3); ties go to the smaller. `dispersion` scales the default
/// penalty. `covered` takes the window as fixed beforehand and the sizes as exact jumps, unless the sample says not.
[[nodiscard]] Projection project(const JumpSample& sample, const Window& window, const ProjectionOptions& options = {},
                                 double dispersion = 1);

/// The same sums with a known Lévy density, observed for unit time, in place of jumps. Each model's `norm` is then that
/// of the true projection (2.9) and its `variance` is the true V_m. The last model is the one returned.
/// `breaks` are sizes at which the density is not smooth.
[[nodiscard]] Projection project_density(const std::function<double(double)>& density, const Window& window,
                                         const ProjectionOptions& options = {}, std::span<const double> breaks = {});

/// The sum of f over the jumps (2.5). Over the duration, it estimates ∫ f dν where jumps are always seen.
[[nodiscard]] double poisson_integral(const JumpSample& sample,
                                      const std::function<std::vector<double>(std::span<const double>)>& f);

}  // namespace levykit
