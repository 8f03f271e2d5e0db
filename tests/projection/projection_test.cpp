#include "levykit/projection/projection.hpp"

#include <gmock/gmock.h>

#include <random>

#include "levykit/core/error.hpp"
#include "numerics/quadrature.hpp"

namespace levykit {
namespace {

JumpSample exponential_jumps(int count, double duration) {
  std::mt19937_64 engine(3);
  std::exponential_distribution<double> size;
  JumpSample sample{.duration = duration};
  for (int i = 0; i < count; ++i) sample.sizes.push_back(size(engine) * (i % 3 == 0 ? -1 : 1));
  return sample;
}

std::vector<double> all_values(const Basis& basis, double size) {
  BasisValues at;
  basis.evaluate(size, at);
  std::vector<double> values(basis.size());
  if (!at.values.empty()) std::ranges::copy(at.values, values.begin() + static_cast<std::ptrdiff_t>(at.first));
  return values;
}

struct Case {
  ProjectionOptions options;
  double low;
  double high;
};

class EveryBasis : public ::testing::TestWithParam<Case> {};

TEST_P(EveryBasis, IsOrthonormalAndGivesTheDirectSums) {
  const auto& [options, low, high] = GetParam();
  const JumpSample sample = exponential_jumps(3000, 7);
  const Projection fit = project(sample, window_between(low, high), options);
  const std::size_t size = fit.basis.size();

  std::vector<double> gram(size * size);
  for (const SideAxis& axis : fit.basis.axes) {
    const auto& rule = numerics::gauss_rule();
    for (int part = 0; part < 48; ++part) {
      const double from = axis.magnitude(part / 48.0);
      const double half = (axis.magnitude((part + 1) / 48.0) - from) / 2;
      for (std::size_t k = 0; k < rule.size; ++k) {
        const double x = axis.window.sign * (from + half * (1 + rule.nodes[k]));
        const auto values = all_values(fit.basis, x);
        const double mass = half * rule.weights[k] * fit.basis.weight(x);
        for (std::size_t i = 0; i < gram.size(); ++i) gram[i] += mass * values[i / size] * values[i % size];
      }
    }
  }
  int dimension = 0;
  for (std::size_t i = 0; i < gram.size(); ++i) {
    const bool unit = i / size == i % size && gram[i] != 0;
    dimension += unit ? 1 : 0;
    ASSERT_NEAR(gram[i], unit ? 1 : 0, 1e-6) << i;
  }
  EXPECT_EQ(dimension, fit.models.at(0).dimension);

  std::vector<double> coefficients(size);
  double variance = 0;
  for (const double jump : sample.sizes) {
    const auto values = all_values(fit.basis, jump);
    for (std::size_t i = 0; i < size; ++i) {
      coefficients[i] += values[i] / sample.duration;
      variance += values[i] * values[i] / sample.duration;
    }
  }
  EXPECT_THAT(fit.coefficients, ::testing::Pointwise(::testing::DoubleNear(1e-6), coefficients));
  EXPECT_NEAR(fit.models[0].variance / variance, 1, 1e-8);
}

std::vector<double> bell(std::span<const double> sizes) {
  std::vector<double> weights;
  for (const double size : sizes) weights.push_back(1 / (1 + size * size));
  return weights;
}

INSTANTIATE_TEST_SUITE_P(
    Projection, EveryBasis,
    ::testing::Values(Case{{.degree = 10, .partition = Partition::uniform, .cells = 3}, 0.5, 4},
                      Case{{.degree = 2, .cells = 4}, -3, -0.1},
                      Case{{.degree = 2, .partition = Partition::log, .reference = "lebesgue", .cells = 6}, 0.01, 5},
                      Case{{.degree = 3, .reference = "power:2", .cells = 4}, -2, 3},
                      Case{{.degree = 1, .cells = 3, .weight = bell}, 0.2, 3},
                      Case{{.basis = BasisKind::spline, .degree = 3, .cells = 6}, 0.1, 4},
                      Case{{.basis = BasisKind::spline, .degree = 2, .reference = "power:2", .cells = 4}, 0, 3},
                      Case{{.basis = BasisKind::trigonometric, .partition = Partition::uniform, .cells = 5}, 0.5, 4}));

TEST(Projection, EqualCellsHaveThePapersSupremum) {
  const auto fit =
      project(exponential_jumps(500, 1), window_between(1, 3), {.partition = Partition::uniform, .max_cells = 5});
  for (const ModelScore& model : fit.models)
    EXPECT_NEAR(model.sup, (model.degree + 1) * (model.degree + 1) * model.cells / 2.0, 1e-9);
  EXPECT_EQ(fit.models.size(), 20);
}

TEST(Projection, SplinesAreContinuousAndReproducePolynomials) {
  const auto cubic = [](double x) { return 1 + x * x * x; };
  const auto fit =
      project_density(cubic, window_between(1, 2),
                      {.basis = BasisKind::spline, .degree = 3, .partition = Partition::uniform, .cells = 4});
  for (const double x : {1.0, 1.25, 1.6, 2.0}) EXPECT_NEAR(fit.raw_density({&x, 1})[0], cubic(x), 1e-10);
}

TEST(Projection, DefaultConstantsHaveNoUnits) {
  for (const Penalty penalty : {Penalty::a, Penalty::b, Penalty::c}) {
    JumpSample sample = exponential_jumps(4000, 1);
    const auto fit = project(sample, window_between(0.1, 5), {.reference = "lebesgue", .penalty = penalty});
    for (double& size : sample.sizes) size *= 1e-4;
    sample.duration = 1e-3;
    const auto scaled = project(sample, window_between(1e-5, 5e-4), {.reference = "lebesgue", .penalty = penalty});
    for (std::size_t i = 0; i < fit.models.size(); ++i) {
      EXPECT_NEAR(scaled.models[i].criterion / fit.models[i].criterion, 1e10, 1e3);
      EXPECT_EQ(scaled.models[i].admissible, fit.models[i].admissible);
    }
  }
}

TEST(Projection, SaysWhenTheTheoremCoversIt) {
  const JumpSample sample = exponential_jumps(3000, 7);
  EXPECT_TRUE(project(sample, window_between(0.5, 2), {.max_cells = 8}).covered);
  EXPECT_FALSE(project(sample, window_between(0.5, 2), {.max_cells = 8}, 1.5).covered);
  EXPECT_FALSE(project(sample, window_between(0.5, 2)).covered);
}

TEST(Projection, RefusesWhatTheTheoryRulesOut) {
  EXPECT_THROW(check_options({.c = 1}), InputError);
  EXPECT_THROW(check_options({.degree = 11}), InputError);
  EXPECT_THROW(static_cast<void>(window_between(2, 2)), InputError);
  EXPECT_THROW(
      static_cast<void>(project(exponential_jumps(50, 1), window_between(0, 1), {.partition = Partition::log})),
      InputError);
}

}  // namespace
}  // namespace levykit
