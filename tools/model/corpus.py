"""A folder of labelled pages: ID.html, and ID.json with `url`, `type` and `main_content`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass
class Page:
    html: Path
    url: str | None
    kind: str
    truth: str

    @property
    def domain(self) -> str:
        """Subdomains share their templates, so they count as one site."""
        parts = (urlsplit(self.url or "").hostname or self.html.stem).split(".")
        under_country = len(parts) > 2 and len(parts[-1]) == 2 and len(parts[-2]) <= 3
        return ".".join(parts[-3 if under_country else -2:])

    def fold(self, count: int) -> int:
        return hashlib.sha256(self.domain.encode()).digest()[0] % count


def read_pages(folder: Path) -> list[Page]:
    pages = []
    for html in sorted(folder.glob("*.html")):
        facts = json.loads(html.with_suffix(".json").read_bytes())
        pages.append(Page(html, facts["url"], facts["type"], facts["main_content"] or ""))
    if not pages:
        raise SystemExit(f"no pages in {folder}")
    return pages
