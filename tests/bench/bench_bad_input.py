"""Time and memory for pages built to be slow, and how both grow with ten times the page."""

import subprocess
import tempfile
from pathlib import Path

from measure import measure
from support.hostile_pages import PAGES, entity_bomb
from support.program import Ketch

SIZES = (10_000, 100_000)
ROUNDS = 7


def outcome(command, env):
    run = subprocess.run(command, env=env, capture_output=True, text=True)
    if run.returncode:
        return run.stderr.strip()
    return "kept" if "LAST" in run.stdout else "TEXT LOST"


def least_cost(command, env):
    """Other work on the machine only ever adds to a cost."""
    return min((measure(command, env) for _ in range(ROUNDS)), key=lambda cost: cost.cpu_ms)


def main():
    print(f"{'':24} {'MB':>5} {'CPU ms':>7} {'growth':>6} {'MiB':>5} {'growth':>6}")
    with tempfile.TemporaryDirectory() as folder:
        ketch, path = Ketch(Path(folder) / "home"), Path(folder) / "page"
        command = [*ketch.command, "extract", path]
        for name, make in {**PAGES, "entity bomb": entity_bomb}.items():
            costs = []
            for size in SIZES:
                path.write_text(make(size) + ("" if make is entity_bomb else " LAST"))
                costs.append(least_cost(command, ketch.env))
            small, large = costs
            print(f"{name:24} {path.stat().st_size / 1e6:5.1f} "
                  f"{large.cpu_ms:7.0f} {large.cpu_ms / small.cpu_ms:6.1f} "
                  f"{large.peak_mib:5.0f} {large.peak_mib / small.peak_mib:6.1f}  "
                  f"{outcome(command, ketch.env)}", flush=True)
