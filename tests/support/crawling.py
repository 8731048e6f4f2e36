"""Small sites to crawl, and readers of a crawl's output."""

import json
from urllib.parse import urlsplit

import yaml

from support.server import FILLER, Reply


def linking(name, *links, head=""):
    anchors = "".join(f'<a href="{link}">link</a> ' for link in links)
    return (f"<!DOCTYPE html><html><head><title>{name}</title>{head}</head><body><nav>{anchors}"
            f"</nav><main><h1>{name}</h1><p>This is {name}. {FILLER}</p></main></body></html>")


def build(site, graph):
    """Serves a page for each path, with links to the paths given for it."""
    for path, links in graph.items():
        site.route(path, linking(f"Page {path}", *links))
    return site.url + next(iter(graph))


def text(body, status=200):
    return Reply(body, status, "text/plain")


def sitemap(*urls, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{inner}><loc>\n {url} </loc></{inner}>" for url in urls)
    return Reply(f'<?xml version="1.0"?><{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/'
                 f'0.9">{entries}</{outer}>', type="application/xml")


def local(url):
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


def page_requests(site):
    return sorted(r.target for r in site.requests if r.path != "/robots.txt")


class Crawled:
    """What `ketch crawl --json` printed."""

    def __init__(self, result):
        self.err = result.err
        self.pages = [page for page in map(json.loads, result.out.splitlines())
                      if "error" not in page]
        self.paths = sorted(local(page["url"]) for page in self.pages)
        self.warnings = [line for line in result.err.splitlines() if line.startswith("warn: ")]

    def each(self, key):
        return {local(page["url"]): page[key] for page in self.pages}

    @property
    def summary(self):
        return yaml.safe_load(self.err.split("---\n")[1])


def crawl(ketch, *args, **options):
    return Crawled(ketch("crawl", "--json", *args, **options))
