import json
import pickle
from pathlib import Path

import levykit as lk
import numpy as np
import pytest
from scipy import integrate, special, stats

SAVED = Path(__file__).parent.parent / "model" / "format_1.json"
PROBABILITIES = np.array([1e-6, 1e-3, 0.05, 0.4, 0.8, 0.99, 1 - 1e-6])
TABLE = {
    "down": {"sizes": [0.1, 0.5, 2], "log_densities": [2, 1, -2], "tail": {"rate": 1.5, "power": 1}},
    "up": {"sizes": [0.2, 1], "log_densities": [1, -1], "tail": {"rate": 0, "power": 4.5}},
}
MODELS = [
    lk.Model("merton:rate=5,mean=-0.4,sd=0.3,sigma=0.2"),
    lk.Model("kou:rate=4,p_up=0.3,eta_up=3,eta_down=2,drift=0.1"),
    lk.Model("vg:c=2,g=2,m=4"),
    lk.Model("cgmy:c=1,g=2,m=5,y=-1.5"),
    lk.Model("cgmy:c=1,g=2,m=5,y=0.6"),
    lk.Model("cgmy:c=0.3,g=2,m=5,y=1"),
    lk.Model("cgmy:c=0.3,g=2,m=5,y=1.4"),
    lk.Model("nig:alpha=3,beta=-1,delta=1"),
    lk.Model("meixner:a=1,b=-0.5,d=1"),
    lk.Model("stable:alpha=0.7,c_down=0.3,c_up=0.1"),
    lk.Model("stable:alpha=1,c_down=0.3,c_up=0.1"),
    lk.Model("stable:alpha=1.5,c_down=0.3,c_up=0.1"),
    lk.Model("gamma:shape=2,scale=0.5"),
    lk.Model("inverse_gaussian:mean=1,shape=2"),
    lk.Model("exponential:rate=2,scale=1"),
    lk.Model("lognormal:rate=3,log_mean=-1,log_sd=0.8"),
    lk.Model("pareto:rate=2,alpha=1.5,minimum=0.3"),
    lk.Model("tabulated", **TABLE, sigma=0.1),
    lk.Model("gamma:shape=1,scale=1 + pareto:rate=1,alpha=0.8,minimum=1,sign=-1"),
]
each_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def levy_khintchine(model, u):
    """The exponent by SciPy's quadrature of the density."""
    total = 1j * u * model.drift - (model.sigma * u) ** 2 / 2
    for sign in (-1, 1):
        v = sign * u

        def density(x, sign=sign):
            return model.density(sign * x)

        def quad(f, low, high, **options):
            return integrate.quad(f, low, high, limit=200, **options)[0]

        kinks = {"points": [0.1, 0.2, 0.3, 0.5, 1, 2]}
        total += quad(lambda x, v=v: -2 * np.sin(v * x / 2) ** 2 * density(x), 0, 3, **kinks)
        total += 1j * quad(lambda x, v=v: (np.sin(v * x) - v * x * (x < 1)) * density(x), 0, 3, **kinks)
        total += quad(density, 3, np.inf, weight="cos", wvar=v) - quad(density, 3, np.inf)
        total += 1j * quad(density, 3, np.inf, weight="sin", wvar=v)
        if np.isfinite(model.mean):
            total -= 1j * v * (quad(lambda x: x * density(x), 1, 2) + quad(lambda x: x * density(x), 2, np.inf))
    return total


@each_model
def test_the_exponent_is_the_levy_khintchine_integral(model):
    assert model.exponent(1.7) == pytest.approx(levy_khintchine(model, 1.7), abs=2e-7)


@each_model
def test_scaling_changes_the_exponent_as_it_should(model):
    assert model.scaled(-3, 2).exponent(0.4) == pytest.approx(2 * model.exponent(-1.2), rel=1e-10)


@each_model
def test_a_model_reads_back_exactly(model, tmp_path):
    model.save(tmp_path / "model.json")
    copies = [lk.Model.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]
    for copy in [*copies, lk.Model(model.family, **model.parameters)]:
        assert copy == model
        assert copy.exponent(0.9) == model.exponent(0.9)


