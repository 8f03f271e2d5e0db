import os
import subprocess
import sys
from pathlib import Path

import pytest

LEVYKIT = os.environ.get("LEVYKIT", Path(sys.executable).with_name("levykit"))


@pytest.fixture
def cli():
    """Runs the command and returns the finished process, after checking its exit status."""

    def run(*arguments, status=0, **keywords):
        command = [LEVYKIT, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, **keywords)
        assert done.returncode == status, done.stderr
        return done

    return run
