#include <algorithm>

#include "core/require.hpp"
#include "model/listed_measures.hpp"
#include "numerics/special.hpp"

namespace levykit::model {
namespace {

class AtomMeasure final : public ListedMeasure {
 public:
  explicit AtomMeasure(std::vector<Model::Atom> atoms) : atoms_(std::move(atoms)) {}

  [[nodiscard]] double log_density(Side /*side*/, double /*size*/) const override { return -infinity; }
  [[nodiscard]] Shape shape(Side /*side*/) const override { return {}; }
  [[nodiscard]] std::vector<double> knots(Side /*side*/) const override { return {}; }
  [[nodiscard]] std::span<const Model::Atom> atoms() const override { return atoms_; }
  [[nodiscard]] bool has_closed_exponent() const override { return atoms_.size() <= 32; }

  [[nodiscard]] bool is_symmetric() const override {
    return std::equal(atoms_.begin(), atoms_.end(), atoms_.rbegin(), [](const auto& one, const auto& other) {
      return one.size == -other.size && one.rate == other.rate;
    });
  }

  [[nodiscard]] std::complex<double> exponent(double u) const override {
    std::complex<double> sum;
    for (const auto& [size, rate] : atoms_) sum += rate * numerics::expm1({0, u * size});
    return sum;
  }

  [[nodiscard]] double moment(Side side, double power, double low, double high) const override {
    return integrate(side, [&](double size) { return std::pow(size, power); }, low, high);
  }

  [[nodiscard]] double integrate(Side side, const std::function<double(double)>& f, double low,
                                 double high) const override {
    double sum = 0;
    for (const auto& [size, rate] : atoms_)
      if (sign_of(side) * size > low && sign_of(side) * size <= high) sum += rate * f(std::abs(size));
    return sum;
  }

  [[nodiscard]] double largest(Side side) const override {
    return atoms_.empty() ? 0 : std::max(0.0, side == Side::up ? atoms_.back().size : -atoms_.front().size);
  }

  [[nodiscard]] Value::Object lists() const override {
    auto [sizes, rates] = columns(1, 1);
    return {{"sizes", {std::move(sizes)}}, {"rates", {std::move(rates)}}};
  }

  [[nodiscard]] std::shared_ptr<const Measure> scaled(double factor, double speed) const override {
    auto [sizes, rates] = columns(factor, speed);
    return atom_measure(std::move(sizes), std::move(rates));
  }

 private:
  [[nodiscard]] std::array<std::vector<double>, 2> columns(double factor, double speed) const {
    std::array<std::vector<double>, 2> made;
    for (const auto& [size, rate] : atoms_) made[0].push_back(size * factor), made[1].push_back(rate * speed);
    return made;
  }

  std::vector<Model::Atom> atoms_;
};

}  // namespace

std::shared_ptr<const Measure> atom_measure(std::vector<double> sizes, std::vector<double> rates) {
  require(sizes.size() == rates.size(), "listed: there are {} sizes and {} rates; each size needs its own rate",
          sizes.size(), rates.size());
  std::map<double, double> rate_of;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    require(std::isfinite(sizes[i]) && sizes[i] != 0, "listed: size {} is {}; it must be finite and not 0", i + 1,
            sizes[i]);
    require(std::isfinite(rates[i]) && rates[i] >= 0, "listed: rate {} is {}; it must be at least 0 and finite", i + 1,
            rates[i]);
    if (rates[i] > 0) rate_of[sizes[i]] += rates[i];
  }
  std::vector<Model::Atom> atoms;
  for (const auto& [size, rate] : rate_of) atoms.push_back({size, rate});
  return std::make_shared<AtomMeasure>(std::move(atoms));
}

}  // namespace levykit::model
