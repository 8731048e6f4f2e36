"""Conditions that some tests need."""

import os

import pytest

from support.program import SANITIZED

needs_names = pytest.mark.skipif(os.environ.get("KETCH_ISOLATED") != "1",
                                 reason="the .test names exist only under tests/isolated")
needs_mounts = pytest.mark.skipif(os.environ.get("KETCH_ISOLATED") != "1",
                                  reason="mounts are private only under tests/isolated")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
needs_sandbox = pytest.mark.skipif(SANITIZED, reason="sanitizer builds have no sandbox")
