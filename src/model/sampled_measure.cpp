#include <algorithm>
#include <numeric>

#include "core/require.hpp"
#include "levykit/core/convert.hpp"
#include "model/listed_measures.hpp"
#include "numerics/legendre.hpp"

namespace levykit::model {
namespace {

constexpr std::size_t terms = numerics::GaussRule::size;
constexpr std::size_t most_pieces = 20'000;
constexpr double smallest_size = 0x1p-80;
constexpr double largest_size = 0x1p80;

/// One side as polynomials between edges, continued by powers of |x| where an index is given.
struct Pieces {
  std::vector<double> edges;
  std::vector<double> coefficients;
  std::optional<double> head_index;
  std::optional<double> tail_index;

  bool operator==(const Pieces&) const = default;
  static constexpr auto fields() {
    return std::tuple{field("edges", &Pieces::edges, "Increasing sizes"),
                      field("coefficients", &Pieces::coefficients, "16 Legendre coefficients for each piece"),
                      field("head_index", &Pieces::head_index, "Of the power law below the first edge"),
                      field("tail_index", &Pieces::tail_index, "Of the power law beyond the last edge")};
  }

  [[nodiscard]] double polynomial_at(double size) const {
    const std::size_t j = std::upper_bound(edges.begin(), edges.end() - 1, size) - edges.begin() - 1;
    const auto basis = numerics::legendre_polynomials(2 * (size - edges[j]) / (edges[j + 1] - edges[j]) - 1);
    return std::max(0.0, std::inner_product(basis.begin(), basis.end(), coefficients.begin() + j * terms, 0.0));
  }
};

class SampledMeasure final : public ListedMeasure {
 public:
  explicit SampledMeasure(std::array<Pieces, 2> sides) : sides_(std::move(sides)) {
    for (const auto& [edges, coefficients, head, tail] : sides_) {
      const bool increasing = std::ranges::adjacent_find(edges, std::not_fn(std::less<>())) == edges.end();
      const bool finite = std::ranges::all_of(coefficients, [](double c) { return std::isfinite(c); });
      require(edges.empty() || (edges.size() > 1 && increasing && finite && edges[0] > 0 && edges.back() < infinity &&
                                coefficients.size() == (edges.size() - 1) * terms),
              "density: the edges must be positive and increasing, with {} finite coefficients between each two",
              terms);
      require(head.value_or(0) < 2,
              "the density grows like |x|^{:.3g} near zero; a Levy density grows more slowly than |x|^-3",
              -1 - head.value_or(0));
      require(tail.value_or(1) > 0, "the density goes like |x|^{:.3g} far out; a Levy density falls faster than 1/|x|",
              -1 - tail.value_or(0));
    }
  }

  [[nodiscard]] double log_density(Side side, double size) const override {
    const Pieces& own = pieces(side);
    if (own.edges.empty()) return -infinity;
    const double inside = std::clamp(size, own.edges.front(), own.edges.back());
    const double level = std::log(own.polynomial_at(inside));
    if (size == inside) return level;
    const std::optional<double>& index = size < inside ? own.head_index : own.tail_index;
    return index ? level - (1 + *index) * std::log(size / inside) : -infinity;
  }

  [[nodiscard]] Shape shape(Side side) const override {
    const Pieces& own = pieces(side);
    if (own.edges.empty()) return {};
    return {.has_jumps = true,
            .reaches_zero = own.head_index.has_value(),
            .unbounded = own.tail_index.has_value(),
            .head_index = own.head_index.value_or(-infinity),
            .tail_index = own.tail_index.value_or(infinity),
            .resolved = true};
  }

  [[nodiscard]] std::vector<double> knots(Side side) const override { return pieces(side).edges; }
  [[nodiscard]] bool is_symmetric() const override { return sides_[0] == sides_[1]; }

  [[nodiscard]] Value::Object lists() const override {
    return {{"down", to_value(sides_[0])}, {"up", to_value(sides_[1])}};
  }

  [[nodiscard]] std::shared_ptr<const Measure> scaled(double factor, double speed) const override {
    std::array<Pieces, 2> sides = sides_;
    for (Pieces& side : sides) {
      for (double& edge : side.edges) edge *= std::abs(factor);
      for (double& coefficient : side.coefficients) coefficient *= speed / std::abs(factor);
    }
    if (factor < 0) std::swap(sides[0], sides[1]);
    return std::make_shared<SampledMeasure>(std::move(sides));
  }

