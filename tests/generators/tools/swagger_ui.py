"""Swagger UI, which lists operations in the browser and describes one when it is clicked."""

from generators.openapi import INTRODUCTION, specification
from generators.source import OPERATIONS
from generators.tool import NODE_MODULES, Reference, Tool

SHELL = """<!DOCTYPE html>
<meta charset="utf-8"><title>Swagger UI</title><link rel="stylesheet" href="swagger-ui.css">
<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "openapi.json", dom_id: "#swagger-ui"})</script>
"""

TOOL = Tool(
    "swagger_ui", NODE_MODULES / "swagger-ui-dist/swagger-ui-bundle.js",
    {"site/index.html": SHELL, "site/openapi.json": specification()},
    'for file in .css -bundle.js; do cp "$NODE_MODULES/swagger-ui-dist/swagger-ui$file" site; done',
    needs_browser=True,
    reference=Reference(
        "", [INTRODUCTION, *(f"{op.method} {op.path} {op.summary}" for op in OPERATIONS)]))
