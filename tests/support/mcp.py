"""A bare MCP client, for what the official ones would not send."""

import itertools
import json
import re
import subprocess

FENCED = re.compile(r"[^\n]*data[^\n]*\n<<<BEGIN UNTRUSTED-DATA ([0-9a-f]{16})>>>\n(.*)\n"
                    r"<<<END UNTRUSTED-DATA \1>>>\n?", re.S)


def unfenced(text):
    return FENCED.fullmatch(text)[2]


class Session:
    def __init__(self, ketch, **options):
        self.ketch = ketch
        self.process = ketch.start("mcp", "serve", stdin=subprocess.PIPE, **options)
        self.ids = itertools.count(1)
        self.notifications = []

    def write(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, method, **params):
        number = next(self.ids)
        self.write({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return number

    def read(self):
        """The next response."""
        while "method" in (message := json.loads(self.process.stdout.readline())):
            self.notifications.append(message)
        return message

    def ask(self, method, **params):
        number, response = self.send(method, **params), self.read()
        assert response["id"] == number
        return response

    def call(self, name, /, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)["result"]
        item, = result["content"]
        assert not result.get("isError"), item["text"]
        assert json.loads(item["text"]) == result["structuredContent"]
        return result["structuredContent"]

    def refusal(self, name, /, **arguments):
        result = self.ask("tools/call", name=name, arguments=arguments)["result"]
        assert result["isError"]
        return result["content"][0]["text"]

    def tools(self):
        return {tool["name"]: tool for tool in self.ask("tools/list")["result"]["tools"]}

    def close(self, code=0):
        return self.ketch.finish(self.process, code)
