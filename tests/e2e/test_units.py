"""Runs each cmocka program of tests/unit."""

import subprocess

import pytest

from support.program import BUILD, ROOT


@pytest.mark.parametrize("name", sorted(p.stem for p in (ROOT / "tests/unit").glob("test_*.c")))
def test_unit(name):
    run = subprocess.run([BUILD / "tests/unit" / name], capture_output=True, cwd=ROOT)
    assert run.returncode == 0, (run.stdout + run.stderr).decode(errors="replace")
