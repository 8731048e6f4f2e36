"""How many labelled pages with main text are taken for shells or refusals. PAGES names them."""

import json
import os
from collections import Counter
from pathlib import Path

from measure import stage


def main():
    if "PAGES" not in os.environ:
        print("skipped: set PAGES to a folder of ID.html and ID.json")
        return
    folder = Path(os.environ["PAGES"]).resolve()
    names = [labels.stem for labels in sorted(folder.glob("*.json"))
             if (json.loads(labels.read_bytes())["main_content"] or "").strip()]
    with stage(folder) as (ketch, nginx):
        urls = "\n".join(f"{nginx.http}/{name}.html" for name in names)
        pages = ketch.json("scrape", "--no-cache", "--max-chars", 1, stdin=urls)["results"]
    verdicts = [page.get("source") or page.get("diagnosis", {}).get("kind") or page["error"]
                for page in pages]
    for verdict, count in Counter(verdicts).most_common():
        which = [name for name, given in zip(names, verdicts) if given == verdict]
        print(f"{verdict:22} {count:5} {count / len(names):7.2%}",
              *(which if verdict != "http" else []))
