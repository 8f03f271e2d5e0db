import json
import pickle

import levykit as lk
import numpy as np
import pytest
from scipy import integrate, stats


def garch(n, seed):
    """Returns with NIG shocks and a volatility that reverts, and that volatility before each and after the last."""
    shocks = lk.simulate("nig:alpha=1.5,beta=0,delta=1.5", n=n, seed=seed).increments
    variances = np.ones(n + 1)
    for t in range(n):
        variances[t + 1] = 0.02 + (0.9 + 0.08 * shocks[t] ** 2) * variances[t]
    return 0.01 * np.sqrt(variances[:-1]) * shocks, 0.01 * np.sqrt(variances)


RETURNS, VOLATILITY = garch(12_000, 1)
SHOCK = stats.norminvgauss(2.25, 0, 0, 1.5)


def risk(increments, **options):
    return lk.risk(increments, kind="increments", step=1, **options)


@pytest.mark.parametrize(
    ("model", "loss"),
    [
        ("brownian:sigma=0.2,drift=0.1", stats.norm(-0.05, 0.2 * np.sqrt(0.5))),
        ("nig:alpha=5,beta=-3,delta=2,drift=-1.5", stats.norminvgauss(5, 3, 0, 1)),
        ("vg:c=2,g=3,m=3", stats.laplace(0, 1 / 3)),
        ("gamma:shape=3,scale=2", stats.gamma(1.5, scale=2)),
    ],
)
def test_a_known_model_matches_scipy(model, loss):
    result = lk.risk(model, step=0.1, horizon=5, level=[0.95, 0.999], loss=0.3)
    for row in result.measures:
        assert loss.sf(row.var.value) == pytest.approx(1 - row.level, rel=1e-7)
        beyond = integrate.quad(lambda x: x * loss.pdf(x), row.var.value, row.var.value + 100, epsabs=1e-14)[0]
        assert row.expected_shortfall.value == pytest.approx(beyond / (1 - row.level), rel=1e-7)
    assert result.chances[0].probability.value == pytest.approx(loss.sf(0.3), rel=1e-7)


def test_the_share_of_jumps():
    assert lk.risk("brownian:sigma=1").measures[0].jump_share == pytest.approx(0, abs=1e-9)
    row = lk.risk("merton:rate=0.1,mean=0,sd=5,sigma=1").measures[0]
    normal_shortfall = stats.norm.pdf(stats.norm.ppf(0.99)) / 0.01
    assert row.jump_share == pytest.approx(1 - normal_shortfall / row.expected_shortfall.value)


def test_an_infinite_mean_is_reported():
    result = lk.risk("pareto:rate=10,alpha=0.5,minimum=1", horizon=2, layer=(4, 100))
    assert np.isfinite(result.var.value)
    assert result.expected_shortfall.value == result.expected[0].total.value == np.inf
    assert result.expected[0].layer.value == pytest.approx(2 * 10 * 2 * (10 - 2))
    assert "infinite_mean" in result.warnings.code
    assert "infinite" in repr(result)


@pytest.mark.parametrize("family", [None, "lognormal"])
def test_claims_give_back_their_model(family):
    model = lk.Model("lognormal:rate=100,log_mean=0,log_sd=1")
    claims = lk.simulate(model, kind="events", duration=40, seed=2)
    truth = lk.risk(model, layer=(5, 20))
    result = lk.risk(claims.jump_sizes, claims.jump_times, kind="events", layer=(5, 20), family=family)
    assert result.side == "up"
    for found, true in [(result.var, truth.var), (result.expected[0].layer, truth.expected[0].layer)]:
        assert found.lower < true.value < found.upper < 1.6 * true.value


