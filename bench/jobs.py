"""The jobs that are timed: their inputs, their options, and what a user would run instead."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import fast_histogram
import jumpdiff
import numpy as np
import polars as pl
from arch import arch_model
from KDEpy import FFTKDE
from scipy import signal, stats
from sklearn.linear_model import QuantileRegressor

Generator = np.random.Generator


@dataclass
class Job:
    name: str
    command: str
    sizes: tuple[int, int, int]
    make: Callable[[Generator, int], Any]
    """The data, or the model or study, at a size."""
    options: dict[str, Any] = field(default_factory=dict)
    peer: tuple[str, Callable[[Any, int], object]] | None = None
    peer_limit: float = np.inf
    """Past this size the peer takes minutes, and is left out."""
    size_option: str | None = None


def claims(rng: Generator, n: int) -> Any:
    return rng.lognormal(np.where(rng.random(n) < 0.9, 0, 2), 0.7)


def fine_prices(rng: Generator, n: int) -> Any:
    return 30 * np.exp(np.cumsum(2e-4 * rng.normal(size=n) + (rng.random(n) < 0.004) * 3e-3 * rng.standard_t(4, n)))


def daily_returns(rng: Generator, n: int) -> Any:
    volatility = 0.009 * np.exp(signal.lfilter([0.07], [1, -0.98], rng.normal(size=n)))
    return volatility * rng.normal(size=n) + (rng.random(n) < 0.1) * rng.laplace(-0.003, 0.012, n)


def claim_totals(rng: Generator, n: int) -> Any:
    return sums(rng, n, 1.2, lambda count: rng.weibull(0.7, count))


def bars(rng: Generator, n: int) -> pl.DataFrame:
    times = np.datetime64("2022-03-01", "ms") + np.arange(n) * np.timedelta64(15, "s")
    return pl.DataFrame({"time": times, "close": fine_prices(rng, n).round(5), "volume": rng.integers(1, 5000, n)})


def hedge(rng: Generator, n: int) -> pl.DataFrame:
    x = rng.standard_t(4, (n, 10))
    return pl.DataFrame({"y": x @ rng.normal(size=10) + rng.standard_t(3, n), **{f"x{j}": x[:, j] for j in range(10)}})


def kernel_density(sizes: Any, n: int) -> object:
    return FFTKDE(bw="ISJ").fit(sizes).evaluate(1024)


def kernel_band(sizes: Any, n: int) -> object:
    """A bootstrap of only 20 replicates."""
    rng = np.random.default_rng(0)
    return [kernel_density(rng.choice(sizes, n), n) for _ in range(20)]


def threshold_histogram(prices: Any, n: int) -> object:
    """Bipower variation over 101 moves for the threshold, then a bare histogram."""
    moves = np.diff(np.log(prices))
    products = np.cumsum(np.abs(moves[1:] * moves[:-1]))
    variance = np.pi / 2 * (products[100:] - products[:-100]) / 100
    inner = moves[51:-50]
    return fast_histogram.histogram1d(inner[inner**2 > 2 * np.log(n) * variance], 100, (-0.05, 0.05))


def polars_file(path: Path, n: int) -> object:
    table = pl.read_csv(path, columns=["time", "close"])
    return table["time"].str.to_datetime("%FT%T%.3f"), threshold_histogram(table["close"].to_numpy(), n)


def jumpdiff_rate(moves: Any, n: int) -> object:
    return jumpdiff.jump_rate(jumpdiff.moments(np.cumsum(moves))[1])


def garch(moves: Any, n: int) -> object:
    return arch_model(100 * moves, o=1, dist="skewt").fit(disp="off").forecast()


def garch_paths(moves: Any, n: int) -> object:
    """As many paths as levykit takes for one outlook, without its intervals."""
    fitted = arch_model(100 * moves, o=1, dist="skewt").fit(disp="off")
    paths = fitted.forecast(horizon=10, method="simulation", simulations=200_000).simulations.values
    return np.quantile(paths.sum(-1), 0.01)


def garch_backtest(moves: Any, n: int) -> object:
    """Fitted again every 250 days, on all days before."""
    model = arch_model(100 * moves, o=1, dist="skewt")
    return [model.fit(last_obs=day, disp="off").forecast(start=day) for day in range(1000, n, 250)]


def quantile_regression(table: pl.DataFrame, n: int) -> object:
    half = table[: n // 2]
    return QuantileRegressor(alpha=0, fit_intercept=False).fit(half.drop("y").to_numpy(), half["y"].to_numpy())


def sums(rng: Generator, n: int, rate: float, sizes: Callable[[int], Any]) -> Any:
    steps = rng.integers(n, size=rng.poisson(rate * n))
    return np.bincount(steps, sizes(len(steps)), n)


def simulation(model: str, draw: Callable[[Generator, int], object] | None = None, library: str = "NumPy") -> Job:
    peer = (library, lambda _, n: draw(np.random.default_rng(0), n)) if draw else None
    name, options = f"simulate {model.partition(':')[0]}", {"seed": 1, "kind": "increments"}
    return Job(name, "simulate", JUMPS, lambda *_: model, options, peer, size_option="n")


def events(name: str, **options: str) -> Job:
    return Job(f"events, {name}", "estimate", JUMPS, claims, {**EVENTS, **options}, ("KDEpy", kernel_density))


def prices(name: str, **options: str) -> Job:
    sizes, peer = (10**5, 10**6, 10**7), ("NumPy", threshold_histogram)
    return Job(name, "estimate", sizes, fine_prices, {"step": 1e-6, **options}, peer)


def fit(family: str, sizes: tuple[int, int, int], law: Any, peer_limit: float) -> Job:
    peer = ("SciPy", lambda moves, _: law.fit(moves))
    return Job(f"fit {family}", "fit", sizes, daily_returns, {**DAILY, "family": family}, peer, peer_limit)


EVENTS = {"kind": "events", "duration": 25}
DAILY = {"kind": "increments", "step": 0.004}
BACKTEST = {**DAILY, "backtest": True, "horizon": 1}
JUMPS, DAYS = (10**4, 10**6, 10**7), (2000, 10**4, 10**5)

JOBS = [
    events("log-spline"),
    events("projection", method="projection"),
    events("splines", method="projection", basis="spline"),
    events("waves", method="projection", basis="trigonometric"),
    Job("events with a band", "band", JUMPS, claims, EVENTS, ("KDEpy", kernel_band), 10**6),
    prices("prices"),
    prices("levels, projection", kind="levels", method="projection"),
    Job("daily increments", "estimate", DAYS, daily_returns, DAILY, ("jumpdiff", jumpdiff_rate)),
    Job("daily claim totals", "estimate", DAYS, claim_totals, DAILY),
    Job("CSV with times", "file", (10**5, 10**6, 10**7), bars, {}, ("polars", polars_file)),
    Job("report", "report", DAYS, daily_returns, DAILY),
    simulation(
        "merton:rate=0.3,mean=-1,sd=2,sigma=1",
        lambda r, n: r.normal(size=n) + sums(r, n, 0.3, lambda k: r.normal(-1, 2, k)),
    ),
    simulation(
        "kou:rate=0.5,p_up=0.5,eta_up=2,eta_down=2,sigma=1",
        lambda r, n: r.normal(size=n) + sums(r, n, 0.5, lambda k: r.laplace(0, 0.5, k)),
    ),
    simulation("vg:c=1.7,g=2,m=3", lambda r, n: r.gamma(1.7, 1 / 3, n) - r.gamma(1.7, 1 / 2, n)),
    simulation("nig:alpha=2,beta=0,delta=1", lambda r, n: np.sqrt(r.wald(0.5, 1, n)) * r.normal(size=n)),
    simulation("gamma:shape=0.4,scale=2", lambda r, n: r.gamma(0.4, 2, n)),
    simulation("inverse_gaussian:mean=1,shape=3", lambda r, n: r.wald(1, 3, n)),
    simulation("stable:alpha=1.2,c_down=1,c_up=2", lambda r, n: stats.levy_stable.rvs(1.2, 1 / 3, size=n), "SciPy"),
    simulation("exponential:rate=2,scale=1", lambda r, n: r.standard_gamma(r.poisson(2, n))),
    simulation("lognormal:rate=2,log_mean=0,log_sd=1", lambda r, n: sums(r, n, 2, lambda k: r.lognormal(size=k))),
    simulation("pareto:rate=2,alpha=2.5,minimum=1", lambda r, n: sums(r, n, 2, lambda k: 1 + r.pareto(2.5, k))),
    simulation("cgmy:c=1,g=3,m=4,y=0.8"),
    simulation("meixner:a=1,b=0.4,d=2"),
    fit("nig", DAYS, stats.norminvgauss, np.inf),
    fit("stable", (100, 10**4, 10**5), stats.levy_stable, 100),
    Job("fit, all families", "fit", DAYS, daily_returns, DAILY),
    Job("risk, 1 day", "risk", DAYS, daily_returns, {**DAILY, "horizon": 1}, ("arch", garch)),
    Job("risk, 10 days", "risk", DAYS, daily_returns, {**DAILY, "horizon": 10}, ("arch", garch_paths)),
    Job("risk, backtest", "risk", DAYS, daily_returns, BACKTEST, ("arch", garch_backtest), 10**4),
    Job("bound", "bound", (100, 10**5, 10**6), lambda *_: "nig:alpha=2,beta=-0.5,delta=1", size_option="n"),
    Job("learn", "learn", DAYS, hedge, {"kind": "increments"}, ("scikit-learn", quantile_regression), 10**4),
    Job("study risk", "study", (100, 1000, 10**4), lambda *_: "risk", size_option="runs"),
]
