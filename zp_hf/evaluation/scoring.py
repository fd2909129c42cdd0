"""The one route to a score: gold Documents against predicted ones, in training, in `evaluate` and from files alike."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

import numpy as np

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.arguments import score_arguments
from zp_hf.evaluation.counting import f1
from zp_hf.evaluation.pronouns import Verdict, has_pronouns, score_pronouns
from zp_hf.evaluation.reading import asked, exact_match, score_reading
from zp_hf.evaluation.restoration import score_restoration
from zp_hf.schema import BASIC, NONE


def score(gold: Sequence[Document], predicted: Sequence[Document], from_text: bool = False) -> dict[str, float]:
    """Score analyses of the same texts, as fractions, on each layer that both sides have.

    Args:
        gold: The right answers.
        predicted: A Document for each of gold's, in the same order.
        from_text: The predicates were found, not given. Finding them is then scored too, and so is restoration.
    """
    if [document.text for document in gold] != [document.text for document in predicted]:
        raise ZpError("the predictions are for other texts than gold's. Give one Document for each, in order.")
    scores = score_reading(asked(gold, predicted))
    if has_pronouns(gold, predicted):
        scores |= score_pronouns(gold, predicted, from_text)
    scores |= score_arguments(gold, predicted)
    is_whole = all(set(BASIC.cases) <= set(p.by_case()) for document in gold for p in document.predicates)
    if from_text and is_whole and "all_arguments_f1" in scores:
        scores |= score_restoration(gold, predicted)
    return scores


def headline(scores: dict[str, float]) -> float:
    """Give the one figure to choose models by."""
    parts = [scores.get("identification_f1", scores.get("strict_detection_f1")), scores.get("omitted_f1")]
    return fmean(
        [value for value in parts if value is not None] or [scores.get("answered_f1", scores.get("direct_f1", 0))]
    )


def tuned_threshold(gold: Sequence[Document], guesses: Sequence[Document], margins: Sequence[float]) -> float | None:
    """Find the null threshold that suits gold best, or give None if it says nothing of that.

    `guesses` have an answer to every question, or else for every predicate, and `margins` has the margin of each.
    """
    outcomes: list[tuple[bool, bool] | None] = [
        (bool(right) and exact_match(answer, right), bool(right)) for answer, right, _ in asked(gold, guesses)
    ]
    for truth, guess in (
        pair for g, p in zip(gold, guesses, strict=True) for pair in zip(g.predicates, p.predicates, strict=True)
    ):
        want, got = Verdict.of(truth), Verdict.of(guess)
        is_right = got.clause == want.clause if got.label is None else got.label == want.label != NONE
        outcomes.append((is_right, want.label != NONE) if truth.is_labelled else None)
    known = (
        [(margin, *outcome) for margin, outcome in zip(margins, outcomes, strict=True) if outcome] if margins else []
    )
    return best_threshold([(m, right) for m, right, _ in known], sum(own[2] for own in known)) if known else None


def best_threshold(guesses: Sequence[tuple[float, bool]], total: int) -> float:
    """Find the threshold with the best F1, from each guess's margin and whether it is right, and gold's count.

    It lies midway between two margins. If no threshold gets anything right, the paper's 0 is kept.
    """
    ties = [(m, [right for _, right in own]) for m, own in groupby(sorted(guesses, reverse=True), key=lambda g: g[0])]
    scores = f1(np.cumsum([[sum(own), len(own), 0] for _, own in ties], axis=0) + np.array([0, 0, total]))
    margins, best = [*(margin for margin, _ in ties), ties[-1][0] - 1], int(scores.argmax())
    return (margins[best] + margins[best + 1]) / 2 if scores[best] else 0.0
