"""Simulates ten years of five-minute prices, estimates how they jump, and shows the truth beside the estimate."""

from pathlib import Path

import levykit as lk
import numpy as np

DAYS, BARS, DAYS_A_YEAR = 2610, 78, 365.25 * 5 / 7
FOLDER = Path(__file__).resolve().parent.parent / "build" / "demo"

truth = lk.Model("kou", rate=150, p_up=0.4, eta_up=160, eta_down=110, sigma=0.18)
moves = lk.simulate(truth, n=DAYS * BARS, step=1 / (DAYS_A_YEAR * BARS), seed=7).increments.reshape(DAYS, BARS)
nights = lk.simulate("brownian:sigma=0.1", n=DAYS, step=1 / DAYS_A_YEAR, seed=8).increments
prices = 100 * np.exp(np.column_stack([nights, moves]).cumsum())
opens = np.busday_offset("2016-01-04", np.arange(DAYS)) + np.timedelta64(570, "m")
times = np.add.outer(opens, np.arange(BARS + 1) * np.timedelta64(5, "m")).ravel()

FOLDER.mkdir(parents=True, exist_ok=True)
rows = (f"{time},{price:.4f}\n" for time, price in zip(times.astype(str), prices, strict=True))
(FOLDER / "prices.csv").write_text("time,close\n" + "".join(rows))

result = lk.estimate(FOLDER / "prices.csv")
result.report(FOLDER / "report.html")
print(result)

print(f"{'':32}{'true':>8}{'estimate':>10}   95% interval")
compared = {"volatility per √year, %": (100 * truth.sigma, result.volatility_interval, 100)}
for size in (-0.03, -0.02, -0.01, 0.01, 0.02):
    compared[f"jumps a year beyond {size:+.0%}"] = (truth.tail_mass(size), result.jump_rate(size), 1)
for label, (true, found, unit) in compared.items():
    print(f"  {label:30}{true:8.3g}{unit * found.value:10.3g}   {unit * found.lower:.3g} to {unit * found.upper:.3g}")
print(f"\nThe series is {FOLDER / 'prices.csv'}, and its report {FOLDER / 'report.html'}.")
