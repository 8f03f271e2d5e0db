"""Streams, summaries, groups and Dask all agree with one call on the whole."""

import itertools
import json
import multiprocessing
import os
import pickle
import signal
import zlib
from pathlib import Path

import levykit as lk
import numpy as np
import pandas as pd
import pytest
from paths import intraday, ticks

PRICES = intraday(1, days=1200)


def figures(fit):
    rates = [rate(size).value for size in (-0.02, -0.01, 0.01, 0.02) for rate in (fit.jump_rate, fit.move_rate)]
    return [fit.duration, fit.volatility, fit.drift, fit.closed_hours.volatility, *rates]


def assert_agrees(fit, whole):
    assert (fit.input.values, fit.moves, fit.closed_hours.count) == (len(PRICES), whole.moves, whole.closed_hours.count)
    np.testing.assert_allclose(figures(fit), figures(whole), rtol=0.01)


def split(series, count):
    edges = np.linspace(0, len(series), count + 1).astype(int)
    return [series.iloc[begin:end] for begin, end in itertools.pairwise(edges)]


@pytest.fixture(scope="module")
def whole():
    return lk.estimate(PRICES)


@pytest.mark.parametrize("kind", ["prices", "events"])
def test_a_long_stream_gives_what_one_array_gives(kind):
    rng = np.random.default_rng(2)
    moves = 1e-4 * rng.normal(size=2_700_000) + (rng.random(2_700_000) < 0.002) * rng.laplace(0, 3e-3, 2_700_000)
    values = np.exp(moves.cumsum()) if kind == "prices" else moves
    stream = lk.Summarizer(kind=kind, step=1)
    for chunk in np.array_split(values, 7):
        stream.add(chunk)
        assert stream.summary() is not None
    streamed, at_once = stream.estimate(), lk.estimate(values, kind=kind, step=1)
    assert (streamed.duration, streamed.jump_count) == (at_once.duration, at_once.jump_count)
    assert streamed.volatility == pytest.approx(at_once.volatility, rel=1e-9)
    assert streamed.jump_rate(0.003).value == pytest.approx(at_once.jump_rate(0.003).value, rel=1e-6)
    np.testing.assert_array_equal(streamed.jumps.line, at_once.jumps.line)


def test_a_bad_chunk_is_refused_and_the_stream_goes_on():
    stream = lk.Summarizer(kind="events", duration=1)
    stream.add([1.0, 2.0, 3.0])
    with pytest.raises(ValueError, match="row 5"):
        stream.add([4.0, np.nan])
    stream.add([4.0])
    assert stream.estimate().jump_count == 4


def test_merged_summaries_agree_with_the_whole_in_any_order_and_grouping(whole):
    a, b, c = (lk.summarize(part) for part in split(PRICES, 3))
    results = [lk.estimate(parts).to_dict() for parts in ([a, b, c], [lk.merge([c, a]), b], [c, lk.merge([b, a])])]
    assert results[0] == results[1] == results[2]
    assert_agrees(lk.estimate([a, b, c]), whole)


def test_summaries_of_single_days_give_what_the_whole_gives(cli, tmp_path):
    prices = PRICES[: 120 * 79]
    days = [lk.summarize(day) for day in split(prices, 120)]
    expected = lk.estimate(prices)
    running = days[0]
    for day in days[1:]:
        running = lk.join([running, day])
    for fit in (lk.estimate(days[::-1]), lk.estimate(running)):
        assert fit.daily_pattern and list(fit.jumps.time) == list(expected.jumps.time)
        np.testing.assert_allclose(figures(fit), figures(expected), rtol=1e-9)

    names = [tmp_path / f"{index}.csv" for index in range(8)]
    for name, part in zip(names, split(prices[: 24 * 79], 8), strict=True):
        part.to_csv(name)
        cli("summarize", name, "--output", name.with_suffix(".summary"))
    assert cli("jumps", *tmp_path.glob("*.summary")).stdout == cli("jumps", *names).stdout


def test_days_joined_one_at_a_time_to_a_long_history_still_share_their_pattern(whole):
    running = lk.summarize(PRICES[: 900 * 79])
    for day in split(PRICES[900 * 79 :], 300):
        running = lk.join([running, lk.summarize(day)])
    assert_agrees(lk.estimate(running), whole)


def test_ticks_too_dense_for_a_segment_to_hold_a_week_find_no_jumps_at_the_open():
    prices, volatility = ticks(4, days=20, per_day=300_000, half_spread=1e-4)
    stream = lk.Summarizer()
    for chunk in split(prices, 7):
        stream.add(chunk)
    fits = [lk.estimate(prices), stream.estimate(), lk.estimate([lk.summarize(day) for day in split(prices, 20)])]
    assert fits[0].volatility == pytest.approx(fits[1].volatility, rel=1e-9)
    for fit in fits:
        assert fit.daily_pattern and fit.jump_count <= 1 and fit.input.values == len(prices)
        assert fit.volatility == pytest.approx(volatility, rel=0.05)


def test_overlapping_or_unlike_summaries_are_refused_by_name(cli, tmp_path):
    for name, part in {"a": PRICES[:5000], "b": PRICES[4000:9000], "c": PRICES[9000:12000]}.items():
        part.to_csv(tmp_path / f"{name}.csv")
        cli(
            "summarize",
            f"{name}.csv",
            "--output",
            f"{name}.summary",
            *(["--kind", "levels"] * (name == "c")),
            cwd=tmp_path,
        )
    message = cli("estimate", "a.summary", "b.summary", status=2, cwd=tmp_path).stderr
    assert "a.csv" in message and "overlaps" in message and "b.csv" in message
    assert "--kind" in cli("estimate", "a.summary", "c.summary", status=2, cwd=tmp_path).stderr
    assert "--threshold" in cli("estimate", "a.summary", "--threshold", 6, status=2, cwd=tmp_path).stderr
    saved, direct = (json.loads(cli("estimate", f, "--json", "-", cwd=tmp_path).stdout) for f in ("a.summary", "a.csv"))
    assert saved == direct


