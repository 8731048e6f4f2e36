"""The agent skill, whose every command must work."""

import re
import shlex

import yaml

from support.contracts import serve_every_kind
from support.program import ROOT

SKILL = (ROOT / "packaging/skill/SKILL.md").read_text()
GUIDE = """<title>Guide</title><main><h2>Install</h2><p>Run the installer, and follow it.</p>
<h2>Timeouts</h2><p>It will retry after 30 seconds, and then give up.</p></main>"""


def test_it_is_printed_in_the_agent_skills_format(ketch):
    assert ketch("skill").out == SKILL
    head = yaml.safe_load(SKILL.split("---\n")[1])
    assert head["name"] == "ketch" and 0 < len(head["description"]) <= 1024


def test_its_commands_run(ketch, providers, site):
    serve_every_kind(providers, "https://example.com/guide")
    site.route("/guide", GUIDE)
    ketch.configure(url_rewrites=[{"match": "^https://example.com", "replace": site.url}])
    commands = re.findall(r"(?:^|`)(ketch [^`\n]+)", SKILL, re.M)
    assert len(commands) > 20
    for command in commands:
        if command != "ketch config set":
            ketch(*shlex.split(command.replace("library example.com", "library 127.0.0.1"))[1:])
