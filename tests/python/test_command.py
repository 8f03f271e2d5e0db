import os
import pty
import resource
import shlex
import signal
import subprocess
import sys
import time

import pytest
from conftest import LEVYKIT

SIMULATE = ["simulate", "nig:alpha=60,beta=-5,delta=2", "--step", "1e-9", "--seed", "1"]


def on_a_terminal(*arguments, **environment):
    reader, writer = pty.openpty()
    environment = {"TERM": "xterm", **environment}
    subprocess.run([LEVYKIT, *arguments], stdout=writer, stderr=writer, env=environment, timeout=60)
    try:
        return os.read(reader, 1 << 16).decode()
    finally:
        os.close(reader)
        os.close(writer)


def test_every_command_has_examples_that_use_its_own_flags(cli):
    listed = cli("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = [line[2:].split("  ")[0] for line in listed.splitlines() if line[2] != " "]
    assert "estimate" in names
    for name in names:
        text = cli(*name.split(), "--help").stdout
        examples, options = text.split("Examples:\n")[1].split("\n\n", 1)
        for example in examples.splitlines():
            own = shlex.split(example.split(f"levykit {name}")[-1].split("|")[0])
            flags = [word.split("=")[0].replace("--no-", "--") for word in own if word.startswith("--")]
            assert [flag for flag in flags if f"  {flag} " not in options.replace("[no-]", "")] == []


def test_slips_get_a_suggestion(cli):
    assert "did you mean estimate?" in cli("estimat", status=2).stderr
    assert "did you mean --value?" in cli("estimate", "a.csv", "--vlaue", "x", status=2).stderr
    assert "--value needs a value" in cli("estimate", "a.csv", "--value", status=2).stderr


def test_colour_is_for_terminals_that_want_it(cli):
    assert "\x1b[" in on_a_terminal("--help")
    assert "\x1b[" not in on_a_terminal("--help", NO_COLOR="1") + cli("--help").stdout


def test_quiet_prints_nothing_and_still_writes(cli, tmp_path):
    done = cli(*SIMULATE, "--output", tmp_path / "a.csv", "--quiet")
    assert done.stdout + done.stderr == ""
    assert (tmp_path / "a.csv").exists()


def test_data_is_never_overwritten_by_a_result(cli, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("1\n")
    assert "overwrite" in cli("estimate", "a.csv", "--report", "./a.csv", status=2, cwd=tmp_path).stderr
    assert "overwrite" in cli("estimate", "--json", "a.csv", "b.csv", status=2, cwd=tmp_path).stderr
    assert (tmp_path / "a.csv").read_text() == "1\n"


def test_a_full_disk_leaves_the_old_file(cli, tmp_path):
    (old := tmp_path / "a.csv").write_text("old")
    done = cli(
        *SIMULATE, "--output", old, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert "cannot write" in done.stderr
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "old")]


def test_ctrl_c_leaves_no_file(tmp_path):
    with subprocess.Popen([LEVYKIT, "estimate", "-", "--json", tmp_path / "a.json"], stdin=subprocess.PIPE) as waiting:
        while not any(tmp_path.iterdir()) and waiting.poll() is None:
            time.sleep(0.01)
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait(10) == -signal.SIGINT
    assert not any(tmp_path.iterdir())


def test_a_closed_pipe_ends_it_silently():
    with subprocess.Popen(
        [LEVYKIT, *SIMULATE, "--n", "1000000"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as writer:
        writer.stdout.close()
        assert (writer.stderr.read(), writer.wait(60)) == (b"", -signal.SIGPIPE)


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [("x\n1\n", "1", "longer than"), ("", "1,", "longer than"), ('x,y\n1,"', "2,3\n", "quote")],
)
def test_endless_input_past_a_limit_is_refused_in_bounded_memory(start, filler, cause):
    source = f"import sys\nsys.stdout.write({start!r})\nwhile True: sys.stdout.write({filler!r} * 99999)"
    with subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as endless:
        done = subprocess.run(
            [LEVYKIT, "estimate", "-", "--step", "1", "--threads", "1"],
            stdin=endless.stdout,
            capture_output=True,
            text=True,
            timeout=20,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20)),
        )
        endless.kill()
    assert done.returncode == 2
    assert cause in done.stderr
