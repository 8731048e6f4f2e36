"""Finds which blocks of a page make up its known main text."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict

from corpus import Snippets

SEED_WORDS = 4
# A seed that the main text repeats more often than this says nothing about position.
SEED_MAX_REPEATS = 50
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"


def words_of(text: str) -> list[str]:
    """A Chinese or Japanese character counts as a word."""
    return re.findall(rf"[{UNSPACED}]|[^\W{UNSPACED}]+", text.lower())


def as_read(text: str) -> str:
    """Without soft hyphens and the like, and with single spaces."""
    visible = re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def common_runs(page: list[str], truth: list[str]) -> list[tuple[int, int, int]]:
    """Returns (length, start in page, start in truth) of each maximal run, longest first."""
    places = defaultdict(list)
    for at in range(len(truth) - SEED_WORDS + 1):
        places[tuple(truth[at:at + SEED_WORDS])].append(at)
    runs = []
    for start in range(len(page) - SEED_WORDS + 1):
        for at in places.get(tuple(page[start:start + SEED_WORDS]), [])[:SEED_MAX_REPEATS]:
            if start and at and page[start - 1] == truth[at - 1]:
                continue
            length, most = SEED_WORDS, min(len(page) - start, len(truth) - at)
            while length < most and page[start + length] == truth[at + length]:
                length += 1
            runs.append((length, start, at))
    return sorted(runs, key=lambda run: -run[0])


def match_runs(page: list[str], truth: list[str]) -> tuple[list[bool], Counter[str]]:
    """Returns which words of the page are matched, and the words of the truth left over."""
    matched, used = [False] * len(page), [False] * len(truth)
    for length, start, at in common_runs(page, truth):
        free = [i for i in range(length) if not matched[start + i] and not used[at + i]]
        if len(free) >= SEED_WORDS:
            for i in free:
                matched[start + i] = used[at + i] = True
    return matched, Counter(word for word, taken in zip(truth, used) if not taken)


def label_blocks(blocks: list[list[str]], truth: list[str]) -> list[float]:
    """Returns the share of each block's words that is main text. A word of it serves once."""
    matched, left = match_runs([word for block in blocks for word in block], truth)
    labels, start = [], 0
    for block in blocks:
        labels.append(sum(matched[start:start + len(block)]) / max(len(block), 1))
        start += len(block)

    # Blocks too short to hold a run take the words left over, those nearest to matches first.
    anchors = [i for i, label in enumerate(labels) if label > 0.5]

    def distance(i: int) -> int:
        after = bisect_left(anchors, i)
        return min((abs(i - a) for a in anchors[max(after - 1, 0):after + 1]), default=i)

    for i in sorted((i for i, label in enumerate(labels) if not label), key=distance):
        wanted = Counter(blocks[i])
        if wanted and all(left[word] >= count for word, count in wanted.items()):
            left.subtract(wanted)
            labels[i] = 1.0
    return labels


def label_by_snippets(texts: list[str], snippets: Snippets) -> dict[int, float]:
    """Labels only the blocks that hold a snippet. A wanted one that recurs is of no use."""
    blocks = [as_read(text) for text in texts]

    def holders(snippet: str) -> list[int]:
        wanted = as_read(snippet)
        return [i for i, block in enumerate(blocks) if wanted in block]

    labels = {i: 0.0 for snippet in snippets.unwanted for i in holders(snippet)}
    return labels | {found[0]: 1.0 for found in map(holders, snippets.wanted) if len(found) == 1}
