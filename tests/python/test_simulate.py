import io
import json
import pickle

import levykit as lk
import numpy as np
import pytest
from scipy import stats

NIG = "nig:alpha=60,beta=-5,delta=2"


def table(text):
    return np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)


@pytest.mark.parametrize("model", [NIG, "meixner:a=1,b=0.5,d=1 + merton:rate=3,mean=0,sd=1"])
def test_a_seed_fixes_the_result_for_any_number_of_threads(model):
    one, two = (lk.simulate(model, n=50_001, seed=3, threads=threads).increments for threads in (1, 2))
    assert np.array_equal(one, two)
    assert len(np.unique(np.r_[one, lk.simulate(model, n=50_001, seed=4).increments])) == 2 * len(one)


def test_a_drawn_seed_is_reported():
    first = lk.simulate(NIG, n=5)
    assert np.array_equal(first.increments, lk.simulate(NIG, n=5, seed=first.seed).increments)
    assert np.array_equal(pickle.loads(pickle.dumps(first)).prices, first.prices)


def test_paths_start_afresh():
    result = lk.simulate(NIG, n=7, duration=0.7, paths=3, start=50, seed=1)
    assert result.times == pytest.approx(np.linspace(0, 0.7, 8))
    assert result.levels == pytest.approx(50 + np.c_[np.zeros(3), result.increments.cumsum(1)])
    assert result.prices == pytest.approx(50 * np.exp(result.levels - 50))


@pytest.mark.parametrize(
    "model",
    [
        "merton:rate=40,mean=0.1,sd=1",
        "kou:rate=80,p_up=0.4,eta_up=1,eta_down=2",
        "lognormal:rate=1000,log_mean=0,log_sd=1",
        "listed:sizes=-1;2.5,rates=30;2",
        "listed:sizes=-1;2.5,rates=0.3;1",
        "cgmy:c=30,g=2,m=5,y=0.7",
    ],
)
def test_many_jumps_in_a_step_are_a_sum_of_independent_ones(model):
    draws, model = lk.simulate(model, n=200_000, seed=2).increments, lk.Model(model)
    u = 1 / np.sqrt(model.variance)
    assert np.exp(1j * u * draws).mean() == pytest.approx(np.exp(model.exponent(u)), abs=4 / np.sqrt(len(draws)))


def test_inversion_states_its_error():
    assert (lk.simulate(NIG).method, lk.simulate(NIG).error) == ("exact", 0)
    result = lk.simulate("meixner:a=1,b=0.5,d=1")
    assert result.method == "inversion"
    assert 0 < result.error < 1e-9


@pytest.mark.parametrize("model", [NIG, "stable:alpha=0.6,c_down=1,c_up=2", "merton:rate=50,mean=0.03,sd=0.01"])
def test_exact_jumps_above_a_size(model):
    model = lk.Model(model)
    rate = model.moment(0, low=0.02)
    result = lk.simulate(model, above=0.02, duration=20_000 / rate, seed=1)
    assert len(result.jump_sizes) == pytest.approx(20_000, abs=600)
    assert np.all(np.diff(result.jump_times) > 0)
    assert stats.kstest(np.diff(result.jump_times) * rate, "expon").pvalue > 1e-3
    sizes = result.jump_sizes
    shares = np.where(sizes < 0, model.tail_mass(sizes), rate - model.tail_mass(sizes)) / rate
    assert stats.kstest(shares, "uniform").pvalue > 1e-3


def test_a_vector_process_has_its_covariance():
    loadings, covariance = np.array([[1, 0], [0.5, 2], [0, 1]]), np.array([[1, 1, 0], [1, 1, 0], [0, 0, 4]])
    model = lk.VectorModel(["vg:c=2,g=2,m=2", "gamma:shape=1,scale=1"], loadings, covariance)
    draws = lk.simulate(model, n=200_000, step=0.5, seed=1).increments
    assert draws.mean(0) == pytest.approx(0.5 * model.mean, abs=0.02)
    assert np.cov(draws.T) == pytest.approx(0.5 * (loadings @ loadings.T + covariance), abs=0.06)


def test_the_command_writes_what_python_returns(cli, tmp_path):
    flags = [NIG, "--n", 100_000, "--step", 0.001, "--paths", 3, "--seed", 5]
    expected = lk.simulate(NIG, n=100_000, step=0.001, paths=3, seed=5)
    assert "Seed" in cli("simulate", *flags, "--kind", "levels", "--output", tmp_path / "a.npy").stdout
    assert np.array_equal(np.load(tmp_path / "a.npy"), expected.levels)
    text = cli("simulate", *flags).stdout
    assert text.startswith("path,time,price\n1,0,100\n1,0.001,")
    assert np.array_equal(table(text)[:, 2], expected.prices.ravel())
    saved = json.loads(cli("simulate", NIG, "--n", 3, "--seed", 5, "--json", "-").stdout)
    assert saved == lk.simulate(NIG, n=3, seed=5).to_dict()


def test_the_command_lists_events(cli, tmp_path):
    flags = ["pareto:rate=3,alpha=2,minimum=1", "--kind", "events", "--duration", 2, "--paths", 50, "--seed", 1]
    expected = lk.simulate(flags[0], kind="events", duration=2, paths=50, seed=1)
    rows = np.c_[expected.jump_paths, expected.jump_times, expected.jump_sizes]
    cli("simulate", *flags, "--output", tmp_path / "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), rows)
    assert np.array_equal(table(cli("simulate", *flags).stdout), rows)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([NIG, "--n", 0], "--n"),
        ([NIG, "--step", -1], "--step"),
        ([NIG, "--kind", "events"], "--above"),
        ([NIG, "--n", "1e15"], "the limit"),
        (["gamma:shape=1,scale=10"], "--kind levels"),
        (["nig.json"], "cannot open"),
    ],
)
def test_the_command_refuses_and_leaves_no_file(cli, tmp_path, flags, message):
    assert message in cli("simulate", *flags, "--output", tmp_path / "a.csv", status=2).stderr
    assert not list(tmp_path.iterdir())