@each_model
@pytest.mark.parametrize("step", [0.05, 3])
def test_simulation_follows_the_law(model, step):
    draws = lk.simulate(model, n=100_000, step=step, seed=1).increments
    law = model.law(step)
    points = law.quantile([0.001, 0.02, 0.15, 0.35, 0.65, 0.85, 0.98, 0.999]) + 1e-9
    expected = law.cdf(points)
    errors = (draws[:, None] <= points).mean(0) - expected
    assert np.all(np.abs(errors) < 4.5 * np.sqrt(expected * (1 - expected) / len(draws)))


def test_the_first_saved_format_still_loads():
    model = lk.VectorModel.load(SAVED)
    assert model.to_dict() == json.loads(SAVED.read_text())
    assert model.components[0].parameters["alpha"] == 60


def nig_law(time):
    return stats.norminvgauss(3 * time, -time, time / np.sqrt(8), time)


@pytest.mark.parametrize(
    ("model", "time", "truth"),
    [
        ("brownian:sigma=2,drift=1", 4, stats.norm(4, 4)),
        ("gamma:shape=2,scale=0.5", 0.05, stats.gamma(0.1, scale=0.5)),
        ("gamma:shape=2,scale=0.5", 1e5, stats.gamma(2e5, scale=0.5)),
        ("gamma:shape=2,scale=1e-9", 1, stats.gamma(2, scale=1e-9)),
        ("vg:c=1,g=2,m=2", 1, stats.laplace(0, 0.5)),
        ("inverse_gaussian:mean=1,shape=2", 0.01, stats.invgauss(50, scale=2e-4)),
        ("meixner:a=2,b=0,d=0.5", 1, stats.hypsecant(0, 2 / np.pi)),
        ("stable:alpha=1,c_down=1,c_up=1", 1e-4, stats.cauchy(0, np.pi * 1e-4)),
        ("stable:alpha=0.5,c_down=0,c_up=1", 2, stats.levy(0, 8 * np.pi)),
    ],
)
def test_laws_match_closed_forms(model, time, truth):
    law = lk.Model(model).law(time)
    x = truth.ppf(PROBABILITIES)
    assert law.error < 1e-9
    assert law.cdf(x) == pytest.approx(truth.cdf(x), abs=1e-11)
    assert law.density(x[1:-1]) == pytest.approx(truth.pdf(x[1:-1]), rel=1e-7)
    assert law.quantile(PROBABILITIES) == pytest.approx(x, rel=1e-6)


@pytest.mark.parametrize("time", [1e-5, 1, 50])
def test_the_nig_density_at_any_step(time):
    law = lk.Model("nig", alpha=3, beta=-1, delta=1).law(time)
    x = law.quantile(PROBABILITIES[1:-1])
    assert law.density(x) == pytest.approx(nig_law(time).pdf(x), rel=1e-8)


@pytest.mark.parametrize(("rate", "sd", "sigma"), [(0.01, 0.3, 1e-3), (3, 0.3, 0), (60, 0.002, 0.01)])
def test_merton_is_a_poisson_mixture_of_normals(rate, sd, sigma):
    law = lk.Model("merton", rate=rate, mean=1, sd=sd, sigma=sigma, drift=rate).law()
    counts = np.arange(200)
    weights, spreads = stats.poisson.pmf(counts, rate), np.sqrt(sigma**2 + counts * sd**2 + 1e-300)
    for x in np.array([-0.5, 0.0005, 1.1, np.round(rate) + 0.01, rate + 2.5]):
        z = np.clip((counts - x) / spreads, -1e9, 1e9)
        assert law.cdf(x) == pytest.approx(weights @ stats.norm.cdf(-z), abs=1e-11)
        excess = weights @ (spreads * stats.norm.pdf(z) + (counts - x) * stats.norm.cdf(z))
        assert law.excess_above(x) == pytest.approx(excess, abs=1e-10)


