"""Trains the block classifier and writes it as C. docs/content-selection.md has the method."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost

from corpus import Page, read_pages
from labels import label_blocks, words_of
from table import FEATURE_MAX, LEAVES, TREES, format_table

Array = Any

BOOSTING = {
    "objective": "binary:logistic", "tree_method": "hist", "max_bin": 128, "nthread": 1, "seed": 0,
    "grow_policy": "lossguide", "max_leaves": LEAVES, "max_depth": 0, "eta": 0.08,
    "colsample_bytree": 0.3, "colsample_bynode": 0.3, "min_child_weight": 5, "lambda": 10,
}
# Blocks lighter than this are sampled, and then weigh this much. A page weighs about 2.
UNIT_WEIGHT = 1 / 200
# In standard deviations. Without it, trees learn to know a page by its exact figures.
NOISE = 0.15
PARAGRAPH_WORDS = 30
LONG_TEXT_WORDS = 1500
ABRIDGED_SHARE = 0.3


@dataclass
class Examples:
    """A row for each block of one page."""

    features: Array
    labels: Array
    weights: Array


def is_abridged(sizes: Array, labels: Array) -> bool:
    """Long texts are often labelled only in part, which would teach the model to cut them short."""
    content = sizes @ labels
    left_out = sizes[(sizes >= PARAGRAPH_WORDS) & (labels < 0.5)].sum()
    return bool(content >= LONG_TEXT_WORDS and left_out > content * ABRIDGED_SHARE)


def examples_of(page: Page, lines: list[str]) -> Examples | None:
    """Returns None for a page that does not show its main text, or shows far more."""
    features, texts = zip(*(line.split(" ", 1) for line in lines)) if lines else ((), ())
    blocks, truth = [words_of(text) for text in texts], words_of(page.truth)
    labels = np.array(label_blocks(blocks, truth))
    sizes = np.array([len(block) for block in blocks])
    if sizes @ labels <= len(truth) / 2:
        return None
    if is_abridged(sizes, labels):
        return None
    # Pages count about equally, as they do in the score.
    weights = sizes / ((sizes @ labels) ** 0.4 * sizes.sum() ** 0.6 + 50)
    values = np.frombuffer(bytes.fromhex("".join(features)), np.int8).reshape(len(lines), -1)
    return Examples(values, labels, weights / UNIT_WEIGHT)


def read_examples(describe: str, pages: list[Page]) -> list[tuple[Page, Examples]]:
    command = [describe, *(str(page.html) for page in pages)]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()
    lines = iter(output.split("\n"))
    found = [(page, examples_of(page, list(iter(lines.__next__, "")))) for page in pages]
    return [(page, examples) for page, examples in found if examples]


def train(pages: list[Examples]) -> str:
    features = np.concatenate([page.features for page in pages])
    labels = np.concatenate([page.labels for page in pages])
    weights = np.concatenate([page.weights for page in pages])
    random = np.random.default_rng(0)
    used = random.random(len(weights)) < weights
    noise = random.standard_normal(features[used].shape) * features[used].std(axis=0) * NOISE
    blurred = (features[used] + noise).round().clip(0, FEATURE_MAX)
    matrix = xgboost.DMatrix(blurred, labels[used], weight=weights[used].clip(1), nthread=1)
    trees = xgboost.train(BOOSTING, matrix, TREES).get_dump(dump_format="json")
    return format_table([json.loads(tree) for tree in trees], features.shape[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("describe", help="the program built from describe.c")
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", type=Path, nargs="+",
                        help="with several, each is trained without one fold of the domains")
    args = parser.parse_args()
    pages = read_examples(args.describe, read_pages(args.data))
    folds = len(args.tables)
    for fold, table in enumerate(args.tables):
        table.write_text(train([examples for page, examples in pages
                                if folds == 1 or page.fold(folds) != fold]))


if __name__ == "__main__":
    main()