def test_heavy_claims_get_scipys_pareto_tail():
    sizes = lk.simulate("pareto:rate=100,alpha=2,minimum=1", kind="events", duration=10, seed=6).jump_sizes
    model = lk.risk(sizes, kind="events", duration=10).model
    count = int(len(sizes) ** 0.6)
    threshold = np.sort(sizes)[-count - 1 : -count + 1].mean()
    shape, _, scale = stats.genpareto.fit(sizes[sizes > threshold] - threshold, floc=0)
    expected = count / 10 * stats.genpareto.sf(np.array([20, 1000]) - threshold, shape, scale=scale)
    assert model.tail_mass([20, 1000]) == pytest.approx(expected, rel=0.03)


def test_todays_risk_follows_volatility():
    for end in (6000 + np.argmax(VOLATILITY[6000:]), 6000 + np.argmin(VOLATILITY[6000:])):
        today, ten_days, long_run, _ = risk(RETURNS[:end]).measures
        assert today.var.value == pytest.approx(VOLATILITY[end] * SHOCK.ppf(0.99), rel=0.2)
        assert long_run.var.lower < -np.quantile(RETURNS[:end], 0.01) < long_run.var.upper
        assert ten_days.var.value < ten_days.expected_shortfall.value


def test_volatility_reverts_within_the_horizon():
    def growth(end):
        one, forty = risk(RETURNS[:end], horizon=[1, 40]).measures[:2]
        return forty.var.value / one.var.value / np.sqrt(40)

    assert growth(6000 + np.argmax(VOLATILITY[6000:])) < 0.95
    assert growth(6000 + np.argmin(VOLATILITY[6000:])) > 1.1


def test_the_backtest_is_calibrated_and_scored_as_defined():
    backtest = risk(RETURNS, backtest=True).backtest
    levy, historical, filtered, ten_days = backtest.scores[:4]
    var, losses = backtest.var[backtest.warm_up :], -RETURNS[backtest.warm_up :]
    breached = losses > var
    assert np.isnan(backtest.var[: backtest.warm_up]).all()
    assert (levy.forecasts, levy.breaches) == (len(var), breached.sum())
    assert levy.breach_rate == pytest.approx(0.01, abs=3 * np.sqrt(0.01 / len(var)))
    assert 0.004 < ten_days.breach_rate < 0.018
    assert levy.quantile_loss == pytest.approx(np.mean((breached - 0.01) * (losses - var)))
    assert levy.quantile_loss < filtered.quantile_loss < historical.quantile_loss
    counts = [breached.sum(), (~breached).sum()]
    kupiec = stats.power_divergence(counts, np.array([0.01, 0.99]) * len(var), lambda_=0)
    assert levy.kupiec == pytest.approx(kupiec.pvalue)
    passages = np.histogram2d(breached[:-1], breached[1:], 2)[0]
    assert levy.christoffersen == pytest.approx(stats.chi2_contingency(passages, False, 0).pvalue)


@pytest.mark.parametrize("horizon", [1, 5])
def test_a_forecast_uses_only_the_past(horizon):
    short = risk(RETURNS[:1401], backtest=True, horizon=horizon).backtest.var
    changed = risk(np.r_[RETURNS[:1400], 9 * RETURNS[1400:2000]], backtest=True, horizon=horizon).backtest.var
    assert np.array_equal(short, changed[:1401], equal_nan=True)


def test_units_side_and_threads_do_not_matter():
    first = risk(RETURNS[:2000], threads=1)
    second = risk(-1e6 * RETURNS[:2000], side="up")
    for one, other in zip(first.measures, second.measures, strict=True):
        assert 1e6 * one.var.upper == pytest.approx(other.var.upper, rel=1e-4)


def test_stale_prices_keep_their_tails():
    stale = RETURNS[:4000] * (np.random.default_rng(1).random(4000) < 0.4)
    assert risk(stale, horizon=1, backtest=True).backtest.scores[0].breach_rate == pytest.approx(0.01, abs=0.006)


