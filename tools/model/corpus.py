"""Folders of labelled pages, in either of two layouts.

As in WCXB: ID.html, and ID.json with `url`, `type` and `main_content`.
As in trafilatura: tests/eval/, and tests/evaldata.json with strings to keep and to drop.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass
class Snippets:
    wanted: list[str]
    unwanted: list[str]


@dataclass
class Page:
    html: Path
    url: str | None
    kind: str
    truth: str | Snippets

    @property
    def domain(self) -> str:
        """Subdomains share their templates, so they count as one site."""
        parts = (urlsplit(self.url or "").hostname or self.html.stem).split(".")
        under_country = len(parts) > 2 and len(parts[-1]) == 2 and len(parts[-2]) <= 3
        return ".".join(parts[-3 if under_country else -2:])

    def fold(self, count: int) -> int:
        return hashlib.sha256(self.domain.encode()).digest()[0] % count


def read_pages(folder: Path) -> list[Page]:
    if (index := folder / "tests/evaldata.json").exists():
        return [Page(folder / "tests/eval" / facts["file"], url, "article",
                     Snippets(facts["with"], facts["without"]))
                for url, facts in json.loads(index.read_bytes()).items()]
    pages = []
    for html in sorted(folder.glob("*.html")):
        facts = json.loads(html.with_suffix(".json").read_bytes())
        pages.append(Page(html, facts["url"], facts["type"], facts["main_content"] or ""))
    if not pages:
        raise SystemExit(f"no pages in {folder}")
    return pages
