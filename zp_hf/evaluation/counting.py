"""What every score is made of: predicates paired with gold's, and precision, recall and F1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.annotation import index_at, span_at
from zp_hf.document import Document
from zp_hf.spans import Predicate

MEASURES = ("precision", "recall", "f1")


def f1(counts: ArrayLike) -> Any:
    """The last axis has the right answers, all answers and the gold ones."""
    right, answered, total = np.moveaxis(np.asarray(counts), -1, 0)
    return 2 * right / np.maximum(1, answered + total)


def measures(task: str, right: int, answered: int, total: int) -> dict[str, float]:
    """Give a task's precision, recall and F1."""
    values = (right / max(1, answered), right / max(1, total), float(f1([right, answered, total])))
    return {f"{task}_{measure}": value for measure, value in zip(MEASURES, values, strict=True)}


def pair_predicates(gold: Document, predicted: Document) -> list[tuple[Predicate, Predicate | None]]:
    """Pair each gold predicate with the first predicted one that overlaps it, or else starts in its base phrase."""
    if [p.shift(0) for p in gold.predicates] == [p.shift(0) for p in predicted.predicates]:
        return list(zip(gold.predicates, predicted.predicates, strict=True))
    owner = {offset: p for p in reversed(predicted.predicates) for offset in range(p.start, p.end)}
    near = {span_at(gold.phrases or (), p.start): p for p in reversed(predicted.predicates)} | {None: None}
    overlapping = (next(filter(None, map(owner.get, range(p.start, p.end))), None) for p in gold.predicates)
    pairs = zip(gold.predicates, overlapping, strict=True)
    return [(p, found or near.get(span_at(gold.phrases or (), p.start))) for p, found in pairs]


def referent_of(gold: Document, end: int) -> int:
    """A span stands for the base phrase of its last character, or for that character if gold has no base phrases."""
    return index_at(gold.phrases, end - 1) if gold.phrases else end


def has_layer(documents: Sequence[Document], *names: str) -> bool:
    """Whether any predicate has one of these layers. Where none was found at all, that is a miss of every layer."""
    predicates = [predicate for document in documents for predicate in document.predicates]
    return not predicates or any(getattr(predicate, name) is not None for predicate in predicates for name in names)
