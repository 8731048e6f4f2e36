"""Compares ketch's HTML trees with html5lib's, on every fifth page of the folder PAGES."""

import os
from pathlib import Path

from support.trees import first_difference


def main():
    if "PAGES" not in os.environ:
        print("skipped: set PAGES to a folder of HTML files")
        return
    pages = sorted(Path(os.environ["PAGES"]).glob("*.html"))[::5]
    differing = 0
    for page in pages:
        if difference := first_difference(page.read_text(errors="replace")):
            differing += 1
            print(page.name, *(f"\n  {str(side)[:300]}" for side in difference))
    print(f"{len(pages) - differing} of {len(pages)} trees agree with html5lib's")
