"""Simulated series with known jumps, made without levykit."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

BARS = 78


def intraday(seed, days=400, jumps_a_day=1.5, scale=0.008, zone=None, start="2021-01-04"):
    """Five-minute prices on weekdays, with a busy open, wandering volatility and moves overnight."""
    rng = np.random.default_rng(seed)
    opens = pd.bdate_range(start, periods=days) + pd.Timedelta("9h30min")
    times = pd.DatetimeIndex(np.add.outer(opens.to_numpy(), np.arange(BARS + 1) * np.timedelta64(300, "s")).ravel())
    level = np.exp(lfilter([0.012], [1, -0.999], rng.normal(size=days * BARS)))
    moves = 1e-3 * level.reshape(days, BARS) * (1 + 2 * 0.8 ** np.arange(BARS)) * rng.normal(size=(days, BARS))
    hit = rng.random(moves.shape) < jumps_a_day / BARS
    moves[hit] += rng.laplace(0, scale, hit.sum())
    path = np.column_stack([0.006 * rng.normal(size=days), moves]).cumsum()
    return pd.Series(50 * np.exp(path), times.tz_localize(zone), name="close").rename_axis("time")


def daily_volatility(rng, days, kind):
    """The volatility of each day, and the shocks that it multiplies and that move it."""
    shocks = rng.normal(size=days)
    drive = -0.6 * np.r_[0, shocks[:-1]] + 0.8 * rng.normal(size=days)
    if kind == "lognormal":
        return 0.01 * np.exp(lfilter([0.08], [1, -0.98], drive)), shocks
    variance = np.ones(days)
    for day in range(1, days):
        last = variance[day - 1]
        if kind == "garch":
            variance[day] = 0.02 + last * (0.89 + 0.09 * shocks[day - 1] ** 2)
        else:
            variance[day] = max(last + 0.012 * (1 - last) + 0.13 * last**0.5 * drive[day], 0.02)
    return 0.01 * np.sqrt(variance), shocks


def compound(rng, counts, sizes):
    return np.bincount(np.repeat(np.arange(len(counts)), counts), sizes(counts.sum()), len(counts))


def ticks(seed, days, per_day, half_spread):
    """Trades at random times, at the bid or the ask, with a busy open and no jumps; and their volatility."""
    rng = np.random.default_rng(seed)
    opens = (pd.bdate_range("2021-01-04", periods=days) + pd.Timedelta("9h30min")).to_numpy()
    clock = np.sort(rng.random((days, per_day)), axis=1)
    variances = 1e-4 * (1 + 3 * np.exp(-25 * clock)) ** 2 * np.diff(clock, axis=1, prepend=0)
    moves = np.sqrt(variances) * rng.normal(size=clock.shape)
    times = opens[:, None] + (clock * 23_400e6).astype("timedelta64[us]")
    path = moves.cumsum() + half_spread * rng.choice([-1, 1], moves.size)
    return pd.Series(50 * np.exp(path), times.ravel()), np.sqrt(variances.sum() / (days * 7 / 5 / 365.25))
