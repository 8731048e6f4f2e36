"""Turns labelled pages into what the trees learn from: a weighted label for each block."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from corpus import Page, Snippets
from labels import label_blocks, label_by_snippets, words_of

Array = Any

# An article weighs about 1. Other pages are fewer and differ more.
OTHER_KINDS_WEIGHT = 1.6
SHORTENED_WEIGHT = 0.25
SNIPPET_WEIGHT = 0.02

PARAGRAPH_WORDS = 30
LONG_TEXT_WORDS = 1500
ABRIDGED_SHARE = 0.3
SHORTENED_MAX_PARAGRAPHS = 3


@dataclass
class Blocks:
    """What describe.c says of a page."""

    numbers: list[int]
    features: Array
    texts: list[str]


@dataclass
class Examples:
    page: Page
    features: Array
    labels: Array
    weights: Array


def describe(program: str, requests: list[tuple[Page, range]]) -> Iterator[Blocks]:
    """Each page is described without the blocks in its range."""
    source = "".join(f"{cut.start} {cut.stop} {page.html}\n" for page, cut in requests)
    lines = iter(subprocess.check_output([program], input=source.encode()).decode().split("\n"))
    for _ in requests:
        rows = [line.split(" ", 2) for line in iter(lines.__next__, "")]
        features = [np.frombuffer(bytes.fromhex(row[1]), np.int8) for row in rows]
        yield Blocks([int(row[0]) for row in rows], np.array(features), [row[2] for row in rows])


def is_abridged(sizes: Array, labels: Array) -> bool:
    """Long texts are often labelled only in part, which would teach the model to cut them short."""
    content = sizes @ labels
    left_out = sizes[(sizes >= PARAGRAPH_WORDS) & (labels < 0.5)].sum()
    return bool(content >= LONG_TEXT_WORDS and left_out > content * ABRIDGED_SHARE)


def by_text(page: Page, blocks: Blocks, main_text: str, weight: float) -> Examples | None:
    """Returns None for a page that does not show its main text, or shows far more."""
    words, truth = [words_of(text) for text in blocks.texts], words_of(main_text)
    labels = np.array(label_blocks(words, truth))
    sizes = np.array([len(block) for block in words])
    if sizes @ labels <= len(truth) / 2 or is_abridged(sizes, labels):
        return None
    # Pages count about equally, as they do in the score.
    weights = weight * sizes / ((sizes @ labels) ** 0.7 * sizes.sum() ** 0.3 + 50)
    return Examples(page, blocks.features, labels, weights)


def examples_of(page: Page, blocks: Blocks) -> Examples | None:
    if isinstance(page.truth, Snippets):
        labels = label_by_snippets(blocks.texts, page.truth)
        return Examples(page, blocks.features[list(labels)], np.array(list(labels.values())),
                        np.full(len(labels), SNIPPET_WEIGHT)) if labels else None
    return by_text(page, blocks, page.truth, 1 if page.kind == "article" else OTHER_KINDS_WEIGHT)


def shorten(blocks: Blocks, labels: Array, paragraphs: int) -> tuple[range, str] | None:
    """Returns the blocks to take out of an article so that it ends early, and what it then says."""
    content = [i for i, label in enumerate(labels) if label > 0.5]
    long = [i for i in content if len(words_of(blocks.texts[i])) >= PARAGRAPH_WORDS / 2]
    if len(long) <= paragraphs:
        return None
    last_kept, last_cut = long[paragraphs - 1], min(content[-1], long[-1] + 3)
    return (range(blocks.numbers[last_kept] + 1, blocks.numbers[last_cut] + 1),
            " ".join(blocks.texts[i] for i in content if not last_kept < i <= last_cut))


def read_examples(program: str, pages: list[Page]) -> Iterator[Examples]:
    """Short articles are the hardest and the data has few, so every other one is also cut short."""
    requests, texts = [], []
    described = describe(program, [(page, range(0)) for page in pages])
    for i, (page, blocks) in enumerate(zip(pages, described)):
        if not (examples := examples_of(page, blocks)):
            continue
        yield examples
        if page.kind == "article" and isinstance(page.truth, str) and i % 2 == 0:
            if short := shorten(blocks, examples.labels, 1 + i % SHORTENED_MAX_PARAGRAPHS):
                requests.append((page, short[0]))
                texts.append(short[1])
    for (page, _), blocks, text in zip(requests, describe(program, requests), texts):
        if examples := by_text(page, blocks, text, SHORTENED_WEIGHT):
            yield examples