def test_damaged_edited_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "x.summary"
    lk.summarize(PRICES[:3000]).save(path)
    good = path.read_bytes()

    def edited(shorten):
        content = json.loads(zlib.decompress(good.partition(b"\n")[2]))
        shorten(content["pieces"][0]).pop()
        text = json.dumps(content).encode()
        return b"levykit summary 2 %d\n" % len(text) + zlib.compress(text)

    for damaged, cause in (
        (good[:-9], "damaged"),
        (good[:900] + bytes([good[900] ^ 1]) + good[901:], "damaged"),
        (edited(lambda piece: piece["moves"]["classes"][0]["counts"]), "damaged"),
        (edited(lambda piece: piece["rows"]["times"]), "damaged"),
        (good.replace(b"summary 2", b"summary 3", 1), "upgrade"),
    ):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=f"x.summary.*{cause}"):
            lk.estimate(path)


@pytest.mark.parametrize("version", [1, 2])
def test_a_summary_of_each_format_still_opens(version):
    fit = lk.estimate(Path(__file__).parent.parent / "data" / f"format-{version}.summary")
    assert (fit.input.values, fit.moves, fit.closed_hours.count) == (30 * 79, 30 * 78, 29)
    assert fit.duration == pytest.approx(42 / 365.25, rel=0.002)
    assert fit.input.first.time == "2021-01-04T09:30:00" and len(fit.jumps) > 10


def long_table():
    frames = [intraday(seed, days=30).reset_index().assign(symbol=name) for seed, name in enumerate(["B", "=A", "C"])]
    frames[2].loc[100, "close"] = -1
    return pd.concat(frames).sort_values("time", kind="stable")


def test_each_group_gets_its_own_result_and_a_failure_stops_no_other(cli, tmp_path):
    table = long_table()
    groups = lk.estimate(table, by="symbol")
    assert groups["B"].volatility == lk.estimate(intraday(0, days=30)).volatility
    with pytest.raises(ValueError, match="above zero"):
        groups["C"]
    table.to_csv(tmp_path / "long.csv", index=False)
    done = cli("estimate", tmp_path / "long.csv", "--by", "symbol")
    rows = done.stdout.splitlines()
    assert [row.split(",")[0] for row in rows] == ["key", "'=A", "B", "C"]
    assert "above zero" in rows[3] and "1 of 3 groups failed" in done.stderr


def test_results_pickle(whole):
    copy = pickle.loads(pickle.dumps(whole))
    assert copy.to_dict() == whole.to_dict()
    assert figures(copy) == figures(whole)
    np.testing.assert_array_equal(copy.band([0.01, -0.02]), whole.band([0.01, -0.02]))


def volatility_of_prices():
    return lk.estimate(np.tile(PRICES.to_numpy(), 8), step=1).volatility


def test_calls_work_after_a_fork():
    expected = volatility_of_prices()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(volatility_of_prices).get(60) == expected


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "silence_logs": 50}
    with LocalCluster(n_workers=2, processes=True, **settings) as cluster, Client(cluster) as client:
        yield client


def test_dask_agrees_when_a_worker_is_killed_in_mid_run(client, whole, tmp_path):
    import dask.dataframe as dd
    import levykit.dask

    marker, late = tmp_path / "killed", PRICES.index[len(PRICES) * 2 // 3]

    def die_once(part):
        if part.index[0] > late and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return part

    frame = dd.from_pandas(PRICES.to_frame(), npartitions=6)
    fit = levykit.dask.estimate(frame.map_partitions(die_once, meta=frame))
    assert marker.exists()
    assert_agrees(fit, whole)


def test_dask_agrees_with_a_partition_for_every_two_days(client):
    import dask.dataframe as dd
    import levykit.dask

    prices = PRICES[: 150 * 79]
    fit = levykit.dask.estimate(dd.from_pandas(prices.to_frame(), npartitions=75))
    np.testing.assert_allclose(figures(fit), figures(lk.estimate(prices)), rtol=1e-9)


def test_dask_takes_files_in_any_order_and_refuses_overlaps(client, whole, tmp_path):
    import levykit.dask

    paths = [tmp_path / name for name in ("c.parquet", "a.csv", "b.parquet")]
    for path, part in zip(paths, split(PRICES.to_frame(), 3), strict=True):
        part.to_csv(path) if path.suffix == ".csv" else part.to_parquet(path)
    assert_agrees(levykit.dask.estimate(sorted(paths)), whole)
    with pytest.raises(ValueError, match=r"a\.csv.*overlap"):
        levykit.dask.estimate([paths[1], paths[1]])


def test_dask_by_key_gives_the_one_process_table(client):
    import dask.dataframe as dd
    import levykit.dask

    table = long_table().reset_index(drop=True)
    spread = levykit.dask.estimate(dd.from_pandas(table, npartitions=4), by="symbol").table
    local = lk.estimate(table, by="symbol").table
    assert list(spread.key) == list(local.key) and "above zero" in spread[2].error
    np.testing.assert_allclose(spread.volatility, local.volatility, rtol=1e-9)