 private:
  [[nodiscard]] const Pieces& pieces(Side side) const { return sides_[static_cast<std::size_t>(side)]; }

  std::array<Pieces, 2> sides_;
};

/// Follows one side of a function, octave by octave.
class Follower {
 public:
  Follower(const std::function<double(double)>& density, Side side) : density_(density), sign_(sign_of(side)) {}

  Pieces follow(double low, double high) {
    const double from = std::max(low, smallest_size);
    const double to = std::min(high, largest_size);
    if (from >= to) return {};
    pieces_.edges = {from};
    while (pieces_.edges.back() < to) {
      const double edge = pieces_.edges.back();
      octave_mass_ = 0;
      cover(edge, std::min(2 * edge, to));
    }
    trim();
    if (pieces_.edges.empty()) return {};
    if (low < from && pieces_.edges.front() == from) pieces_.head_index = index_between(from, 2 * from);
    // A density that vanished may only have underflowed, so it has a light tail and no largest jump.
    if (high > to) pieces_.tail_index = pieces_.edges.back() == to ? index_between(to / 2, to) : infinity;
    return std::move(pieces_);
  }

 private:
  double sample(double size) {
    const double value = density_(sign_ * size);
    // A formula may overflow far beyond where its value has underflowed.
    if (vanished_ && !std::isfinite(value)) return 0;
    require(std::isfinite(value) && value >= 0, "the density is {} at {}; it must be finite and at least 0", value,
            sign_ * size);
    const bool negligible = value * size < 1e-150;
    vanished_ = negligible && (vanished_ || seen_);
    seen_ = seen_ || !negligible;
    return negligible ? 0 : value;
  }

  void cover(double low, double high) {
    auto values = numerics::nodes_between(low, high);
    for (double& value : values) value = sample(value);
    octave_mass_ = std::max(octave_mass_, std::ranges::max(values) * (high - low));
    const auto coefficients = numerics::legendre_coefficients(values);
    if (numerics::legendre_error(coefficients) * (high - low) > 1e-11 * octave_mass_ && high - low > 1e-13 * low) {
      cover(low, (low + high) / 2);
      return cover((low + high) / 2, high);
    }
    require(pieces_.edges.size() <= most_pieces, "the density is too rough to follow near {}; tabulate it instead",
            sign_ * low);
    pieces_.edges.push_back(high);
    pieces_.coefficients.insert(pieces_.coefficients.end(), coefficients.begin(), coefficients.end());
  }

  /// Drops the pieces without mass at each end.
  void trim() {
    auto& [edges, coefficients, head, tail] = pieces_;
    while (edges.size() > 1 && coefficients[coefficients.size() - terms] == 0) {
      edges.pop_back();
      coefficients.resize(coefficients.size() - terms);
    }
    if (edges.size() == 1) return edges.clear();
    std::size_t empty = 0;
    while (coefficients[empty * terms] == 0) ++empty;
    edges.erase(edges.begin(), edges.begin() + empty);
    coefficients.erase(coefficients.begin(), coefficients.begin() + empty * terms);
  }

  /// Rounded, so that an index of 0 or 1 is known for what it is.
  [[nodiscard]] std::optional<double> index_between(double size, double twice) const {
    const double index = std::log2(density_(sign_ * size) / density_(sign_ * twice)) - 1;
    return std::isfinite(index) ? std::optional(std::round(index * 1e10) / 1e10) : std::nullopt;
  }

  const std::function<double(double)>& density_;
  double sign_;
  Pieces pieces_;
  double octave_mass_ = 0;
  bool seen_ = false;
  bool vanished_ = false;
};

}  // namespace

std::shared_ptr<const Measure> sampled_measure(const std::function<double(double)>& density, double low, double high) {
  require(low < high, "the density's range is {} to {}; it must increase", low, high);
  std::array sides{Follower(density, Side::down).follow(-high, -low), Follower(density, Side::up).follow(low, high)};
  require(!sides[0].edges.empty() || !sides[1].edges.empty(),
          "the density is 0 wherever it was sampled; give the range in which it is not");
  return std::make_shared<SampledMeasure>(std::move(sides));
}

std::shared_ptr<const Measure> read_sampled_measure(const Value& parameters) {
  return std::make_shared<SampledMeasure>(std::array{from_value<Pieces>(parameters.at("down", "density"), "down"),
                                                     from_value<Pieces>(parameters.at("up", "density"), "up")});
}

}  // namespace levykit::model
