"""Hooks for xdist's controller, which collects no test and so loads no conftest below this one."""

import os
from pathlib import Path


def pytest_terminal_summary(terminalreporter):
    """Adds this run's counts to the tally that CI sums."""
    passed, failed, errors = (len(terminalreporter.stats.get(kind, []))
                              for kind in ("passed", "failed", "error"))
    if "KETCH_TALLY" in os.environ and "PYTEST_XDIST_WORKER" not in os.environ:
        with Path(os.environ["KETCH_TALLY"]).open("a") as tally:
            print(passed, failed + errors, file=tally)
