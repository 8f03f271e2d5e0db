"""The default density: its error, its intervals, and the triplet made from it."""

import levykit as lk
import numpy as np
import pytest
from paths import compound, daily_volatility
from scipy import stats

DAY = 1 / 252


def hellinger_cost(fit, truth, grid):
    """Four times the duration times the squared Hellinger distance: about the parameters that the fit pays for."""
    return 4 * fit.duration * np.trapezoid((np.sqrt(fit.density(grid)) - np.sqrt(truth)) ** 2, grid)


def test_a_smooth_density_costs_a_few_parameters():
    rng, grid, law = np.random.default_rng(1), np.geomspace(0.05, 12, 2000), stats.weibull_min(0.8, scale=1.5)
    fits = [lk.estimate(law.rvs(rng.poisson(5000), rng), kind="events", duration=5000) for _ in range(10)]
    assert np.mean([hellinger_cost(fit, law.pdf(grid), grid) for fit in fits]) < 8


def test_a_step_in_the_density_is_found_and_placed():
    rng, grid = np.random.default_rng(2), np.linspace(0.1, 5, 20_000)
    sizes = rng.exponential(1, 60_000)
    sizes = sizes[(sizes < 1.234) | (rng.random(len(sizes)) < 0.3)]
    fit = lk.estimate(sizes, kind="events", duration=60_000)
    assert hellinger_cost(fit, np.exp(-grid) * np.where(grid < 1.234, 1, 0.3), grid) < 20


def test_a_pareto_tail_has_its_index_and_is_extrapolated():
    fit = lk.estimate(stats.pareto(1.7).rvs(20_000, np.random.default_rng(3)), kind="events", duration=20)
    (tail,) = fit.diagnostics.tails
    assert tail.index.lower < 1.7 < tail.index.upper
    far = fit.jump_rate(5000)
    assert far.extrapolated and far.lower <= 1000 * 5000**-1.7 <= far.upper


@pytest.mark.parametrize("decimals", [1, 12])
def test_claims_at_a_policy_limit_keep_their_rate(decimals):
    sizes = np.minimum(np.random.default_rng(12).lognormal(size=5000), 5).round(decimals)
    fit = lk.estimate(sizes, kind="events", duration=10)
    for size in (2.05, 4.05, 4.95, 5.06):
        assert fit.jump_rate(size).value == pytest.approx(np.sum(sizes > size) / 10, rel=0.05)
    assert fit.density(4.8) == pytest.approx(500 * stats.lognorm(1).pdf(4.8), rel=0.25)
    assert fit.model.cumulant(2) == pytest.approx(np.sum(sizes**2) / 10, rel=0.02)
    assert "repeated_sizes" in fit.warnings.code


def test_a_density_that_stops_at_an_edge_keeps_its_height_up_to_it():
    fit = lk.estimate(np.random.default_rng(13).uniform(1, 2, 3000), kind="events", duration=10)
    np.testing.assert_allclose(fit.density([1.01, 1.5, 1.99, 2.01]), [300, 300, 300, 0], rtol=0.12)


def test_sizes_heaped_on_round_numbers_give_no_spikes():
    rng, law, grid = np.random.default_rng(14), stats.lognorm(1, scale=3000), np.geomspace(2000, 20_000, 300)
    sizes = law.rvs(5000, rng)
    fit = lk.estimate(np.where(rng.random(5000) < 0.4, sizes.round(-3), sizes), kind="events", duration=10)
    np.testing.assert_allclose(fit.density(grid), 500 * law.pdf(grid), rtol=0.2)


def test_the_tail_beyond_the_data_does_not_run_wild():
    rng = np.random.default_rng(11)
    models = [lk.estimate(stats.pareto(2).rvs(1000, rng), kind="events", duration=10) for _ in range(100)]
    assert max(fit.jump_rate(1e4).value for fit in models) < 300 * 100 * 1e4**-2


def test_the_activity_index_of_a_stable_process():
    sizes = 0.01 * stats.pareto(1.3).rvs(40_000, np.random.default_rng(4))
    index = lk.estimate(
        sizes[np.random.default_rng(5).random(len(sizes)) < np.exp(-5 * sizes)], kind="events"
    ).diagnostics.activity_index
    assert index.lower < 1.3 < index.upper < index.lower + 0.5


