import datetime as dt
import gzip
import json
import subprocess
import sys
import zipfile
import zoneinfo

import levykit as lk
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

PRICES = np.round(1e5 * np.exp(np.cumsum(0.01 * np.random.default_rng(1).standard_t(3, 600))))
TIMES = pd.date_range("2024-03-01", periods=len(PRICES), freq="h")
LOCAL = TIMES.tz_localize("UTC").tz_convert("America/New_York")
FRAME = pd.DataFrame({"time": TIMES, "symbol": "ABC", "close": PRICES, "volume": 7})
CSV = FRAME.to_csv(index=False).encode()


def essence(result):
    result = result if isinstance(result, dict) else result.to_dict()
    return [result["volatility"], result["duration"], *(result["input"][key] for key in ("values", "first", "last"))]


@pytest.fixture(scope="module")
def timed():
    return essence(lk.estimate(PRICES, TIMES.to_numpy()))


@pytest.fixture(scope="module")
def untimed():
    return essence(lk.estimate(PRICES, step=1))


VALUES = {
    "list": PRICES.tolist(),
    "int32": PRICES.astype(np.int32),
    "float32": PRICES.astype(np.float32),
    "big-endian": PRICES.astype(">f8"),
    "strided": np.repeat(PRICES, 2)[::2],
    "reversed": PRICES[::-1].copy()[::-1],
    "column": PRICES[:, None],
    "pandas": pd.Series(PRICES),
    "pandas, rows dropped": pd.Series(PRICES, index=np.arange(len(PRICES)) ** 2),
    "pandas, nullable": pd.Series(PRICES, dtype="Int64"),
    "pandas on Arrow": pd.Series(PRICES, dtype="float64[pyarrow]"),
    "polars": pl.Series(PRICES),
    "polars, decimal": pl.Series(PRICES).cast(pl.Decimal(12, 2)),
    "Arrow": pa.chunked_array([PRICES[:9], PRICES[9:]]),
}


@pytest.mark.parametrize("name", VALUES)
def test_every_kind_of_array_gives_the_same_result(name, untimed):
    assert essence(lk.estimate(VALUES[name], step=1)) == untimed


TIMED = {
    "index": (pd.Series(PRICES, TIMES),),
    "index with a zone": (pd.Series(PRICES, LOCAL),),
    "periods": (pd.Series(PRICES, TIMES.to_period("h")),),
    "minutes": (PRICES, TIMES.to_numpy().astype("M8[m]")),
    "datetimes": (PRICES, list(TIMES.to_pydatetime())),
    "datetimes with a zone": (PRICES, list(LOCAL.tz_convert(zoneinfo.ZoneInfo("Asia/Tokyo")).to_pydatetime())),
    "text": (PRICES, [time.isoformat() for time in LOCAL]),
    "polars times": (pl.Series(PRICES), pl.Series(LOCAL)),
    "Arrow times": (pa.array(PRICES), pa.array(LOCAL)),
    "frame": (FRAME,),
    "frame with an index": (FRAME.set_index("time"),),
    "frame with two levels": (FRAME.set_index(["symbol", "time"]),),
    "frame of text": (FRAME.astype(str),),
    "frame of dates and clocks": (pd.DataFrame({"date": TIMES.date, "time": TIMES.time, "close": PRICES}),),
    "frame of epochs": (FRAME.assign(time=TIMES.as_unit("ms").astype("int64")),),
    "polars frame": (pl.from_pandas(FRAME),),
    "Arrow table": (pa.Table.from_pandas(FRAME),),
    "records": (FRAME.to_records(index=False),),
}


@pytest.mark.parametrize("name", TIMED)
def test_every_kind_of_times_gives_the_same_result(name, timed):
    assert essence(lk.estimate(*TIMED[name])) == timed


def test_files_give_the_result_and_audit_of_the_command(tmp_path, cli, timed):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CSV))
    (tmp_path / "wide.txt").write_bytes(CSV.decode().encode("utf-16"))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("readme.txt", "Prices")
        archive.writestr("__MACOSX/._données.csv", "")
        archive.writestr("données.csv", CSV)
    FRAME.to_parquet(tmp_path / "a.parquet")
    FRAME[:100].to_csv(tmp_path / "early.csv")
    FRAME[100:].to_csv(tmp_path / "late.csv", sep=";", decimal=",")
    for name in ("a.csv.gz", "a.zip"):
        assert lk.estimate(tmp_path / name).to_dict() == json.loads(
            cli("estimate", tmp_path / name, "--json", "-").stdout
        )
        assert essence(lk.estimate(tmp_path / name)) == timed
    assert essence(lk.estimate(tmp_path / "a.parquet")) == timed
    assert essence(lk.estimate(tmp_path / "wide.txt", encoding="utf-16")) == timed
    assert essence(lk.estimate([tmp_path / "late.csv", tmp_path / "early.csv"])) == timed
    assert essence(json.loads(cli("estimate", "-", "--json", "-", input=CSV.decode()).stdout)) == timed


@pytest.mark.parametrize("array", [PRICES, PRICES.astype(">i4"), np.c_[-PRICES, PRICES], np.array([-PRICES, PRICES]).T])
def test_npy_files_in_any_order_of_bytes_or_axes(tmp_path, array, untimed):
    np.save(tmp_path / "a.npy", array)
    assert essence(lk.estimate(tmp_path / "a.npy", step=1)) == untimed


