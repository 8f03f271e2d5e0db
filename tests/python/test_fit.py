import json
import pickle

import levykit as lk
import numpy as np
import pytest
from scipy import stats

TWO_SIDED = [
    "merton:rate=0.3,mean=-1,sd=2,sigma=1",
    "kou:rate=0.4,p_up=0.3,eta_up=0.5,eta_down=0.4,sigma=1",
    "vg:c=1.3,g=2,m=3",
    "cgmy:c=0.3,g=1,m=2,y=0.8",
    "nig:alpha=1.2,beta=-0.2,delta=1,drift=0.3",
    "meixner:a=1,b=-0.5,d=0.6",
    "stable:alpha=1.5,c_down=0.3,c_up=0.1",
]
ONE_SIDED = [
    "gamma:shape=0.3,scale=2",
    "inverse_gaussian:mean=1,shape=0.5",
    "exponential:rate=0.7,scale=2",
    "lognormal:rate=0.7,log_mean=1,log_sd=0.8",
    "pareto:rate=0.05,alpha=1.7,minimum=2",
]


def draws(model, n, seed=1, step=1):
    return lk.simulate(model, n=n, step=step, seed=seed).increments


def fit(increments, step=1, **options):
    return lk.fit(increments, kind="increments", step=step, **options)


def assert_calibrated(truth, fits):
    """Errors over standard errors are standard normal: none is wild, and their mean square is near 1."""
    assert all(result.converged and result.identified for result in fits)
    errors = np.array(
        [(p.value - truth[p.name]) / p.standard_error for f in fits for p in f.parameters if p.name != "minimum"]
    )
    assert np.abs(errors).max() < 4
    assert stats.chi2.ppf(0.005, len(fits)) < len(fits) * np.mean(errors**2) < stats.chi2.ppf(0.995, len(fits))


@pytest.mark.parametrize("name", [*TWO_SIDED, *ONE_SIDED, "brownian:sigma=2,drift=1"])
def test_increments_give_back_each_family(name):
    model = lk.Model(name)
    runs = {"pareto": 1, "stable": 4, "lognormal": 4}.get(model.family, 10)
    assert_calibrated(model.parameters, [fit(draws(model, 8000, seed), family=model.family) for seed in range(runs)])


@pytest.mark.parametrize("name", TWO_SIDED + ONE_SIDED)
def test_jumps_give_back_each_family(name):
    model = lk.Model(name)
    duration = 4000 / model.moment(0, low=0.05)
    samples = [lk.simulate(model, above=0.05, duration=duration, seed=seed).jump_sizes for seed in range(8)]
    fits = [lk.fit(sizes, kind="events", duration=duration, family=model.family) for sizes in samples]
    assert_calibrated(model.parameters, fits)


def test_intervals_cover_95_percent():
    model = lk.Model("nig:alpha=60,beta=-5,delta=2")
    fits = [fit(draws(model, 2000, seed, 0.004), 0.004, family="nig") for seed in range(300)]
    covered = [[p.lower < model.parameters[p.name] < p.upper for p in result.parameters] for result in fits]
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.035)


def test_paretos_minimum_is_fitted_when_every_step_has_many_jumps():
    model = lk.Model("pareto:rate=60,alpha=1.5,minimum=2")
    result = fit(draws(model, 3000), family="pareto")
    assert all(p.lower < model.parameters[p.name] < p.upper for p in result.parameters)


def test_the_likelihood_is_scipys():
    sample = draws("nig:alpha=120,beta=-20,delta=0.01", 3000)
    result = fit(sample, family="nig")
    best = stats.norminvgauss.logpdf(sample * 100, *stats.norminvgauss.fit(sample * 100)).sum() + 3000 * np.log(100)
    assert np.log(result.model.law().density(sample)).sum() > best - 0.01
    assert result.log_likelihood == pytest.approx(best, abs=0.05)
    assert result.aic == pytest.approx(8 - 2 * result.log_likelihood)
    assert result.bic == pytest.approx(4 * np.log(3000) - 2 * result.log_likelihood)


def test_pareto_claims_give_hills_estimate():
    sizes = lk.simulate("pareto:rate=100,alpha=2,minimum=1", kind="events", duration=50, seed=1).jump_sizes
    result = lk.fit(sizes, kind="events", duration=50, family="pareto", above=3)
    large = sizes[sizes > 3]
    rate, alpha = len(large) / 50, 1 / np.log(large / 3).mean()
    assert result.parameters.value == pytest.approx([rate, alpha, 3], rel=3e-3)
    exact = np.log(rate * stats.pareto.pdf(large, alpha, scale=3)).sum() - len(large)
    assert result.log_likelihood == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("name", [TWO_SIDED[0], TWO_SIDED[2], TWO_SIDED[4], ONE_SIDED[0]])
