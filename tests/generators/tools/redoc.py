"""Redoc, which describes every operation on one page, in the browser."""

from generators.openapi import FIELDS, INTRODUCTION, PARAMETER, SUCCESS, specification
from generators.source import OPERATIONS
from generators.tool import NODE_MODULES, Reference, Tool

SHELL = """<!DOCTYPE html>
<meta charset="utf-8"><title>Redoc</title>
<redoc spec-url="openapi.json"></redoc><script src="redoc.standalone.js"></script>
"""


def entry(operation):
    """The method is in lower case, which a style sheet turns to capitals."""
    parameter = [PARAMETER["name"], "integer", PARAMETER["description"]] * ("{" in operation.path)
    has_body = operation.method == "POST"
    fields = [text for name, field in FIELDS.items()
              for text in (name, field["type"], field["description"])] * has_body
    sample = ['{ "seat": 14, "name": "Ann" }'] * has_body
    return [operation.summary, operation.description, *parameter, *fields, f"200 {SUCCESS}",
            f"{operation.method.lower()} {operation.path}", *sample]


TOOL = Tool(
    "redoc", NODE_MODULES / "redoc/bundles/redoc.standalone.js",
    {"site/index.html": SHELL, "site/openapi.json": specification()},
    'cp "$NODE_MODULES"/redoc/bundles/redoc.standalone.js site', needs_browser=True,
    reference=Reference(
        "", [INTRODUCTION, *(phrase for op in OPERATIONS for phrase in entry(op))],
        [(op.summary, op.description) for op in OPERATIONS]))