@pytest.mark.parametrize("alpha", [1.05, 1.5, 1.95])
def test_the_mean_distance_of_a_stable_law(alpha):
    scale = (-2 * special.gamma(-alpha) * np.cos(np.pi * alpha / 2)) ** (1 / alpha)
    law = lk.Model("stable", alpha=alpha, c_down=1, c_up=1).law()
    assert 2 * law.excess_above(0) == pytest.approx(2 / np.pi * scale * special.gamma(1 - 1 / alpha), rel=1e-8)


@pytest.mark.parametrize("alpha", [0.3, 1, 1.5, 2, 2 + 1e-9, 7.2, 300])
def test_paretos_exponent_against_quadrature_along_the_imaginary_axis(alpha):
    model = lk.Model("pareto", rate=2, alpha=alpha, minimum=0.5, sign=-1)
    for z in (1e-3, 0.7, 3.999, 4, 11, 5000):
        turned = integrate.quad(
            lambda s, z=z: np.exp(s - z * np.exp(s) - (alpha + 1) * np.log(1 + 1j * np.exp(s))),
            -45,
            np.log(50 / z),
            complex_func=True,
            epsabs=1e-14,
            limit=500,
        )[0]
        assert model.exponent(-2 * z) == pytest.approx(2 * (1j * alpha * np.exp(1j * z) * turned - 1), abs=1e-10)


def test_pareto_claims_against_direct_convolution():
    law = lk.Model("pareto", rate=1, alpha=1.5, minimum=1).law()
    size = stats.pareto(1.5)
    two = integrate.quad(lambda y: size.pdf(y) * size.cdf(2.7 - y), 1, 1.7)[0]
    assert law.cdf([0, 0.5, 2.7]) == pytest.approx(np.exp(-1) * np.array([1, 1, 1 + size.cdf(2.7) + two / 2]), abs=1e-8)
    assert law.quantile(0.3) == 0
    assert law.excess_above(0.5) == pytest.approx(3 - 0.5 * (1 - np.exp(-1)), rel=1e-7)


def test_a_tail_without_a_mean_is_infinite_and_the_other_is_not():
    law = lk.Model("stable:alpha=0.5,c_down=0,c_up=1").law()
    assert law.excess_above(10) == np.inf
    assert law.excess_below(10) == pytest.approx(integrate.quad(stats.levy(0, 2 * np.pi).cdf, 0, 10)[0], rel=1e-7)


def test_listed_sizes_give_a_discrete_law():
    model = lk.Model("listed", sizes=[-0.1, 0.1], rates=[2, 3], drift=0.1)
    assert model == lk.Model("listed:sizes=-0.1;0.1,rates=2;3,drift=0.1")
    counts, truth = np.arange(-8, 12), stats.skellam(6, 4)
    assert model.law(2).cdf(0.1 * counts) == pytest.approx(truth.cdf(counts), abs=1e-13)
    assert model.law(2).quantile(0.99) == pytest.approx(0.1 * truth.ppf(0.99))


def test_listed_sizes_beside_continuous_ones():
    law = lk.Model("listed:sizes=1,rates=1 + exponential:rate=2,scale=1").law()

    def claims_cdf(x):
        return stats.poisson.pmf(np.arange(40), 2) @ np.r_[1, stats.gamma.cdf(x, np.arange(1, 40))]

    assert law.cdf(1.5) == pytest.approx((claims_cdf(1.5) + claims_cdf(0.5)) / np.e, abs=1e-11)
    assert law.quantile(law.cdf(1.5)) == pytest.approx(1.5)


@pytest.mark.parametrize("name", ["cgmy:c=0.3,g=2,m=5,y=1.4", "stable:alpha=1.5,c_down=0.3,c_up=0.1", "vg:c=2,g=2,m=4"])
def test_a_density_function_gives_the_same_model(name):
    family = lk.Model(name)
    model = lk.Model.load(lk.Model.from_density(family.density).to_dict())
    assert model.moment(2, high=1) == pytest.approx(family.moment(2, high=1), rel=1e-8)
    assert model.exponent([0.3, 40]) == pytest.approx(family.exponent([0.3, 40]), rel=1e-8)
    assert model.law(0.5).cdf([-2, 0.1]) == pytest.approx(family.law(0.5).cdf([-2, 0.1]), abs=1e-8)


