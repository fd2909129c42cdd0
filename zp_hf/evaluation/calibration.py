"""Find the least score at which each kind of insertion is worth making."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from zp_hf.document import Document
from zp_hf.evaluation.restoration import judged
from zp_hf.japanese.restoration import KINDS

PRECISION = 0.85
"""What all insertions together aim at."""
_FEWEST = 100  # insertions, without which validation says too little
_FEWEST_OF_A_KIND = 10
_LIMIT = 12.0  # of log odds


def calibrate(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, dict[str, float]]:
    """Give the thresholds of each kind, for `prose` and for `conversation`, as far as gold says enough of them."""
    verdicts = defaultdict[str, list[tuple[str, float, bool]]](list)
    for truth, guess in zip(gold, predicted, strict=True):
        if all(any(p.arguments is not None for p in own.predicates) for own in (truth, guess)):
            scored = ((own.kind, own.argument.score or 0.0, right) for own, right in judged(truth, guess, 0))
            verdicts["conversation" if truth.turns else "prose"] += scored
    return {name: thresholds_for(own) for name, own in verdicts.items() if len(own) >= _FEWEST}


def thresholds_for(verdicts: Sequence[tuple[str, float, bool]]) -> dict[str, float]:
    """A logistic curve for each kind turns a score into the chance of being right. One least chance serves all."""
    curves, chances = {}, list[float]()
    for kind in KINDS:
        own = np.array([(score, right) for name, score, right in verdicts if name == kind], float).reshape(-1, 2)
        if len(own) >= _FEWEST_OF_A_KIND:
            odds = np.log(own[:, 0].clip(1e-6) / (1 - own[:, 0]).clip(1e-6)).clip(-_LIMIT, _LIMIT)
            slope, shift = curves[kind] = _fit(odds, own[:, 1])
            chances += (slope * odds + shift).tolist()
    ranked = np.sort(chances)[::-1]
    kept = np.cumsum(_sigmoid(ranked)) >= PRECISION * np.arange(1, len(ranked) + 1)
    least = max(0.0, ranked[kept][-1]) if kept.any() else np.log(PRECISION / (1 - PRECISION))
    return {kind: round(float(_sigmoid((least - shift) / slope)), 4) for kind, (slope, shift) in curves.items()}


def _fit(odds: NDArray[np.float64], right: NDArray[np.float64]) -> tuple[float, float]:
    """Newton's method, with a weak pull towards taking a score at its word. A higher score is never worse."""
    inputs, prior = np.stack([odds, np.ones_like(odds)], axis=1), np.array([1.0, 0.0])
    weights = np.zeros(2)
    for _ in range(30):
        chance = _sigmoid(inputs @ weights)
        curvature = (inputs.T * (chance * (1 - chance))) @ inputs + np.eye(2)
        weights -= np.linalg.solve(curvature, inputs.T @ (chance - right) + weights - prior)
    return max(float(weights[0]), 0.01), float(weights[1])


def _sigmoid(odds: NDArray[np.float64] | float) -> NDArray[np.float64]:
    return (1 + np.tanh(np.asarray(odds) / 2)) / 2