def test_damage_and_foreign_formats_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("prices.csv", CSV)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    np.save(tmp_path / "a.npy", PRICES)
    packed = gzip.compress(CSV)
    for content, cause in [
        (packed[:-20], "damaged"),
        (packed[:-8] + bytes(4) + packed[-4:], "damaged"),
        ((tmp_path / "a.zip").read_bytes().replace(b",7\n", b",8\n", 1), "damaged"),
        ((tmp_path / "a.npy").read_bytes()[:-8], "cut short"),
        ((tmp_path / "a.xlsx").read_bytes(), "save the sheet as CSV"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(lk.InputError, match=cause):
            lk.estimate(tmp_path / "bad", step=1)


def test_a_gap_is_an_error_in_an_array_and_audited_in_a_frame():
    gappy = np.where(np.arange(len(PRICES)) == 4, np.nan, PRICES)
    for values in (gappy, np.ma.masked_invalid(gappy), pl.Series(gappy, nan_to_null=True), [1, 2, 3, 4, None, *PRICES]):
        with pytest.raises(lk.InputError, match="row 5"):
            lk.estimate(values, step=1)
    (dropped,) = lk.estimate(FRAME.assign(close=gappy)).input.source.dropped
    assert (dropped.reason, dropped.count, dropped.first_line) == ("with no value", 1, 5)


def test_filters_work_on_the_clock_of_the_index():
    result = lk.estimate(pd.Series(PRICES, LOCAL), from_=dt.date(2024, 3, 3), to="2024-03-20", session="06:00-20:00")
    assert result.input.values == len(
        pd.Series(PRICES, LOCAL)["2024-03-03":"2024-03-20"].between_time("06:00", "20:00")
    )


def test_a_frame_of_two_symbols_is_refused(timed):
    panel = pd.concat([FRAME, FRAME.assign(symbol="XYZ", close=2 * PRICES)])
    with pytest.raises(lk.InputError, match='where="symbol=ABC"'):
        lk.estimate(panel)
    assert essence(lk.estimate(panel, where="symbol=ABC")) == timed


def test_arrays_need_no_other_library():
    script = (
        "import sys, levykit, numpy; levykit.estimate(list(numpy.random.rand(500)), kind='events', duration=1);"
        "assert not {'pandas', 'polars', 'pyarrow', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_header_that_pandas_gives_an_unnamed_column_is_no_value(tmp_path):
    levels = 50 + np.random.default_rng(1).normal(size=300).cumsum()
    pd.Series(levels).to_csv(tmp_path / "unnamed.csv", index=False)
    read = lk.estimate(tmp_path / "unnamed.csv", kind="levels").input
    assert (read.values, read.first.value) == (300, levels[0])


def test_stamps_without_a_year_are_refused_and_ctime_takes_a_pattern(tmp_path):
    hours, path = pd.date_range("2024-01-13", periods=200, freq="h"), tmp_path / "log.csv"
    prices = 50 + np.random.default_rng(0).normal(size=200).cumsum() / 10
    pd.DataFrame({"time": hours.strftime("%b %d %H:%M:%S"), "close": prices}).to_csv(path, index=False)
    with pytest.raises(ValueError, match="Jan 13 00:00:00"):
        lk.estimate(path)
    pd.DataFrame({"time": [hour.ctime() for hour in hours], "close": prices}).to_csv(path, index=False)
    assert lk.estimate(path, time_format="%a %b %d %H:%M:%S %Y").input.last.time == hours[-1].isoformat()


def series_at(times, spelled):
    prices = (50 * np.exp(np.random.default_rng(0).normal(size=len(times)).cumsum() / 100)).round(3)
    return pd.DataFrame({"date": spelled, "close": prices}), lk.estimate(pd.Series(prices, times))


HOURS, MONTHS = pd.date_range("1999-12-20", periods=600, freq="h"), pd.date_range("1871-01-01", periods=600, freq="MS")


@pytest.mark.parametrize(
    ("times", "spelled"),
    [
        (HOURS, HOURS.strftime("%Y%m%d%H").astype(int)),
        (MONTHS, MONTHS.strftime("%Y.%m").astype(float)),
        (MONTHS, MONTHS.strftime("%m.%Y")),
        (HOURS + pd.Timedelta("9000D"), (HOURS + pd.Timedelta("9000D")).as_unit("s").astype(int)),
    ],
)
def test_dates_that_look_like_numbers_are_read_as_dates(times, spelled, tmp_path):
    table, clean = series_at(times, spelled)
    table.to_csv(tmp_path / "x.csv", index=False)
    for fit in (lk.estimate(tmp_path / "x.csv"), lk.estimate(table)):
        assert (fit.input.last.time, fit.volatility) == (clean.input.last.time, pytest.approx(clean.volatility))


@pytest.mark.parametrize("pattern", ["%d%m%Y%H%M", "%m%d%Y%H", "%y%m%d%H%M"])
def test_digits_that_end_in_a_clock_are_not_taken_for_unix_time(pattern, tmp_path):
    hours = pd.date_range("2016-11-10", periods=400, freq="h")
    table, clean = series_at(hours, hours.strftime(pattern))
    table.to_csv(tmp_path / "x.csv", index=False)
    with pytest.raises(ValueError, match="time.format"):
        lk.estimate(tmp_path / "x.csv")
    assert lk.estimate(tmp_path / "x.csv", time_format=pattern).volatility == pytest.approx(clean.volatility)