def test_duvals_compound_poisson_setting():
    """Duval (2013) reports 0.0013 for her corrected estimator, and 0.0011 from the exact jumps."""
    rng, grid = np.random.default_rng(6), np.linspace(-6, 6, 2400)
    truth = 0.95 * stats.norm.pdf(grid) + 0.05 * stats.laplace.pdf(grid, 1, 0.1)

    def sizes(count):
        return np.where(rng.random(count) < 0.95, rng.normal(size=count), rng.laplace(1, 0.1, count))

    fits = [
        lk.estimate(compound(rng, rng.poisson(0.1, 100_000), sizes), kind="increments", step=0.1) for _ in range(12)
    ]
    assert np.mean([np.trapezoid((fit.density(grid) - truth) ** 2, grid) for fit in fits]) < 0.001


@pytest.mark.parametrize("kind", ["lognormal", "garch", "square root"])
def test_moving_volatility_is_not_taken_for_jumps(kind):
    rng = np.random.default_rng(7)
    fits = [lk.estimate(np.prod(daily_volatility(rng, 6000, kind), 0), kind="increments", step=DAY) for _ in range(20)]
    assert sum(fit.diagnostics.has_jumps for fit in fits) <= 1


@pytest.mark.parametrize("kind", ["lognormal", "garch", "square root"])
def test_intervals_hold_the_true_rates_under_moving_volatility(kind):
    rng, law, held = np.random.default_rng(8), stats.laplace(0, 0.018), []
    for _ in range(20):
        moves = np.prod(daily_volatility(rng, 6000, kind), 0) + compound(
            rng, rng.poisson(30 * DAY, 6000), lambda n: law.rvs(n, rng)
        )
        fit = lk.estimate(moves, kind="increments", step=DAY)
        for size in (-0.05, -0.025, 0.025, 0.05):
            rate, truth = fit.jump_rate(size), 30 * law.sf(abs(size))
            held.append(rate.lower <= truth <= rate.upper < 4 * truth)
    assert np.mean(held) >= 0.88


def test_one_huge_outlier_leaves_the_daily_rates_alone():
    rng = np.random.default_rng(9)
    moves = 0.01 * rng.normal(size=20_000) + compound(rng, rng.poisson(0.3, 20_000), lambda n: rng.laplace(0, 0.012, n))
    clean, spoiled = (lk.estimate(values, kind="increments", step=DAY) for values in (moves, np.r_[moves, 500]))
    assert clean.steps == spoiled.steps == "coarse"
    for size in (-0.03, 0.03):
        assert spoiled.jump_rate(size).value == pytest.approx(0.15 / DAY * np.exp(-0.03 / 0.012), rel=0.25)
    assert spoiled.volatility == pytest.approx(clean.volatility, rel=0.1)


@pytest.mark.parametrize(
    ("model", "step"),
    [
        ("nig:alpha=50,beta=-10,delta=2", DAY),
        ("vg:c=120,g=70,m=90", DAY),
        ("kou:rate=80,p_up=0.4,eta_up=70,eta_down=50,sigma=0.15,drift=0.3", DAY),
        ("merton:rate=900,mean=-0.005,sd=0.015,sigma=0.2", DAY / 78),
        ("cgmy:c=0.05,g=20,m=30,y=1.3", DAY / 10),
        ("gamma:shape=200,scale=0.01", DAY),
        ("merton:rate=40,mean=0.01,sd=0.03", DAY),
    ],
)
def test_the_triplet_gives_back_the_law_of_a_step(model, step):
    moves = lk.simulate(model, n=60_000, step=step, seed=1).increments
    fitted = lk.estimate(moves, kind="increments", step=step).model
    again = lk.simulate(fitted, n=600_000, step=step, seed=2).increments
    assert fitted.cumulant(2) * step == pytest.approx(moves.var(), rel=0.05)
    quantiles = np.quantile(moves, [0.01, 0.99])
    np.testing.assert_allclose(np.quantile(again, [0.01, 0.99]), quantiles, rtol=0.1, atol=0.02 * quantiles[1])


def test_clustering_widens_the_interval_and_a_change_of_rate_is_seen():
    rng = np.random.default_rng(10)
    storms = np.repeat(rng.uniform(0, 50, 150), 20)
    clustered = lk.estimate(rng.lognormal(size=3000), storms, kind="events")
    assert 3 < clustered.diagnostics.widening < 6.5
    assert clustered.jump_rate(1).upper / clustered.jump_rate(1).lower > 1.25
    growing = lk.estimate(rng.lognormal(size=3000), 50 * rng.random(3000) ** 0.6, kind="events")
    assert growing.diagnostics.halves.p_value < 0.01
