"""Builds the sites of the tools that are named, or of all, and prints their folders."""

import sys

from generators.tools import TOOLS

for name in sys.argv[1:] or TOOLS:
    print(TOOLS[name].build())
