"""Usage: run.py [NAME...]  Runs tests/bench/bench_NAME.py, or all of them."""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    found = sorted(path.stem[len("bench_"):] for path in Path(__file__).parent.glob("bench_*.py"))
    names, sys.argv[1:] = sys.argv[1:] or found, []
    for name in names:
        print(f"== {name}", flush=True)
        importlib.import_module(f"bench_{name}").main()
