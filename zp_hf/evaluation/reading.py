"""Score answers in words. SQuAD's own normalisation and word F1 are made for English."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

import numpy as np

from zp_hf.document import Document
from zp_hf.evaluation.counting import measures
from zp_hf.evaluation.significance import Counts
from zp_hf.japanese.questions import EXOPHOR_WORDS
from zp_hf.schema import Case, Exophor

Asked = tuple[str, Sequence[str], str | None]
"""A question's answer, its right answers and its case."""

_Z = 1.96
_PREFIXES = {"": None, **{f"{case.name.lower()}_": case for case in Case}}


def normalize(answer: str) -> str:
    """Drop width, case and spaces."""
    return "".join(unicodedata.normalize("NFKC", answer).casefold().split())


def exact_match(answer: str, right: Sequence[str]) -> bool:
    """Whether the answer is one of the right ones. The empty answer is right where there are none."""
    return normalize(answer) in map(normalize, right or [""])


def character_f1(answer: str, right: Sequence[str]) -> float:
    """Give the best overlap of the answer's characters with a right answer's."""
    own = Counter(normalize(answer))
    others = (Counter(normalize(text)) for text in right or [""])
    return max(2 * (own & other).total() / (own + other).total() if own or other else 1.0 for other in others)


def asked(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Asked]:
    """Pair the answers of each question that both sides have answered."""
    return [
        (guess.answers[0].text if guess.answers else "", [answer.text for answer in truth.answers], truth.case)
        for one, other in zip(gold, predicted, strict=True)
        for truth, guess in zip(one.questions or (), other.questions or (), strict=False)
        if truth.answers is not None and guess.answers is not None
    ]


def score_reading(questions: Sequence[Asked]) -> dict[str, float]:
    """Score all questions, and those of each case with a prefix such as `nominative_`.

    `author_baseline` is the exact match of always answering 著者. `answered_f1` weighs answers against abstaining.
    """
    scores: dict[str, float] = {}
    for prefix, case in _PREFIXES.items():
        if pairs := _of_case(questions, case):
            own = {
                "questions": len(pairs),
                "exact_match": fmean(exact_match(*pair) for pair in pairs),
                "character_f1": fmean(character_f1(*pair) for pair in pairs),
                "author_baseline": fmean(exact_match(EXOPHOR_WORDS[Exophor.AUTHOR], texts) for _, texts in pairs),
            } | measures("answered", *_counted(pairs))
            scores |= {prefix + name: value for name, value in own.items()}
    return scores


def answer_counts(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Counts]:
    """Count the answers to each passage's questions, and to those of each case, for `compare`."""
    passages = defaultdict[str, list[Asked]](list)
    for one, other in zip(gold, predicted, strict=True):
        passages[one.text] += asked([one], [other])
    counts = {
        prefix: [_counted(_of_case(own, case)) for own in passages.values()] for prefix, case in _PREFIXES.items()
    }
    return {f"{prefix}answered": np.array(own) for prefix, own in counts.items() if any(map(any, own))}


def _of_case(questions: Sequence[Asked], case: str | None) -> list[tuple[str, Sequence[str]]]:
    return [(answer, right) for answer, right, own in questions if case in (None, own)]


def _counted(pairs: Sequence[tuple[str, Sequence[str]]]) -> tuple[int, int, int]:
    hits = sum(exact_match(answer, texts) for answer, texts in pairs if texts)
    return hits, sum(bool(answer) for answer, _ in pairs), sum(bool(texts) for _, texts in pairs)


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Give the 95% confidence interval of a share of `count` independent questions."""
    centre, spread = share + _Z**2 / (2 * count), _Z * sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    return (centre - spread) / (1 + _Z**2 / count), (centre + spread) / (1 + _Z**2 / count)
