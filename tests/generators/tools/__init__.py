"""Each file here is one generator: its syntax, its settings and its command."""

import importlib
import pkgutil

TOOLS = {module.name: importlib.import_module(f"{__name__}.{module.name}").TOOL
         for module in pkgutil.iter_modules(__path__)}
