"""The main job through Python and the command, against series whose truth is known."""

import io
import json

import levykit as lk
import numpy as np
import pandas as pd
import pytest
from paths import intraday, ticks
from scipy import special, stats


def both_sides(fit, size):
    return fit.jump_rate(size).value + fit.jump_rate(-size).value


def test_intraday_rates_volatility_and_closed_hours_are_per_calendar_year():
    fit = lk.estimate(intraday(3, days=1500))
    sessions = 5 / 7 * 365.25
    assert fit.duration == pytest.approx(1500 / sessions, rel=1e-3)
    assert fit.closed_hours.volatility == pytest.approx(0.006 * sessions**0.5, rel=0.06)
    for size in (0.007, 0.012, 0.02):
        assert both_sides(fit, size) == pytest.approx(1.5 * sessions * np.exp(-size / 0.008), rel=0.12)
    assert fit.jump_rate(1e-4).extrapolated and fit.jump_rate(1e-4).upper == np.inf
    assert fit.move_rate(0.005).value > 1.5 * fit.jump_rate(0.005).value


def test_summer_time_in_utc_stamps_changes_nothing():
    prices = intraday(4, jumps_a_day=0.2)
    local, utc = lk.estimate(prices), lk.estimate(intraday(4, jumps_a_day=0.2, zone="America/New_York"))
    assert len(set(local.jumps.line) ^ set(utc.jumps.line)) <= 1
    assert utc.volatility == pytest.approx(local.volatility, rel=2e-3)


def test_no_jumps_is_a_result_with_the_exact_upper_limit():
    fit = lk.estimate(intraday(5, jumps_a_day=0))
    rate = fit.jump_rate(0.1)
    assert len(fit.jumps) <= 2 and not fit.diagnostics.has_jumps
    assert (rate.value, rate.lower, rate.upper) == (0, 0, pytest.approx(-np.log(0.025) / fit.duration))


def test_the_command_and_python_give_one_result(cli, tmp_path):
    path = tmp_path / "prices.csv"
    intraday(6, days=100).to_csv(path)
    fit = lk.estimate(path)
    assert json.loads(cli("estimate", path, "--json", "-").stdout) == fit.to_dict()
    assert cli("estimate", path).stdout == repr(fit) and len(repr(fit).splitlines()) <= 40
    listed = pd.read_csv(io.StringIO(cli("jumps", path).stdout))
    np.testing.assert_allclose(listed["size"], fit.jumps.size, rtol=1e-14)
    prices = pd.read_csv(path).close.to_numpy()
    np.testing.assert_allclose(np.log(prices[listed.line - 2] / prices[listed.line - 3]), listed["size"], rtol=1e-9)


@pytest.mark.parametrize("steps", ["fine", "coarse"])
def test_results_depend_on_neither_threads_nor_units(steps):
    moves = np.diff(np.log(intraday(7, days=4000).to_numpy()))
    one, two = (lk.estimate(moves, kind="increments", step=1, steps=steps, threads=threads) for threads in (1, 2))
    assert one.to_dict() == two.to_dict()
    scaled = lk.estimate(-1e4 * moves, kind="increments", step=1e-3, steps=steps)
    assert scaled.jump_rate(-100).value == pytest.approx(1e3 * one.jump_rate(0.01).value, rel=1e-5)
    assert scaled.volatility == pytest.approx(1e4 * 1e3**0.5 * one.volatility, rel=1e-5)


def test_counts_have_exact_poisson_intervals():
    fit = lk.estimate(np.arange(1.0, 101), kind="events", duration=4, method="projection")
    rate = fit.jump_rate(93.5)
    assert (rate.value, rate.lower, rate.upper) == pytest.approx([7 / 4, *stats.chi2.ppf([0.025, 0.975], [14, 16]) / 8])
    assert rate.return_period.value == pytest.approx(4 / 7)
    assert fit.integral(np.square) == pytest.approx(100 * 101 * 201 / 6 / 4)


def test_counts_have_listed_sizes_and_no_density():
    counts = np.random.default_rng(13).poisson(0.05, 20_000)
    fit = lk.estimate(counts, kind="events", step=1)
    assert "few_sizes" in fit.warnings.code and fit.density(1.0) == 0
    assert (fit.jump_rate(0.99).value, fit.jump_rate(1).value) == (np.mean(counts > 0), np.mean(counts > 1))
    assert fit.model.cumulant(2) == pytest.approx(np.mean(counts**2))


def test_a_gamma_process_at_fine_steps_has_its_levy_measure():
    fit = lk.estimate(np.random.default_rng(14).gamma(0.002, 0.5, 200_000), kind="increments", step=0.001)
    for size in (1e-6, 0.001, 0.1):
        assert fit.jump_rate(size).value == pytest.approx(2 * special.exp1(2 * size), rel=0.1)


def test_the_papers_rules_take_every_move_or_those_beyond_one_size():
    moves = np.random.default_rng(8).standard_t(3, 5000)
    options = {"kind": "increments", "step": 0.5, "method": "projection"}
    assert lk.estimate(moves, rule="every", **options).jump_rate(0.1).value == np.sum(moves > 0.1) / 2500
    single = lk.estimate(moves, rule="single", threshold=3.3, **options)
    np.testing.assert_array_equal(single.jumps.size, moves[abs(moves) > 3.3])


