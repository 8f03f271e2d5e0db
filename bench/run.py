"""Times every job through C++, Python and the command, beside its peer, and prints a Markdown table.

Words on the command line keep the jobs whose names have one of them.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import levykit as lk
import numpy as np
import polars as pl
from jobs import JOBS, Job

ROOT = Path(__file__).resolve().parent.parent
COMMAND = str(Path(sys.executable).with_name("levykit"))
GRID = np.geomspace(0.1, 50, 1024)


def best_time(call: Callable[[], object]) -> float:
    """The least of 3 to 30 runs, in milliseconds. A call that takes over a second runs once."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < (1 if len(times) < 3 else 0.15):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def run(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in words], check=True, capture_output=True, text=True)


def save(data: Any, folder: Path) -> Any:
    if isinstance(data, str):
        return data
    path = folder / ("input.csv" if isinstance(data, pl.DataFrame) else "input.npy")
    data.write_csv(path) if isinstance(data, pl.DataFrame) else np.save(path, data)
    return path


def python_call(job: Job, data: Any, options: dict[str, Any], folder: Path) -> Callable[[], object]:
    special: dict[str, Callable[[], object]] = {
        "estimate": lambda: lk.estimate(data, **options).density(GRID),
        "band": lambda: lk.estimate(data, **options).band(GRID),
        "file": lambda: lk.estimate(data),
        "report": lambda: lk.estimate(data, **options).report(folder / "report.html"),
        "learn": lambda: lk.learn(data, "y", **options),
    }
    return special.get(job.command) or (lambda: getattr(lk, job.command)(data, **options))


def command_words(job: Job, source: Any, options: dict[str, Any], folder: Path) -> list[object]:
    extra = {
        "report": ["--report", folder / "report.html"],
        "simulate": ["--output", folder / "out.npy"],
        "learn": ["--value", "y"],
    }
    flags = [word for key, value in options.items() for word in (f"--{key}", value) if word is not True]
    name = "estimate" if job.command in ("band", "file", "report") else job.command
    return [COMMAND, name, source, *flags, *extra.get(job.command, [])]


def library_time(job: Job, source: Any, options: dict[str, Any]) -> float:
    flags = ["--benchmark_format=json", "--benchmark_min_time=0.02", "--benchmark_repetitions=3"]
    name = "estimate" if job.command == "band" else job.command
    done = run(ROOT / "build/dev/bench/levykit_bench", *flags, name, source, *(f"{k}={v}" for k, v in options.items()))
    rows = json.loads(done.stdout)["benchmarks"]
    return float(min(row["real_time"] for row in rows if row["run_type"] == "iteration"))


def touch(job: Job, data: Any, size: int) -> Callable[[], object] | None:
    """Reading the input once, or writing the output once, on one thread."""
    if job.command == "simulate":
        return lambda: np.ones(size)
    if isinstance(data, Path):
        return data.read_bytes
    return None if isinstance(data, str) else data.max


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def row(job: Job, size: int, folder: Path) -> list[str]:
    data = job.make(np.random.default_rng(size), size)
    source = save(data, folder)
    data = source if job.command == "file" else data
    options = {**job.options, **({job.size_option: size} if job.size_option else {})}
    python = best_time(python_call(job, data, options, folder))
    words = command_words(job, source, options, folder)
    peak = int(run("/usr/bin/time", "-f", "%M", *words).stderr.split()[-1]) / 1024
    cells = [library_time(job, source, options), python, best_time(lambda: run(*words)), peak]
    floor = touch(job, data, size)
    versus = ["", ""]
    if job.peer and size <= job.peer_limit:
        name, peer = job.peer
        theirs = best_time(lambda: peer(data, size))
        versus = [f"{name} {figure(theirs)}", f"{figure(theirs / python)}x"]
    return [job.name, f"{size:,}", *map(figure, cells), figure(best_time(floor)) if floor else "", *versus]


def start_up() -> str:
    imports = [run(sys.executable, "-X", "importtime", "-c", "import numpy, levykit").stderr for _ in range(10)]
    added = min(int(re.findall(r"(\d+) \| levykit$", log, re.MULTILINE)[0]) for log in imports) / 1e3
    command = best_time(lambda: run(COMMAND, "--version"))
    return f"The command starts in {command:.1f} ms, and `import levykit` adds {added:.0f} ms to NumPy's."


def main() -> None:
    warnings.simplefilter("ignore")
    print("| Job | Size | C++ | Python | Command | Its peak MB | One touch | Peer | Peer over Python |")
    print("|---|--:|--:|--:|--:|--:|--:|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            for size in job.sizes if not sys.argv[1:] or any(word in job.name for word in sys.argv[1:]) else ():
                print("|", " | ".join(row(job, size, Path(folder))), "|", flush=True)
    print("\nTimes are in milliseconds.", start_up())


main()
