"""Fails if a part includes a part that is not on a lower floor, or a public header includes a private one."""

import re
import sys
from pathlib import Path

FLOORS = [
    ["core"],
    ["numerics"],
    ["model", "series", "bounds"],
    ["projection", "likelihood", "simulate", "pac"],
    ["estimate"],
    ["fit", "study"],
    ["risk"],
    ["io"],
    ["report"],
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts}
ROOT = Path(__file__).resolve().parent.parent


def faults(folder: Path, public: bool) -> list[str]:
    found = []
    for path in sorted(folder.glob("*/**/*.[ch]pp")):
        part = path.relative_to(folder).parts[0]
        for header in re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.MULTILINE):
            other = header.removeprefix("levykit/").split("/")[0]
            if public and "." in header and not header.startswith("levykit/"):
                found.append(f"{path.relative_to(ROOT)}: a public header includes {header}")
            elif other in FLOOR_OF and other != part and FLOOR_OF[other] >= FLOOR_OF[part]:
                found.append(f"{path.relative_to(ROOT)}: {header} is not on a lower floor than {part}")
    return found


sys.exit("\n".join(faults(ROOT / "include/levykit", True) + faults(ROOT / "src", False)) or 0)
