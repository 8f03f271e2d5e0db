import json
import pickle

import levykit as lk
import numpy as np
import pandas as pd
import pytest
from scipy import optimize

VG = "vg:c=2,g=2,m=2"
LOSSES = {
    "absolute": ({}, np.abs),
    "pinball": ({"tau": 0.9}, lambda r: np.maximum(0.9 * r, -0.1 * r)),
    "huber": ({"knee": 0.7}, lambda r: np.where(abs(r) < 0.7, r**2 / 2, 0.7 * abs(r) - 0.245)),
}


def hedge(n, seed=0):
    rng = np.random.default_rng(seed)
    x, noise = rng.gamma(2, 0.5, (2, n)) - rng.gamma(2, 0.5, (2, n))
    return x, 0.8 * x + 0.5 * noise


def regression(n=600, features=4, seed=1):
    rng = np.random.default_rng(seed)
    x = rng.standard_t(3, (n, features))
    return x, x @ np.linspace(-1, 2, features) + rng.standard_t(2, n)


def learn(x, y, **options):
    return lk.learn(x, y, kind="increments", **options)


def least_pinball_risk(x, y, tau):
    return -optimize.linprog(-y, A_eq=x.T, b_eq=np.zeros(x.shape[1]), bounds=(tau - 1, tau)).fun / len(y)


@pytest.mark.parametrize("tau", [0.01, 0.5, 0.9])
@pytest.mark.parametrize("oddity", ["none", "repeated column", "zero column", "ties"])
def test_the_fit_matches_a_linear_program(tau, oddity):
    x, y = regression()
    if oddity == "ties":
        x, y = np.round(x / 2), np.round(y / 2)
    elif oddity != "none":
        x[:, 1] = x[:, 0] if oddity == "repeated column" else 0
    fit = learn(x, y, loss="pinball", tau=tau)
    assert fit.training_risk == pytest.approx(least_pinball_risk(x[:300], y[:300], tau), rel=1e-8)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_binding_norm_bound_gives_the_best_weights_on_the_circle(loss):
    options, cost = LOSSES[loss]
    x, y = regression(features=2)
    fit = learn(x, y, loss=loss, norm_bound=1, **options)
    angles = np.linspace(0, 2 * np.pi, 5000)
    best = cost(y[:300, None] - x[:300] @ [np.cos(angles), np.sin(angles)]).mean(0).min()
    assert np.linalg.norm(fit.weights) <= 1 + 1e-12
    assert best - 1e-4 < cost(y[:300] - x[:300] @ fit.weights).mean() < best + 1e-8


def test_the_huber_fit_has_no_gradient():
    x, y = regression()
    fit = learn(x, y, loss="huber")
    slopes = np.clip(y[:300] - x[:300] @ fit.weights, -fit.loss.knee, fit.loss.knee)
    assert abs(slopes @ x[:300]).max() < 1e-5


@pytest.mark.parametrize("certificate", ["holdout", "cover", "rademacher"])
def test_defaults_come_from_the_training_block_alone(certificate):
    x, y = regression()
    first = learn(x, y, loss="huber", certificate=certificate)
    y[300:] *= 5
    second = learn(x, y, loss="huber", certificate=certificate)
    assert (first.clip, first.norm_bound, first.loss.knee) == (second.clip, second.norm_bound, second.loss.knee)
    assert first.certifying_rows == 300


def test_units_and_threads_change_nothing():
    x, y = regression(20_000)
    fit = learn(x, y, loss="huber")
    scaled = learn(x * [1e-6, 1, 1e5, 1], y * 1e-4, loss="huber")
    assert scaled.weights * [1e-2, 1e4, 1e9, 1e4] == pytest.approx(fit.weights, rel=1e-7)
    assert scaled.risk_bound * 1e8 == pytest.approx(fit.risk_bound, rel=1e-7)
    assert learn(x, y, loss="huber", threads=1).to_dict() == fit.to_dict()
    assert pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict()


def test_one_huge_error_and_a_perfect_fit_do_no_harm():
    x, y = hedge(2000)
    y[5] = 1e3
    modest = learn(x, y)
    y[5] = 1e13
    assert learn(x, y).weights == pytest.approx(modest.weights, rel=1e-7)
    assert learn(x, 2 * x).weights == pytest.approx([2], rel=1e-10)


