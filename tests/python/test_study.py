import json
import pickle

import levykit as lk
import numpy as np
import pytest
from scipy import integrate

PLAIN = {"partition": "uniform", "reference": "lebesgue"}
SMALL = {
    "risk": {"runs": 300},
    "oracle": {"runs": 60, "jumps": [200, 2000, 20_000], "c": [1.05, 2], "max_cells": 6},
    "rate": {"runs": 20, "jumps": [1000, 8000, 64_000], "alpha": [1]},
    "discrete": {"runs": 500, "steps": [16, 256, 8192]},
    "concentration": {"runs": 1000, "jumps": 100},
}


def column(table, name):
    return next(column for column in table.columns if column.name == name).values


def test_the_exact_risk_of_histograms_has_a_closed_form():
    result = lk.exact_risk("kou:rate=3,p_up=1,eta_up=1,eta_down=1", window=(0.5, 2.5), duration=40, degree=0, **PLAIN)
    squared_norm = 4.5 * (np.exp(-1) - np.exp(-5))
    for model in result.models:
        masses, width = -3 * np.diff(np.exp(-np.linspace(0.5, 2.5, model.cells + 1))), 2 / model.cells
        assert model.squared_bias == pytest.approx(squared_norm - masses @ masses / width, rel=1e-8)
        assert model.variance == pytest.approx(masses.sum() / width / 40)
        assert model.variance_bound == pytest.approx(3 * np.exp(-0.5) * model.cells / 40)
    assert result.oracle.risk == result.models.risk.min()


@pytest.mark.parametrize("basis", ["polynomial", "spline", "trigonometric"])
def test_the_bias_is_the_distance_to_the_projection_even_across_a_step(basis):
    model = lk.Model.from_density(lambda x: np.exp(-x), 0.83, 5)
    result = lk.exact_risk(model, window=(0.5, 3), basis=basis, max_cells=4)
    edges = sorted([0.83, *np.geomspace(0.5, 3, result.oracle.cells + 1)])

    def squared_error(x):
        return x * (model.density(x) - result.projection.raw_density(np.array([x]))[0]) ** 2

    distance = sum(integrate.quad(squared_error, low, high)[0] for low, high in zip(edges, edges[1:], strict=False))
    assert result.oracle.squared_bias == pytest.approx(distance, rel=1e-6)


def test_a_window_may_reach_zero_only_under_assumption_1():
    gamma = "gamma:shape=2,scale=1"
    result = lk.exact_risk(gamma, window=(0, 2), reference="power:2", duration=100)
    assert result.squared_norm == pytest.approx(2 * (1 - np.exp(-4)))
    with pytest.raises(lk.InputError, match="Assumption 1"):
        lk.exact_risk(gamma, window=(0, 2), duration=100)


def test_the_confidence_ball_holds_the_true_projection(cli, tmp_path):
    rng = np.random.default_rng(0)
    options = {"kind": "events", "duration": 100, "window": (0, 2), "degree": 0, "cells": 8, "penalty": "b", **PLAIN}
    truth = -10 * np.diff(np.exp(-np.linspace(0, 2, 9))) / np.sqrt(0.25)
    shares = []
    for _ in range(100):
        jumps = rng.exponential(1, rng.poisson(1000))
        projection = lk.estimate(jumps, method="projection", **options).projection
        shares.append(np.linalg.norm(projection.coefficients - truth) / projection.confidence_ball.radius)
    assert projection.covered and 0.35 < np.quantile(shares, 0.95) < 1
    assert lk.confidence_ball(projection, 0.01).radius > projection.confidence_ball.radius
    np.savetxt(tmp_path / "jumps.csv", jumps)
    flags = [f"--{name}={value}" for name, value in {**options, "window": "0,2"}.items()]
    saved = json.loads(cli("estimate", tmp_path / "jumps.csv", *flags, "--json", "-").stdout)
    assert saved["projection"]["confidence_ball"] == pytest.approx(projection.confidence_ball.to_dict())


def test_coverage_is_counted_for_each_way_of_observing():
    study = lk.study("coverage", runs=30, steps=[0, 2000], sizes=[-0.05, 0.05])
    jumps, increments = study.tables
    assert jumps.labels == ["rate beyond -0.05", "rate beyond 0.05", "whole band"]
    assert increments.labels[-1] == "volatility"
    assert min(column(jumps, "covers")) > 0.75
    exact_width = 3.92 / np.sqrt(column(jumps, "jumps expected")[:2])
    assert column(jumps, "width")[:2] == pytest.approx(exact_width, rel=0.3)


@pytest.mark.parametrize("name", SMALL)
def test_the_first_papers_results_hold_on_any_number_of_threads(name):
    study = lk.study(name, **SMALL[name])
    assert study.verdicts.holds.all(), study
    assert lk.study(name, threads=1, **SMALL[name]).to_dict() == pickle.loads(pickle.dumps(study)).to_dict()
    assert lk.study(name, seed=2, **SMALL[name]).to_dict()["tables"] != study.to_dict()["tables"]


def test_a_penalty_near_its_limit_overfits():
    weak, usual = lk.study("oracle", **SMALL["oracle"]).tables[1].columns[-1].values
    assert weak > 1.5 * usual


def test_a_study_can_fail():
    step = lk.Model.from_density(lambda x: 1.0, 1, 1.61803)
    study = lk.study("rate", step, window=(1, 2), alpha=[3], runs=10, jumps=[2000, 16_000, 128_000])
    assert not study.verdicts.holds.any()


def test_the_published_bounds_fail_where_the_sound_ones_hold(cli):
    study = lk.study("pac", runs=4000)
    assert [verdict.holds for verdict in study.verdicts] == ["published" not in v.claim for v in study.verdicts]
    levels, counterexamples, _ = study.tables
    assert column(levels, "quantile") == pytest.approx([2.09, 1.26, 11.6, 36.2], rel=0.08)
    assert column(counterexamples, "(24) fails") == pytest.approx([0.266, 0.387, 0.419], abs=0.03)
    assert json.loads(cli("study", "pac", "--runs", 4000, "--json", "-").stdout) == study.to_dict()


@pytest.mark.parametrize(
    ("name", "model", "options", "message"),
    [
        ("risky", None, {}, "one of risk"),
        ("risk", None, {"runs": 1}, "runs is 1"),
        ("risk", None, {"window": (0, 1)}, "infinitely many"),
        ("risk", "gamma:shape=1,scale=1", {"window": (-2, -1)}, "no jumps in"),
        ("oracle", None, {"jumps": [1e12]}, "lower jumps"),
        ("oracle", None, {"c": [1]}, "above 1"),
    ],
)
def test_bad_studies_are_refused(name, model, options, message):
    with pytest.raises(lk.InputError, match=message):
        lk.study(name, model, **options)
