"""Checks lines of a module, a name, and that class's members or that function's parameters."""
import importlib
import inspect
import sys
from pathlib import Path

for line in Path(sys.argv[1]).read_text().splitlines():
    module, name, *parts = line.split()
    thing = getattr(importlib.import_module(module), name)
    if inspect.isfunction(thing):
        offered = list(inspect.signature(thing).parameters)
    else:
        offered = [*dir(thing), *inspect.get_annotations(thing)]
    assert set(parts) <= set(offered), line
