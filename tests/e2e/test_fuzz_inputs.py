"""Replays each fuzz target's seeds, and the inputs that once broke it."""

import os
import subprocess

import pytest

from support.program import BUILD, ROOT

FUZZ = ROOT / "tests/fuzz"
# ASan then finds a string without an end even if a comparison stops before it. Its strndup() would
# demand one too, which the standard does not.
STRICT = os.environ | {"ASAN_OPTIONS": "strict_string_checks=1:intercept_strndup=0"}


@pytest.mark.parametrize("name", sorted(p.stem[len("fuzz_"):] for p in FUZZ.glob("fuzz_*.c")))
def test_the_kept_inputs_break_no_invariant(name):
    inputs = sorted((FUZZ / "inputs" / name).iterdir())
    run = subprocess.run([BUILD / f"tests/fuzz/fuzz_{name}", *inputs], capture_output=True,
                         env=STRICT)
    log = run.stderr.decode(errors="replace")
    assert run.returncode == 0, log
    assert log.count("replaying ") == len(inputs)
