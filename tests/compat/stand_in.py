"""The site and the providers behind every recording. Add to them, and change nothing.

The site is reached through a proxy, so that no stored URL holds a port.
"""

from support.contracts import serve_every_kind
from support.crawling import linking, text
from support.providers import Providers
from support.server import FILLER, Reply, redirect

SITE = "http://site.test"
GUIDE = f"""<!DOCTYPE html><html lang="en"><head><title>Guide</title>
<meta name="description" content="How to use the ring."><meta name="author" content="Ann Lee">
<meta property="article:published_time" content="2026-01-02T03:04:05Z">
<link rel="canonical" href="{SITE}/guide"></head><body><main><h1>Guide</h1><p>{FILLER}</p>
<h2>Install</h2><p>Run the <a href="/installer">installer</a>, für 日本語.</p>
<pre><code>make install</code></pre><h2>Queues</h2><p>Push <b>items</b> at the tail.</p>
<table><tr><th>Size</th><th>Price</th></tr><tr><td>8</td><td>1.50</td></tr></table>
</main></body></html>"""

# One at a time, a crawl meets these in order, and is stopped while it waits for /held.
FINISHED = ["/", "/first", "/moved", "/target", "/done?page=1"]
FAILED, FORBIDDEN = "/gone", "/private"
QUEUED = ["/held", "/list?a=1&b=2", "/list?q=caf%C3%A9+au%20lait", "/last"]
UNSEEN = "/behind"

SYNC = ["crawl", "--out=.mirror", "--sync", "--no-cache", "--depth=0", "--quiet",
        f"{SITE}/guide", f"{SITE}/notes.txt"]


def serve(ketch, site, services):
    """Points ketch at two servers by its variables, which leaves its config file alone."""
    for path in ("/first", "/target", "/done", "/list", "/last", FORBIDDEN, UNSEEN):
        site.route(path, lambda request: linking(f"Page {request.target.removeprefix(SITE)}"))
    site.route("/", linking("Home", "/first", FAILED, FORBIDDEN, "/moved", "/done?page=1", *QUEUED))
    site.route("/moved", redirect("/target", 301))
    site.route("/held", site.held(linking("Held", UNSEEN, "/first")))
    site.route("/robots.txt", text(f"User-agent: *\nDisallow: {FORBIDDEN}\n"))
    site.route("/guide", Reply(GUIDE, headers={"ETag": '"one"'}))
    site.route("/old-guide", redirect("/guide"))
    site.route("/notes.txt", text("Plain notes on zebras,\n\tkept as they are.\n"))
    site.route("/members", Reply("Sign in", 401))
    ketch.env["KETCH_PROXY"] = site.url
    serve_every_kind(Providers(AsVariables(ketch), services), f"{SITE}/guide")


class AsVariables:
    def __init__(self, ketch):
        self.ketch = ketch

    def configure(self, **settings):
        self.ketch.env |= {f"KETCH_{key.upper()}": value for key, value in settings.items()}
