import json
import pickle

import levykit as lk
import numpy as np
import pytest

STABLE = "stable:alpha=1.5,c_down=1,c_up=1"


def test_the_command_and_python_agree(cli):
    result = json.loads(cli("bound", "vg:c=2,g=2,m=2", "--times", "3,1,2,4", "--at", 1, "--json", "-").stdout)
    bound = lk.bound(lk.Model("vg", c=2, g=2, m=2), times=np.arange(1, 5), at=1)
    assert result == bound.to_dict() == pickle.loads(pickle.dumps(bound)).to_dict()
    assert bound.value == pytest.approx(bound.terms.mean + bound.terms.shift + bound.terms.deviation)
    assert lk.bound("vg:c=2,g=2,m=2", n=4, at=1, lipschitz=3).value == pytest.approx(3 * bound.value)


@pytest.mark.parametrize("command", [["bound", STABLE, "--n", 4], ["quantities", STABLE]])
def test_published_statements_come_on_request_and_are_marked(cli, command):
    assert json.loads(cli(*command, "--json", "-").stdout)["published"] is None
    assert json.loads(cli(*command, "--as-published", "--json", "-").stdout)["published"]["guarantee"] is False
    assert "No guarantee" in cli(*command, "--as-published").stdout


def test_the_bound_holds_on_paths_in_three_dimensions():
    rng = np.random.default_rng(0)
    loadings = rng.normal(size=(3, 2))
    model = lk.VectorModel(["gamma:shape=1,scale=1,drift=0", "merton:rate=0.3,mean=0,sd=2"], loadings, np.eye(3) / 4)
    shape = (4000, 20)
    parts = np.stack([rng.gamma(1, 1, shape) - 1, rng.normal(0, 2 * np.sqrt(rng.poisson(0.3, shape)))], axis=-1)
    levels = np.cumsum(parts @ loadings.T + rng.normal(0, 0.5, (*shape, 3)), axis=1)
    quantile = np.quantile(np.linalg.norm(levels, axis=-1).mean(1), 0.95)
    assert quantile < lk.bound(model, n=20, at=0).value < 3 * quantile


def test_a_saved_vector_model_gives_a_sample_size(cli, tmp_path):
    lk.VectorModel([STABLE] * 2, [[1, 0], [0.8, 0.5]]).save(tmp_path / "pair.json")
    done = cli("bound", tmp_path / "pair.json", "--norm-bound", 1, "--gap", 0.1, "--json", "-")
    assert json.loads(done.stdout)["sample_size"] == pytest.approx(8.4e7, rel=0.01)


def test_a_process_with_no_mean_is_refused(cli):
    assert "has no mean" in cli("bound", "stable:alpha=1,c_down=1,c_up=1", "--n", 3, status=2).stderr
