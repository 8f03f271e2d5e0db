"""The examples in the README and the tutorials run as written."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/tutorial-*.md"))], ids=lambda p: p.name)
def test_the_examples_run_in_order(page, tmp_path, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    blocks = re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    examples = [(language, code) for language, code in blocks if not code.startswith(("./run", "source"))]
    assert {language for language, _ in examples} == {"python", "sh"}
    names = {}
    for language, code in examples:
        if language == "python":
            exec(code, names)
        else:
            done = subprocess.run(["bash", "-e", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr


def test_links_lead_to_files_and_headings():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if heading else []
            assert not heading or heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles], (
                heading
            )


def test_the_demo_recovers_what_it_simulates():
    demo = runpy.run_path(str(ROOT / "examples" / "demo.py"))
    for true, found, unit in demo["compared"].values():
        assert unit * found.value == pytest.approx(true, rel=0.25)
    assert (demo["FOLDER"] / "report.html").stat().st_size < 1e6