def test_certificates_follow_their_formulas():
    x, y = hedge(400)
    fixed = {"clip": 3, "norm_bound": 1}
    holdout = learn(x, y, second_moment=0.3, **fixed)
    losses = np.minimum(abs(y - x * holdout.weights)[200:], 3)
    assert holdout.risk_bound == pytest.approx(
        lk.inequalities.holdout_bound(losses.mean(), losses.var(ddof=1), 3, 200, 0.05)
    )
    assert holdout.unclipped_bound == pytest.approx(holdout.risk_bound + 0.3 / 12)

    cover = learn(x, y, certificate="cover", **fixed)
    centres = -1 + (2 * np.arange(80) + 1) / 80
    padded = np.minimum(abs(y - x * centres[abs(centres - cover.weights).argmin()]) + abs(x) / 80, 3)
    assert cover.risk_bound == pytest.approx(lk.inequalities.kl_bound(padded.mean(), 3, 400, 0.05 / 80))

    rademacher = learn(x, y, certificate="rademacher", **fixed)
    assert rademacher.risk_bound - rademacher.empirical_risk == pytest.approx(
        np.linalg.norm(x) / 200 + 9 * np.sqrt(np.log(40) / 800)
    )

    listed = learn(x, y, candidates=[[0], [0.75], [2]], certificate="cover", clip=3)
    assert (listed.choice, list(listed.weights)) == (1, [0.75])
    assert listed.risk_bound == pytest.approx(lk.inequalities.kl_bound(listed.empirical_risk, 3, 400, 0.05 / 3))


def test_certificates_hold_on_fresh_data():
    fresh_x, fresh_y = hedge(200_000, seed=999)
    for certificate in ("holdout", "cover", "rademacher"):
        for seed in range(20):
            fit = learn(*hedge(1000, seed), certificate=certificate)
            assert fit.risk_bound > np.minimum(abs(fresh_y - fresh_x * fit.weights), fit.clip).mean()


def test_a_model_certifies_the_unclipped_risk_unless_the_data_contradict_it():
    model = lk.VectorModel([lk.Model(VG)] * 2, [[1, 0], [0.8, 0.5]])
    x, y = hedge(1000)
    fit = learn(x, y, model=model, norm_bound=1, step=1)
    assert fit.certified and fit.clip is None
    assert fit.risk_bound - fit.empirical_risk == pytest.approx(0.210, abs=1e-3)
    wrong = learn(100 * x, 100 * y, model=model, norm_bound=1, step=1)
    assert not wrong.certified and "model_mismatch" in wrong.warnings.code


def test_clustered_volatility_is_not_certified_and_independence_rarely_is_doubted():
    assert sum(not learn(*hedge(1000, seed)).certified for seed in range(300)) <= 8
    x, y = hedge(4000)
    volatility = np.repeat(np.random.default_rng(3).lognormal(0, 0.6, 80), 50)
    fit = learn(x * volatility, y * volatility)
    assert not fit.certified and "UNCERTIFIED" in repr(fit)
    interval = fit.dependence.bootstrap
    assert interval.lower < fit.empirical_risk < interval.upper
    assert interval.upper - interval.lower > 1.5 * 3.92 * np.std(abs(y - 0.8 * x) * volatility) / np.sqrt(2000)


def test_the_command_and_a_frame_agree_on_prices_in_any_order(cli, tmp_path):
    x, y = hedge(600)
    days = pd.date_range("2020-01-01", periods=600, name="date")
    frame = pd.DataFrame({"index": np.exp(x.cumsum() / 100), "stock": np.exp(y.cumsum() / 100)}, days)[::-1]
    frame.to_csv(tmp_path / "prices.csv")
    result = json.loads(cli("learn", tmp_path / "prices.csv", "--value", "stock", "--json", "-").stdout)
    fit = lk.learn(frame[["index"]], frame["stock"])
    assert (result["target"], result["features"]) == (fit.target, fit.features) == ("stock", ["index"])
    assert result["weights"] == pytest.approx(fit.weights)
    assert fit.weights == pytest.approx(learn(x[1:], y[1:]).weights)
    assert "--value" in cli("learn", tmp_path / "prices.csv", status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delta": 1}, "delta is 1"),
        ({"knee": 1}, 'needs loss="huber"'),
        ({"holdout": 0.001}, "to certify"),
        ({"certificate": "model"}, "go together"),
        ({"candidates": [1, 2, 3]}, "each predictor needs 4"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(lk.InputError, match=message):
        learn(*regression(), **options)


def test_a_split_in_any_column_is_named_and_left_out_only_on_request():
    x, y = hedge(800)
    market, stock = (50 * np.exp(0.01 * moves.cumsum()) for moves in (x, y))
    split = np.r_[market[:300], market[300:] / 4]
    kept = lk.learn(split, stock)
    assert list(kept.warnings.code) == ["suspected_split"] and "x: " in kept.warnings[0].message
    assert "row 301" in kept.warnings[0].message and kept.input.excluded == 0
    dropped = lk.learn(split, stock, exclude=True)
    by_hand = learn(*(0.01 * np.delete(moves[1:], 299) for moves in (x, y)))
    assert dropped.input.excluded == 1 and dropped.weights == pytest.approx(by_hand.weights, rel=1e-6)
