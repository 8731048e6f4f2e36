"""The source's service in OpenAPI, which two tools read."""

import json

from generators.source import OPERATIONS

INTRODUCTION = "The service behind the client, which any program may call."
PARAMETER = {"name": "number", "in": "path", "required": True, "schema": {"type": "integer"},
             "description": "As printed on the ticket"}
SUCCESS = "All went well"
FIELDS = {"seat": {"type": "integer", "description": "Counted from the bow", "example": 14},
          "name": {"type": "string", "description": "As in the passport", "example": "Ann"}}
BODY = {"content": {"application/json": {"schema": {"type": "object", "properties": FIELDS}}}}


def specification():
    paths = {}
    for method, path, summary, description in OPERATIONS:
        paths.setdefault(path, {})[method.lower()] = {
            "tags": ["Harbour"], "summary": summary, "description": description,
            "parameters": [PARAMETER] * ("{" in path),
            "responses": {"200": {"description": SUCCESS}},
            **({"requestBody": BODY} if method == "POST" else {})}
    return json.dumps({
        "openapi": "3.0.3", "paths": paths, "servers": [{"url": "https://example.com/api"}],
        "info": {"title": "Tides service", "version": "2.1.0", "description": INTRODUCTION}})
