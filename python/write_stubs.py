"""Writes the type stubs of the compiled module, and one TypedDict of keywords per job, beside it."""

import importlib.util
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

path = Path(sys.argv[1])
spec = importlib.util.spec_from_file_location("levykit._core", path)
assert spec is not None and spec.loader is not None
core = importlib.util.module_from_spec(spec)
spec.loader.exec_module(core)

generator = StubGen(module=core, include_private=True, quiet=True)
generator.put(core)
imports = "import numpy\nimport numpy.typing\nimport os\nimport typing\nfrom ._table import Table\n"
path.with_name("_core.pyi").write_text(imports + generator.get())

lines = ["from collections.abc import Sequence", "from typing import Any, Literal, TypedDict", "import numpy.typing"]
for job, keywords in core.keywords.items():
    lines.append(f"class {job.title().replace('_', '')}Options(TypedDict, total=False):")
    lines += [f"    {name}: {annotation}" for name, annotation, _, _ in keywords]
path.with_name("_options.pyi").write_text("\n".join(lines) + "\n")
