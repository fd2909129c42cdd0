"""How sure an F1 score is. Passages are resampled whole, because the predicates of one are not independent."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zp_hf.evaluation.counting import f1

Counts = NDArray[np.int64]
"""A row for each passage: the right answers, all answers, and the gold ones."""

_ROUNDS = 2000


def compare(first: Mapping[str, Counts], second: Mapping[str, Counts]) -> dict[str, dict[str, Any]]:
    """For each task that both systems do, give their F1, the interval of the first's lead, and a paired test."""
    return {
        task: {
            "f1": [float(f1(counts.sum(axis=0))) for counts in (one, other)],
            "interval": bootstrap_interval(one, other),
            "p": paired_p_value(one, other),
        }
        for task, one in first.items()
        if (other := second.get(task)) is not None
    }


def bootstrap_interval(counts: Counts, other: Counts | None = None) -> tuple[float, float]:
    """Give the 95% interval of F1, or of its lead over `other`, another system's counts for the same passages."""
    weights = np.random.default_rng(0).multinomial(len(counts), np.full(len(counts), 1 / len(counts)), _ROUNDS)
    low, high = np.quantile(f1(weights @ counts) - (0 if other is None else f1(weights @ other)), [0.025, 0.975])
    return float(low), float(high)


def paired_p_value(counts: Counts, other: Counts) -> float:
    """Give the two-sided chance of so wide a gap in F1, if each passage's two results were swapped at random."""
    moved = np.random.default_rng(0).integers(2, size=(_ROUNDS, len(counts))) @ (other - counts)
    gaps = np.abs(f1(counts.sum(axis=0) + moved) - f1(other.sum(axis=0) - moved))
    observed = np.abs(f1(counts.sum(axis=0)) - f1(other.sum(axis=0)))
    return float((1 + (gaps >= observed - 1e-12).sum()) / (1 + _ROUNDS))
