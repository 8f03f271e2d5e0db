import html
import os
import re
import shutil
import subprocess

import levykit as lk
import matplotlib
import numpy as np
import pandas as pd
import pytest

matplotlib.use("Agg")

NAME = "</script><b>$x^$"
RNG = np.random.default_rng(1)
MOVES = 0.01 * RNG.normal(size=1500) + (RNG.random(1500) < 0.05) * RNG.laplace(0, 0.06, 1500)
FRAME = pd.DataFrame(
    {NAME: 100 * np.exp(np.cumsum(MOVES)), "<!--": 50 * np.exp(np.cumsum(MOVES + 0.01 * RNG.normal(size=1500)))},
    pd.bdate_range("2015-01-01", periods=1500, name="date"),
)


@pytest.fixture
def browser(tmp_path):
    """Opens a page, and returns its document after the scripts have run, and what the console showed."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need Chromium"
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --enable-logging=stderr --dump-dom"
    if os.geteuid() == 0:
        flags += " --no-sandbox"

    def load(path):
        command = [program, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", path.as_uri()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
        return done.stdout, [line for line in done.stderr.splitlines() if "CONSOLE" in line]

    return load


JOBS = {
    "estimate": ["estimate", "data.csv", "--value", NAME],
    "events": ["estimate", "data.csv", "--value", NAME, "--kind", "events"],
    "fit": ["fit", "data.csv", "--value", NAME, "--family", "nig,merton"],
    "risk": ["risk", "data.csv", "--value", NAME, "--backtest"],
    "learn": ["learn", "data.csv", "--value", NAME],
    "bound": ["bound", "vg:c=2,g=2,m=2", "--times", "1,2,3"],
    "study": ["study", "risk", "--runs", "10"],
}


@pytest.mark.parametrize("job", JOBS)
def test_each_page_draws_without_error_and_keeps_names_as_text(job, cli, browser, tmp_path):
    FRAME.to_csv(tmp_path / "data.csv")
    cli(*JOBS[job], "--report", "page.html", cwd=tmp_path)
    assert (tmp_path / "page.html").stat().st_size < 1_000_000
    document, console = browser(tmp_path / "page.html")
    assert console == []
    shown = document[: document.index("<script")]
    assert shown.count("<canvas") == shown.count('data-drawn="yes"') > 0
    assert "<b>$x" not in shown
    assert f"levykit {JOBS[job][0]}" in shown
    assert NAME not in JOBS[job] or html.escape(NAME) in shown


def test_any_request_would_be_blocked_and_seen_on_the_console(browser, tmp_path):
    lk.estimate(FRAME[NAME]).report(path := tmp_path / "page.html")
    assert not re.search(r"""\b(src|href)=["'](?!data:)""", path.read_text())
    path.write_text(path.read_text().replace("<footer>", '<img src="missing.png"><footer>'))
    assert "Content Security Policy" in "".join(browser(path)[1])


def test_a_page_stays_small_for_a_long_series(tmp_path):
    moves = RNG.normal(size=2_000_000) + (RNG.random(2_000_000) < 0.1) * RNG.laplace(0, 30, 2_000_000)
    lk.estimate(moves, kind="increments", step=1).report(tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_size < 1_000_000


def test_matplotlib_draws_the_density_that_was_estimated():
    result = lk.estimate(FRAME, value=NAME)
    result.plot().canvas.draw()
    falls, rises = result.plot("density").axes
    for axes, sign in ((falls, -1), (rises, 1)):
        x, y = next(line for line in axes.lines if line.get_label() == "Estimate").get_data()
        assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
        np.testing.assert_allclose(y, result.density(sign * x), rtol=1e-6)
    with pytest.raises(lk.InputError, match="density"):
        result.plot("nothing")


def test_the_notebook_view_has_no_script():
    view = lk.estimate(FRAME, value=NAME)._repr_html_()
    assert html.escape(NAME) in view
    assert "script>" not in view
