"""Replays each fuzz target's seeds, and the inputs that once broke it."""

import subprocess

import pytest

from support.program import BUILD, ROOT

FUZZ = ROOT / "tests/fuzz"


@pytest.mark.parametrize("name", sorted(p.stem[len("fuzz_"):] for p in FUZZ.glob("fuzz_*.c")))
def test_the_kept_inputs_break_no_invariant(name):
    inputs = sorted((FUZZ / "inputs" / name).iterdir())
    run = subprocess.run([BUILD / f"tests/fuzz/fuzz_{name}", *inputs], capture_output=True)
    log = run.stderr.decode(errors="replace")
    assert run.returncode == 0, log
    assert log.count("replaying ") == len(inputs)