def test_a_weight_function_is_a_reference_measure():
    sizes, grid = np.random.default_rng(9).gamma(2, 1, 3000), np.linspace(0.5, 6, 23)
    options = {"kind": "events", "duration": 1, "window": (0.5, 6), "partition": "uniform", "max_cells": 6}
    own, named = (
        lk.estimate(sizes, weight=lambda x: x**-1.5, **options),
        lk.estimate(sizes, reference="power:1.5", **options),
    )
    np.testing.assert_allclose(own.projection.raw_density(grid), named.projection.raw_density(grid), rtol=1e-4)
    assert named.projection.covered and not lk.estimate(sizes, kind="events", max_cells=6).projection.covered


def test_bid_ask_bounce_is_resampled_away_and_said():
    rng = np.random.default_rng(10)
    times = np.cumsum(rng.exponential(1, 200_000))
    efficient = np.cumsum(1e-4 * np.sqrt(np.diff(times, prepend=0)) * rng.normal(size=len(times)))
    prices = pd.Series(
        np.exp(efficient + 2e-4 * rng.choice([-1, 1], len(times))), pd.to_datetime(times + 1.7e9, unit="s")
    )
    truth = 1e-4 * (365.25 * 86400) ** 0.5
    assert lk.estimate(prices, resample=0).volatility > 2.5 * truth
    fit = lk.estimate(prices)
    assert fit.volatility == pytest.approx(truth, rel=0.12) and "resampled" in fit.warnings.code


@pytest.mark.parametrize("days", [1, 3])
def test_the_open_of_a_few_days_is_no_jump_but_a_jump_at_noon_is(days):
    false_jumps = 0
    for seed in range(20):
        bars = ticks(seed, days, per_day=4000, half_spread=0)[0].resample("1min").last().dropna()
        bars.iloc[200:] *= 1.01
        times = list(lk.estimate(bars).jumps.time)
        assert bars.index[200].isoformat() in times
        false_jumps += len(times) - 1
    assert false_jumps <= 12


def test_resampling_leaves_the_first_minutes_in_the_session():
    prices, volatility = ticks(3, days=250, per_day=2000, half_spread=0)
    fit = lk.estimate(prices, resample=900)
    assert fit.moves == 250 * 26 and fit.closed_hours.volatility < 0.2 * volatility
    assert fit.volatility == pytest.approx(volatility, rel=0.04)


def test_stale_prices_and_price_grids_give_no_jumps():
    rng = np.random.default_rng(11)
    walk = 4000 + np.cumsum(0.7 * rng.normal(size=60_000))
    stale = lk.estimate(pd.Series(walk).where(rng.random(len(walk)) < 0.2).ffill().bfill(), kind="levels", step=1)
    assert stale.volatility == pytest.approx(0.7, rel=0.03) and len(stale.jumps) <= 3 and "stale" in stale.warnings.code
    assert len(lk.estimate(np.round(walk), kind="levels", step=1).jumps) <= 3


def test_faults_are_flagged_by_row_and_left_out_only_on_request():
    prices = 80 * np.exp(np.cumsum(0.01 * np.random.default_rng(12).normal(size=3000)))
    prices[500] *= 1.2
    prices[1000] *= 100
    prices[2000:] /= 2
    fit, cleaned = lk.estimate(prices, step=1), lk.estimate(prices, step=1, exclude=True)
    messages = dict(zip(fit.warnings.code, fit.warnings.message, strict=True))
    for code, row in (("bad_tick", 501), ("unit_slip", 1001), ("suspected_split", 2001)):
        assert f"row {row}" in messages[code]
        assert code in fit.jumps.flags
    assert len(cleaned.jumps) <= 1 and cleaned.input.excluded == 3
    assert cleaned.volatility == pytest.approx(0.01, rel=0.04)


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([1, 2, np.nan] * 9, {}, "row 3: the value is NaN"),
        ([1, 2, 3, np.inf] * 9, {"kind": "events"}, "row 4: the value is infinite"),
        ([1, 0] * 9, {}, 'row 2: the price is 0.*kind="levels"'),
        ([1, 2] * 9, {"times": [1, 2]}, "18 values and 2 times"),
        ([1, 2] * 9, {"window": (2, 1)}, "window.*empty"),
        ([1, 2] * 9, {"window": (5, 6), "kind": "events"}, "window is empty"),
        ([1, 2] * 9, {"c": 1}, "c is 1.*above 1"),
        ([1, 2] * 9, {"step": -1}, "step is -1"),
        ([1, 2] * 9, {"times": [5] * 18, "kind": "events"}, "same time"),
        ([1, 2, 3], {}, "too little data"),
        ([], {}, "no observations"),
    ],
)
def test_bad_input_names_its_cause(values, options, cause):
    with pytest.raises(lk.InputError, match=cause):
        lk.estimate(values, **options)
