import json
import subprocess

import pytest

from e2e.conftest import ketch, no_local_searxng, providers, serve, site  # noqa: F401
from support.program import BUILD, ROOT
from support.server import Reply

NODE = ROOT / "build/conda/bin"
PI = ROOT / "build/npm/node_modules/.bin/pi"


class Pi:
    """pi with ketch's package, and a model that makes whatever calls `script` returns."""

    def __init__(self, program, model, package):
        self.ketch, self.model, self.package = program, model, package
        self.folder = program.home / ".pi/agent"
        self.folder.mkdir(parents=True)
        self.script = lambda results: []
        model.route("/v1/chat/completions", self.answer)
        (self.folder / "models.json").write_text(json.dumps({"providers": {"scripted": {
            "baseUrl": model.url + "/v1", "api": "openai-completions", "apiKey": "none",
            "models": [{"id": "model", "contextWindow": 100_000_000}]}}}))
        self.run("install", package)

    def answer(self, request):
        results = [m["content"] for m in request.json["messages"] if m["role"] == "tool"]
        calls = [{"index": n, "id": f"call{len(results) + n}", "type": "function",
                  "function": {"name": name, "arguments": json.dumps(arguments)}}
                 for n, (name, arguments) in enumerate(self.script(results))]
        choice = {"index": 0, "delta": {"tool_calls": calls} if calls else {"content": "Done"},
                  "finish_reason": "tool_calls" if calls else "stop"}
        return Reply(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n",
                     type="text/event-stream")

    def configure(self, **settings):
        (self.folder / "ketch.json").write_text(json.dumps(settings))

    def start(self, *args):
        env = self.ketch.env | {"PATH": f"{NODE}:{BUILD / 'bin'}:/usr/bin:/bin", "PI_OFFLINE": "1"}
        return subprocess.Popen([PI, *args], env=env, cwd=self.ketch.home, text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)

    def run(self, *args):
        with self.start(*args) as process:
            try:
                return process.communicate("", timeout=180)[0]
            finally:
                process.kill()

    def prompt(self):
        """Returns the last request, which is all that a model would have been shown."""
        output = self.run("-p", "--model", "scripted/model", "Go")
        assert output.strip() == "Done"
        return self.model.requests[-1].json

    def call(self, *calls):
        self.script = lambda results: [] if results else calls
        return [m["content"] for m in self.prompt()["messages"] if m["role"] == "tool"]

    def tools(self):
        return {tool["function"]["name"]: tool["function"] for tool in self.prompt()["tools"]}


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["make", "-s", "-o", "all", "install", f"BUILD={BUILD}", f"PREFIX={prefix}"],
                   cwd=ROOT, check=True, env={"PATH": "/usr/bin:/bin"})
    return prefix / "share/ketch/pi"


@pytest.fixture
def pi(ketch, serve, providers, package):  # noqa: F811
    ketch.configure(private_allow=["127.0.0.1"])
    return Pi(ketch, serve(), package)
