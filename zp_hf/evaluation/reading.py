"""Score answers in words. SQuAD's own normalisation and word F1 are made for English."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from zp_hf.document import Exophor
from zp_hf.evaluation.metrics import measures
from zp_hf.pas_questions import EXOPHOR_WORDS, TEMPLATES

_Z = 1.96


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


def score_reading(
    answers: Sequence[str], right: Sequence[Sequence[str]], cases: Sequence[str | None]
) -> dict[str, float]:
    """Score all questions, and those of each case with a prefix such as `nominative_`.

    `author_baseline` is the exact match of always answering 著者. `answered_f1` weighs answers against abstaining.
    """
    groups = {"": range(len(answers))} | {
        f"{case.name.lower()}_": [index for index, asked in enumerate(cases) if asked == case] for case in TEMPLATES
    }
    scores: dict[str, float] = {}
    for prefix, indices in groups.items():
        if pairs := [(answers[index], right[index]) for index in indices]:
            hits = sum(exact_match(answer, texts) for answer, texts in pairs if texts)
            own = {
                "questions": len(pairs),
                "exact_match": fmean(exact_match(*pair) for pair in pairs),
                "character_f1": fmean(character_f1(*pair) for pair in pairs),
                "author_baseline": fmean(exact_match(EXOPHOR_WORDS[Exophor.AUTHOR], texts) for _, texts in pairs),
            } | measures("answered", hits, sum(bool(a) for a, _ in pairs), sum(bool(texts) for _, texts in pairs))
            scores |= {prefix + name: value for name, value in own.items()}
    return scores


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """Give the 95% confidence interval of a share of `count` independent questions."""
    centre, spread = share + _Z**2 / (2 * count), _Z * sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    return (centre - spread) / (1 + _Z**2 / count), (centre + spread) / (1 + _Z**2 / count)
