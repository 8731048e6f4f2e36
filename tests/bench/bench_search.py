"""What a search adds to curl's time for the same reply, and how long --multi takes."""

import json
import time

from measure import compare, report, stage
from support.providers import Providers, hits
from support.server import Server

ROUNDS = 200
DELAYS_S = {"searxng": 0.1, "tavily": 0.2, "keenable": 0.3}
REPLY = hits(*(f"https://site.test/{i}" for i in range(20)))


def main():
    with stage() as (ketch, nginx):
        providers = Providers(ketch, Server())
        (nginx.root / "search").write_text(json.dumps(REPLY))
        ketch.configure(searxng_url=nginx.http, search_cache_ttl="0")
        search = [*ketch.command, "search", "words"]
        report(compare({"curl -s": ["curl", "-s", "--fail", nginx.http + "/search?q=words"],
                        "ketch search --no-cache": [*search, "--no-cache"],
                        "ketch search, stored": search}, ketch.env, ROUNDS), "curl -s")

        for name, delay_s in DELAYS_S.items():
            providers.route(name, "/v1/search/public" if name == "keenable" else "/search",
                            lambda request, delay_s=delay_s: time.sleep(delay_s) or REPLY)
        report(compare({"the slowest alone": [*search, "--backend=keenable"],
                        "--multi, 100+200+300 ms": [*search, "--multi=" + ",".join(DELAYS_S)]},
                       ketch.env, 10), "the slowest alone")
