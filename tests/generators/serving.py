"""Serves a built site on loopback, as a static host would."""

import mimetypes
from contextlib import contextmanager
from urllib.parse import unquote

from support.server import Reply, Server


@contextmanager
def serving(folder):
    def answer(request):
        path = folder / unquote(request.path).lstrip("/")
        path = path / "index.html" if path.is_dir() else path
        if not path.is_file():
            return Reply("no such page", status=404)
        return Reply(path.read_bytes(), type=mimetypes.guess_type(path)[0])

    server = Server()
    server.otherwise = answer
    try:
        yield server
    finally:
        server.stop()