def test_a_density_function_may_have_steps_and_a_range():
    model = lk.Model.from_density(lambda x: 2.0 if x < 1.3 else 1.0, low=1, high=2)
    assert model.tail_mass([0.5, 1.5, 3]) == pytest.approx([1.3, 0.5, 0], abs=1e-9)


def test_moments_and_cumulants():
    model = lk.Model("nig", alpha=3, beta=-1, delta=2, sigma=0.5, drift=4)
    _, variance, skew, kurtosis = nig_law(2).stats("mvsk")
    expected = [4, variance + 0.25, skew * variance**1.5, kurtosis * variance**2]
    assert [model.cumulant(order) for order in (1, 2, 3, 4)] == pytest.approx(expected, rel=1e-11)
    sizes = np.array([1e-30, 1e-3, 1, 200])
    assert lk.Model("vg:c=2,g=3,m=1").tail_mass(-sizes) == pytest.approx(2 * special.exp1(3 * sizes), rel=1e-11)
    stable = lk.Model("stable:alpha=1.5,c_down=1,c_up=1")
    assert (stable.moment(2, high=1), stable.moment(1, low=1), stable.variance) == pytest.approx((4, 4, np.inf))


def test_a_subordinator_gets_no_drift_of_its_own():
    assert lk.Model("gamma", shape=2, scale=3).parameters == {"shape": 2, "scale": 3, "sigma": 0, "drift": 6}
    assert lk.Model("merton", rate=1, mean=1, sd=1).mean == 0
    assert lk.Model("pareto", rate=1, alpha=0.9, minimum=1).mean == np.inf


def test_a_vector_process_along_a_direction():
    first, second = lk.Model("vg:c=2,g=2,m=4"), lk.Model("gamma:shape=2,scale=0.5")
    model = lk.VectorModel([first, second], loadings=[[1, 0], [0.5, 2]], covariance=[[1, 0.5], [0.5, 2]])
    assert model.along([1, -1]).exponent(0.7) == pytest.approx(first.exponent(0.35) + second.exponent(-1.4) - 0.49)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: lk.Model("nig", alpha=1, beta=2, delta=1), "beta is 2; it must be between -alpha and alpha"),
        (lambda: lk.Model("nig", alpha=1, beta=0), "delta is missing"),
        (lambda: lk.Model("nig:alpha=1,beta=0,delt=1"), "did you mean delta"),
        (lambda: lk.Model("mertn:rate=1"), "did you mean merton"),
        (lambda: lk.Model("gamma:shape=x,scale=1"), 'shape is "x"; it must be a number'),
        (lambda: lk.Model("gamma:shape=1,scale=1,sigma=-1"), "sigma is -1"),
        (lambda: lk.Model("gamma", shape=np.nan, scale=1), "shape is nan"),
        (lambda: lk.Model("gamma:shape"), "name=number"),
        (lambda: lk.Model("listed", sizes=[1, 2], rates=[1]), "each size needs its own rate"),
        (lambda: lk.Model.from_density(lambda x: abs(x) ** -3.5), "near zero"),
        (lambda: lk.Model.from_density(lambda x: -1), "at least 0"),
        (lambda: lk.Model.load("missing.json"), "cannot open missing.json"),
        (lambda: lk.Model.load({"format": 2, "family": "nig"}), "upgrade"),
        (lambda: lk.Model.load(SAVED), "vector process"),
        (lambda: lk.VectorModel([], covariance=[[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: lk.Model("brownian").law(0), "time is 0"),
    ],
)
def test_bad_models_are_refused_by_name_and_rule(make, message):
    with pytest.raises(lk.InputError, match=message):
        make()
