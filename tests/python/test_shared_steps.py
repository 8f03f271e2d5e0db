"""Series without diffusion, whose steps hold several jumps: daily claim totals, counts, wear."""

import levykit as lk
import numpy as np
import pytest
from paths import compound
from scipy import special, stats

STEPS = 20_000


def totals(rng, per_step, law):
    return compound(rng, rng.poisson(per_step, STEPS), lambda count: law.rvs(count, random_state=rng))


def assert_rates(fit, truths, rel):
    for size, truth in truths.items():
        rate = fit.jump_rate(size)
        assert rate.value == pytest.approx(truth, rel=rel)
        assert truth / 1.02 < rate.upper < 1.5 * truth and truth / 1.5 < rate.lower < 1.02 * truth


@pytest.mark.parametrize("per_step", [0.3, 0.7, 5])
@pytest.mark.parametrize("law", [stats.expon(), stats.lognorm(1), stats.pareto(1.5), stats.gamma(25, scale=0.04)])
def test_totals_of_claims_give_the_rates_of_single_claims(per_step, law):
    fit = lk.estimate(totals(np.random.default_rng(1), per_step, law), kind="increments")
    assert (fit.steps, fit.volatility) == ("coarse", 0)
    assert_rates(fit, {law.isf(share): per_step * share for share in (0.8, 0.4, 0.1)}, rel=0.12)


@pytest.mark.parametrize("shape", [0.05, 0.3, 1.5])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_gamma_process_has_no_diffusion(shape, sign):
    fit = lk.estimate(sign * np.random.default_rng(2).gamma(shape, 1, STEPS), kind="increments")
    assert fit.volatility == 0
    assert_rates(fit, {sign * size: shape * special.exp1(size) for size in (0.05, 0.3, 1)}, rel=0.12)


def test_jumps_of_both_signs_cancel():
    law = stats.norm(0.3)
    fit = lk.estimate(totals(np.random.default_rng(3), 0.7, law), kind="increments")
    assert_rates(fit, {-1: 0.7 * law.cdf(-1), -0.2: 0.7 * law.cdf(-0.2), 2: 0.7 * law.sf(2)}, rel=0.12)


def test_a_surplus_with_a_premium_falls_by_claims_and_its_model_rises_between_them():
    surplus = np.cumsum(2.5 - totals(np.random.default_rng(4), 2, stats.expon()))
    fit = lk.estimate(surplus, kind="levels")
    assert_rates(fit, {-size: 2 * np.exp(-size) for size in (0.5, 3)}, rel=0.08)
    moves = lk.simulate(fit.model, n=STEPS, step=1, seed=1).increments
    assert moves.max() == pytest.approx(2.5, rel=0.002)
    assert np.mean(moves) == pytest.approx(0.5, abs=0.06)


def test_rounded_totals_and_counts():
    rng = np.random.default_rng(5)
    rounded = lk.estimate(np.round(totals(rng, 0.7, stats.expon()), 1), kind="increments")
    assert_rates(rounded, {size: 0.7 * np.exp(-size) for size in (0.35, 3.05)}, rel=0.1)
    groups = lk.estimate(totals(rng, 3, stats.geom(0.3)), kind="increments")
    assert_rates(groups, {0.5: 3, 3.5: 3 * 0.7**3}, rel=0.06)
    counts = lk.estimate(rng.poisson(0.5, STEPS), kind="increments")
    assert_rates(counts, {0.5: 0.5}, rel=0.04)
    assert counts.jump_rate(1.5).value < 0.01 and counts.jump_rate(1.5).lower == 0


def test_two_claims_at_a_limit_are_not_one_of_twice_the_size():
    rng = np.random.default_rng(6)
    moves = compound(rng, rng.poisson(1, STEPS), lambda count: np.minimum(rng.exponential(1, count), 2))
    fit = lk.estimate(moves, kind="increments")
    assert_rates(fit, {1: np.exp(-1), 1.99: np.exp(-1.99)}, rel=0.08)
    assert fit.jump_rate(3.9).value < 0.05 * fit.move_rate(3.9).value


def test_fine_steps_take_each_move_as_one_jump():
    moves = totals(np.random.default_rng(7), 0.7, stats.expon())
    fit = lk.estimate(moves, kind="increments", steps="fine")
    assert fit.jump_rate(3).value == pytest.approx(np.mean(moves > 3), rel=0.05)


def test_a_running_total_with_a_row_for_each_claim_is_not_taken_for_sums():
    rng = np.random.default_rng(8)
    fit = lk.estimate(np.cumsum(rng.exponential(1, STEPS)), np.cumsum(rng.exponential(0.1, STEPS)), kind="levels")
    assert_rates(fit, {size: 10 * np.exp(-size) for size in (0.1, 2)}, rel=0.06)


def test_a_series_that_only_rises_by_drift_has_no_jumps():
    rng = np.random.default_rng(9)
    interest = (1.01 + np.sin(np.arange(STEPS) / 900)) * (1 + 0.05 * rng.normal(size=STEPS))
    for moves in (interest, rng.normal(6, 1, STEPS)):
        assert not lk.estimate(moves, kind="increments").diagnostics.has_jumps


def test_returns_that_often_reach_a_daily_limit_keep_their_diffusion():
    returns = np.minimum(np.random.default_rng(11).normal(0.01, 0.06, 300), 0.1)
    assert lk.estimate(returns, kind="increments").volatility == pytest.approx(returns.std(), rel=0.1)


def test_ties_at_the_end_of_a_long_list_are_not_clustering():
    fit = lk.estimate(np.random.default_rng(10).poisson(0.5, 600_000), kind="increments")
    assert fit.diagnostics.widening < 1.6
