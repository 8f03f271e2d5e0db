#include "levykit/pac/bound.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "levykit/core/error.hpp"
#include "levykit/model/law.hpp"

namespace levykit {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

#define EXPECT_CLOSE(value, truth, tolerance) EXPECT_NEAR(value, truth, (tolerance) * std::abs(truth))

const char* const stable_text = "stable:alpha=1.5,c_down=1,c_up=1";

/// Values computed with mpmath to 10 digits; `best_bound` to 6.
struct Reference {
  const char* model;
  double variance, large_mean, tail, first_root, last_root, c0, mean_bound;
  double cutoff, large_jumps, mean, shift, bennett, full, best_bound, increment_cutoff, increment_bound;
};

const std::array references{
    Reference{"merton:rate=2,mean=0,sd=1", 0.3974960862, 0.9678828981, 0.6346210157, 0.1900430001, 4.471755767,
              1.258363862, 1.348993537, 6, 3.946353069e-9, 2.605356544, 0, 11.04632822, 8.632264306, 8.63050, 25,
              0.2966571246},
    Reference{"kou:rate=2,p_up=1,eta_up=1,eta_down=1,drift=0", 0.3212055883, 1.471517765, 0.7357588823, 0.1703487103,
              6.145641319, 1.59362426, 1.979048434, 6, 0.005640718109, 3.68920667, 0.03931115118, 15.32112123,
              12.78782622, 12.7857, 25, 0.4226484835},
    Reference{"vg:c=2,g=2,m=2", 0.5939941503, 0.2706705665, 0.1956020428, 3.140664368, 3.140664368, 0.9165625831,
              0.9615450262, 6, 1.927000728e-6, 1.83643007, 0, 7.805084434, 6.095674956, 6.03178, 25, 0.209560372},
    Reference{"nig:alpha=1,beta=0,delta=1", 0.522973855, 0.268032482, 0.1741923809, 3.026599653, 3.026599653,
              0.8670032148, 0.9243127695, 6, 0.0001265883455, 1.810694811, 0, 7.777418472, 6.426658643, 6.14761, 25,
              0.2100546731},
    Reference{stable_text, 4, 4, 1.333333333, 11.69607095, 11.69607095, 4, 4.57885697, 20, 0.03172343096, 10.42988606,
              0, 46.9257541, 37.65752502, 37.5593, 2500, 4.403823969}};

VectorModel hedge(const Model& model) { return {{model, model}, {{1, 0}, {0.8, 0.5}}}; }

TEST(Quantities, MatchHighPrecisionValues) {
  for (const Reference& truth : references) {
    SCOPED_TRACE(truth.model);
    const Quantities early = quantities(Model::parse(truth.model), {.size = 1});
    EXPECT_CLOSE(early.small_variance, truth.variance, 1e-8);
    EXPECT_CLOSE(early.large_mean, truth.large_mean, 1e-8);
    EXPECT_CLOSE(early.tail_rate, truth.tail, 1e-8);
    EXPECT_CLOSE(early.c0.value(), truth.c0, 1e-8);
    EXPECT_CLOSE(early.mean_norm_bound, truth.mean_bound, 1e-8);
    const Quantities late = quantities(Model::parse(truth.model), {.at = 10});
    EXPECT_CLOSE(late.first_root.value(), truth.first_root, 1e-8);
    EXPECT_CLOSE(late.last_root.value(), truth.last_root, 1e-8);
    EXPECT_LT(late.mean_norm_range.value()[0], late.mean_norm.value());
    EXPECT_GT(late.mean_norm_range.value()[1], late.mean_norm_bound);
  }
}

TEST(Quantities, OnlyVeryActiveJumpsMeetTheAssumptions) {
  const Quantities stable = quantities(Model::parse(stable_text), {.as_published = true});
  EXPECT_CLOSE(stable.global_k.value(), 1.0, 1e-12);
  EXPECT_CLOSE(stable.global_a.value(), 1.0 / 3, 1e-12);
  EXPECT_CLOSE(stable.mean_norm.value(), 3.812372424, 1e-8);
  EXPECT_CLOSE(stable.c0_range.value()[1], 4.0, 1e-8);
  EXPECT_GT(stable.published->c0_at_least.value(), stable.published->c0_at_most.value());
  const Quantities nig = quantities(Model::parse("nig:alpha=1,beta=0,delta=1"));
  EXPECT_EQ(nig.assumptions[2].status, Standing::fails);
  EXPECT_EQ(nig.assumptions[3].status, Standing::holds);
  const Quantities vg = quantities(Model::parse("vg:c=2,g=2,m=2"), {.c = 2.5});
  EXPECT_FALSE(vg.global_a || vg.global_k || vg.first_root || vg.published);
}

TEST(Quantities, AnAtomCountsAsSmallAndIsNoRoot) {
  const Quantities poisson =
      quantities(Model::listed({1}, {5}), {.size = 1, .other_time = 1, .excess = 4.9, .as_published = true});
  EXPECT_EQ(poisson.large_mean, 0);
  EXPECT_CLOSE(poisson.first_root.value(), std::sqrt(5), 1e-9);
  EXPECT_CLOSE(poisson.bounded_jump_tail.value().chance, 0.1552592835, 1e-8);
  EXPECT_CLOSE(poisson.published->lower_tail.value(), 0.01101169158, 1e-8);
}

TEST(Bound, TheoremBMatchesHighPrecisionValues) {
  for (const Reference& truth : references) {
    SCOPED_TRACE(truth.model);
    const auto with = [&](const BoundTuning& tuning) {
      return bound(Model::parse(truth.model), {.times = {1, 2, 3, 4}, .at = 1, .tuning = tuning});
    };
    const Bound full = with({BoundForm::full, MeanRule::lemma, truth.cutoff});
    EXPECT_CLOSE(full.terms.large_jumps, truth.large_jumps, 1e-8);
    EXPECT_CLOSE(full.terms.mean, truth.mean, 1e-8);
    EXPECT_CLOSE(full.terms.shift, truth.shift, 1e-8);
    EXPECT_CLOSE(full.value, truth.full, 1e-8);
    EXPECT_CLOSE(with({BoundForm::bennett, MeanRule::lemma, truth.cutoff}).value, truth.bennett, 1e-8);
    EXPECT_CLOSE(with({.means = MeanRule::lemma}).value, truth.best_bound, 1e-5);
  }
}

TEST(Bound, TheoremCMatchesHighPrecisionValues) {
  for (const Reference& truth : references)
    EXPECT_CLOSE(bound(hedge(Model::parse(truth.model)),
                       {.n = 1000, .norm_bound = 1, .tuning = {.cutoff = truth.increment_cutoff}})
                     .value,
                 truth.increment_bound, 1e-8)
        << truth.model;
}

TEST(Bound, TheSampleSizeIsTheLeastThatReachesTheGap) {
  const VectorModel model = hedge(Model::parse("vg:c=2,g=2,m=2"));
  const Bound found = bound(model, {.norm_bound = 1, .gap = 0.1});
  EXPECT_NEAR(found.sample_size.value(), 4350, 10);
  EXPECT_LE(found.value, 0.1);
  EXPECT_GT(bound(model, {.n = found.n - 1, .norm_bound = 1}).value, 0.1);
}

TEST(Bound, ThePublishedBoundsAreAsPrintedAndNoGuarantee) {
  const PublishedBound printed =
      bound(Model::parse(stable_text), {.n = 4, .at = 1, .published = {.as_published = true, .b = 16, .c = 0.1}})
          .published.value();
  EXPECT_FALSE(printed.guarantee);
  EXPECT_CLOSE(printed.claimed_delta.value(), 0.04569077147, 1e-8);
  EXPECT_CLOSE(printed.value.value(), 200.9425397, 1e-8);
  EXPECT_CLOSE(printed.corollary.value(), 200.1694060, 1e-8);
}

TEST(Bound, ExactMeansAreNeverBelowTheLawsAndCloseToThem) {
  for (const char* text : {"gamma:shape=2,scale=1", "kou:rate=0.5,p_up=0.3,eta_up=2,eta_down=1,drift=0.4",
                           "stable:alpha=1.3,c_down=1,c_up=0", "merton:rate=3,mean=1,sd=0.01,sigma=0.1"}) {
    const Model model = Model::parse(text);
    for (const double time : {0.02, 3.0}) {
      const double truth = Law(model.scaled(1, time) + model.scaled(-1, 0.5), 1).mean_distance(0);
      const double mean = bound(model, {.times = {time}, .at = 0.5}).terms.mean;
      EXPECT_GE(mean, truth * (1 - 1e-5)) << text << " at " << time;
      EXPECT_LE(mean, truth * 1.1) << text << " at " << time;
    }
  }
}

TEST(Bound, BrownianMotionHasAClosedForm) {
  const double value = bound(Model().with(2, 0), {.times = {3}, .at = 1}).value;
  EXPECT_CLOSE(value, 4 * std::sqrt(2 / std::numbers::pi) + std::sqrt(2 * 12 * std::log(20)), 1e-7);
  const VectorModel plane({Model(), Model()}, {}, {{2, 1}, {1, 2}});
  EXPECT_CLOSE(bound(plane, {.times = {1}, .at = 0}).value, 2 + std::sqrt(2 * 3 * std::log(20)), 1e-7);
}

TEST(Bound, HoldsForExactPoissonLaws) {
  for (const double rate : {0.01, 0.05, 0.06, 0.3, 1.0, 7.0, 60.0}) {
    for (const double delta : {0.001, 0.05, 0.3}) {
      const double value = bound(Model::listed({1}, {rate}, 0, 0), {.times = {1}, .at = 0, .delta = delta}).value;
      double failure = 0;
      for (int count = 0; count < 300; ++count)
        if (std::abs(count - rate) > value)
          failure += std::exp(count * std::log(rate) - rate - std::lgamma(count + 1.0));
      EXPECT_LE(failure, delta) << rate;
    }
  }
}

TEST(Bound, DoesNotDependOnUnitsAndLosesLittleByGroupingTimes) {
  const Model model = Model::parse("nig:alpha=3,beta=1,delta=1,drift=0.1");
  const double value = bound(model, {.n = 5000, .step = 0.002, .at = 2}).value;
  EXPECT_CLOSE(bound(model.scaled(1e-6, 1e-4), {.n = 5000, .step = 20, .at = 2e4}).value, 1e-6 * value, 1e-6);
  const VectorModel turned({model}, {{0.6}, {-0.8}});
  EXPECT_CLOSE(bound(turned, {.n = 50}).value, bound(model, {.n = 50, .tuning = {.means = MeanRule::lemma}}).value,
               1e-9);
  EXPECT_CLOSE(bound(model, {.n = 200, .step = 0.05, .at = 2}).value, value, 0.01);
}

TEST(Bound, RefusalsGiveTheReason) {
  EXPECT_THAT([] { (void)bound(Model::parse("stable:alpha=0.9,c_down=1,c_up=1"), {.n = 3}); },
              ThrowsMessage<InputError>(HasSubstr("has no mean")));
  EXPECT_THAT([] { (void)bound(Model(), {.times = {1, -2}}); },
              ThrowsMessage<InputError>(HasSubstr("item 2 of `--times`")));
  EXPECT_THAT([] { (void)bound(Model(), {.kind = SampleKind::levels, .n = 3, .gap = 0.1}); },
              ThrowsMessage<InputError>(HasSubstr("more levels of one path")));
}

}  // namespace
}  // namespace levykit