def test_a_steady_slope_is_not_volatility():
    plain, sloped = (risk(RETURNS[:2000] - slope, horizon=5, loss=0.05 + 5 * slope) for slope in (0, 3))
    assert sloped.var.value - 15 == pytest.approx(plain.var.value, rel=0.05)
    assert sloped.chances[0].probability.value == pytest.approx(plain.chances[0].probability.value, rel=0.25)


def test_moves_over_closed_hours_are_included():
    days = np.busday_offset("2022-01-03", np.arange(300)).astype("datetime64[m]")
    times = (days[:, None] + 600 + 10 * np.arange(37)).ravel()
    moves = np.random.default_rng(1).normal(0, 0.001, (300, 37))
    moves[:, 0] *= 8
    prices = 100 * np.exp(moves.cumsum())
    overnight, day = lk.risk(prices, times, horizon=[1, 37]).measures[:2]
    assert overnight.var.value == pytest.approx(2.326 * 0.008, rel=0.2)
    assert day.var.value == pytest.approx(2.326 * 0.01, rel=0.2)
    assert lk.risk(prices[:-10], times[:-10], horizon=1).var.value == pytest.approx(2.326 * 0.001, rel=0.2)


def test_the_command_takes_a_file_or_a_saved_fit(cli, tmp_path):
    prices, saved = tmp_path / "prices.csv", tmp_path / "fit.json"
    cli("simulate", "nig:alpha=60,beta=-5,delta=2", "--n", 3000, "--step", 0.004, "--seed", 1, "--output", prices)
    result = lk.risk(prices, horizon=1, loss=0.05, backtest=True)
    flags = ["--horizon", 1, "--loss", 0.05, "--backtest", "--json", "-"]
    assert json.loads(cli("risk", prices, *flags).stdout) == pickle.loads(pickle.dumps(result)).to_dict()
    cli("fit", prices, "--family", "nig", "--json", saved)
    from_model = json.loads(cli("risk", saved, "--json", "-").stdout)["var"]["value"]
    assert from_model == lk.risk(lk.fit(prices, family="nig")).var.value
    assert lk.risk(lk.estimate(prices)).var.value == pytest.approx(from_model, rel=0.1)
    assert from_model == pytest.approx(result.measures[1].var.value, rel=0.05)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (RETURNS, {"level": 99}, "such as 0.99"),
        (RETURNS, {"horizon": 1.5}, "whole number"),
        (RETURNS, {"layer": (1, 2)}, "events"),
        (np.r_[1, np.zeros(500)], {}, "no volatility"),
        (RETURNS[:50], {}, "needs 100"),
        (RETURNS[:200], {"backtest": True}, "needs 250"),
        ("brownian:sigma=1", {"backtest": True}, "needs a series"),
    ],
)
def test_refusals(values, options, message):
    with pytest.raises(lk.InputError, match=message):
        risk(values, **options)


def test_sizes_that_stop_at_a_limit_get_no_tail():
    rng = np.random.default_rng(1)
    both = np.r_[rng.lognormal(size=3000), -rng.uniform(1, 2, 1000)]
    assert "99%" in repr(lk.risk(both, kind="events", duration=10, side="up"))
    capped = np.minimum(rng.lognormal(size=5000), 10)
    above_the_limit = lk.risk(capped, kind="events", duration=10, layer=(10.1, 100))
    assert above_the_limit.expected[0].layer.value == 0


def test_daily_totals_of_claims_have_the_quantiles_of_their_compound_law():
    rng = np.random.default_rng(21)
    totals = rng.gamma(rng.poisson(1.4, 8000))
    result = lk.risk(totals, kind="increments", horizon=[1, 10])
    counts = np.arange(1, 80)
    for row in result.measures:
        beyond = stats.poisson.pmf(counts, 1.4 * row.horizon) @ stats.gamma.sf(row.var.value, counts)
        assert beyond == pytest.approx(0.01, rel=0.25)
    assert result.side == "up" and result.var.lower < result.var.value < result.var.upper
    assert lk.risk(totals, kind="increments", side="down").var.value < 1e-6
