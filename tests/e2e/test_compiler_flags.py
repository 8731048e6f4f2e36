"""The hardening that leaves no mark on a program but in its debugging information."""

import re

import pytest

from support.program import BUILD

FLAGS = [b"-ftrivial-auto-var-init=zero", b"-fno-strict-overflow",
         b"-fno-delete-null-pointer-checks"]


def test_every_program_was_compiled_with_the_hardening_flags():
    for path in [BUILD / "bin/ketch", *(BUILD / "libexec/ketch").iterdir()]:
        commands = re.findall(rb"GNU C[^\0]* -std=gnu(?:11|\+\+17)[^\0]*", path.read_bytes())
        if not commands:
            pytest.skip("only gcc -g records its flags")
        assert all(flag in command for flag in FLAGS for command in commands), path