@pytest.mark.parametrize("factor", [-1, 1e-9, -3e7])
def test_units_and_sign_do_not_matter(name, factor):
    sample, family = draws(name, 2000), lk.Model(name).family
    expected = fit(sample, family=family).model.scaled(factor, 1 / 5).parameters
    assert fit(factor * sample, 5, family=family).model.parameters == pytest.approx(expected, rel=1e-4)


def test_rounded_data_does_not_collapse():
    model = lk.Model("merton:rate=0.2,mean=0,sd=3,sigma=0.7")
    result = fit(np.round(draws(model, 20_000)), family="merton")
    assert result.parameters.value[[0, 2, 3]] == pytest.approx([0.2, 3, 0.7], rel=0.08)
    assert "rounded" in result.warnings.code


def test_a_wild_value_leaves_a_model_that_simulates():
    sample = np.r_[draws("brownian:sigma=1", 500), 1e4]
    for family in ("nig", "merton", "kou", "stable"):
        assert np.isfinite(draws(fit(sample, family=family).model, 100)).all()


def test_normal_data_does_not_identify_jumps():
    result = fit(draws("brownian:sigma=1", 3000), family=["nig", "brownian", "merton"])
    assert result.family == "brownian"
    assert list(result.ranking.identified) == [True, False, False]
    assert "not_identified" in fit(draws("brownian:sigma=1", 3000), family="merton").warnings.code


def test_a_diffusion_is_fitted_on_request():
    result = fit(draws("vg:c=0.3,g=0.5,m=0.5,sigma=1", 20_000), family="vg", diffusion=True)
    assert result.model.sigma == pytest.approx(1, abs=0.05)


def test_the_band_tells_a_wrong_family():
    sizes = lk.simulate("lognormal:rate=100,log_mean=0,log_sd=0.7", kind="events", duration=50, seed=1).jump_sizes
    ranking = lk.fit(sizes, kind="events", duration=50).ranking
    assert ranking[0].family == "lognormal"
    assert list(ranking.inside_band) == [True, False, False, False, False]


@pytest.mark.parametrize("kind", ["events", "increments"])
def test_least_squares_on_the_estimate(kind):
    model = lk.Model("kou:rate=300,p_up=0.3,eta_up=50,eta_down=30,sigma=0.1")
    simulation = lk.simulate(model, kind=kind, n=500_000, duration=10, seed=1)
    values = simulation.jump_sizes if kind == "events" else simulation.increments
    result = lk.fit(values, kind=kind, duration=10, family="kou", method="least-squares")
    assert result.inside_band
    for parameter in result.parameters[:4]:
        assert parameter.lower < model.parameters[parameter.name] < parameter.upper < 1.5 * parameter.lower
    assert result.model.sigma == pytest.approx(0.1 if kind == "increments" else 0, rel=0.02)


def test_the_command_ranks_families_and_saves_the_best(cli, tmp_path):
    prices, saved = tmp_path / "prices.csv", tmp_path / "fit.json"
    cli(
        "simulate",
        "merton:rate=30,mean=-0.03,sd=0.01,sigma=0.1",
        "--n",
        5000,
        "--step",
        0.004,
        "--seed",
        1,
        "--output",
        prices,
    )
    assert "merton (best by BIC)" in cli("fit", prices, "--json", saved).stdout
    result = pickle.loads(pickle.dumps(lk.fit(prices, threads=1)))
    assert json.loads(saved.read_text()) == result.to_dict()
    assert lk.Model.load(saved) == result.model
    assert result.model.parameters["rate"] == pytest.approx(30, rel=0.15)


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        (np.ones(50), {}, "nothing to fit"),
        (np.arange(5.0), {}, "at least 10"),
        (np.linspace(-1, 1, 50), {"family": "gamma"}, "one way only"),
        (np.linspace(-1, 1, 50), {"family": "nigg"}, "did you mean nig"),
        (np.linspace(-1, 1, 50), {"above": 1}, "events"),
    ],
)
def test_refusals(sample, options, message):
    with pytest.raises(lk.InputError, match=message):
        fit(sample, **options)
