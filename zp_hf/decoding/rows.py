"""Read the row of numbers that `ZeroPronounAnalyzer.reduce` gives for one predicate.

Its columns are: the predicate's first and last position; the margin, values and probabilities of the pronoun slots; the
scores and positions of the best clause starts, and of the best ends; and, for each case, its best choice other than
none, that phrase's first position, and the probabilities of the choice, of none and of being omitted. Exported models
depend on this layout.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from zp_hf.document import Argument, Span
from zp_hf.encoding.targets import CASES, CHOICES
from zp_hf.labels import SLOT_VALUES, SLOTS, ZeroPronoun

OPTIONS = 5
"""The starts, and the ends, that are kept for each clause."""
IMPOSSIBLE = -1e3


class Reading(NamedTuple):
    """What the model says of one predicate. Offsets are the document's."""

    predicate: Span
    margin: float
    pronouns: list[ZeroPronoun]
    clauses: list[tuple[float, int, int]]
    arguments: list[Argument]


def read_row(row: Sequence[float], offsets: Sequence[int], text: str, sentence: Span) -> Reading:
    """`offsets` gives each position's offset in `text`, and `sentence` is the predicate's."""
    numbers = iter(row)
    first, last, margin = islice(numbers, 3)
    values, probabilities = (list(islice(numbers, len(SLOTS))) for _ in range(2))
    pronouns = [
        ZeroPronoun(type_, role, probability)
        for role, value, probability in zip(SLOTS, values, probabilities, strict=True)
        if (type_ := SLOT_VALUES[int(value)])
    ]
    starts, ends = _edges(numbers, offsets), _edges(numbers, offsets)
    clauses = [(start_score + end_score, start, end + 1) for start_score, start in starts for end_score, end in ends]
    arguments = []
    for case, choice, start, probability, none, omitted in zip(CASES, *[numbers] * 5, strict=False):
        if probability <= none:
            continue
        if choice < len(CHOICES):
            arguments.append(Argument(case, True, exophor=CHOICES[int(choice)], score=probability))
        else:
            start, end = offsets[int(start)], offsets[int(choice) - len(CHOICES)] + 1
            is_omitted = omitted > 0.5 or end <= sentence.start
            arguments.append(Argument(case, is_omitted, start, end, text[start:end], score=probability))
    return Reading(Span(offsets[int(first)], offsets[int(last)] + 1), margin, pronouns, clauses, arguments)


def _edges(numbers: Iterator[float], offsets: Sequence[int]) -> list[tuple[float, int]]:
    scores, positions = list(islice(numbers, OPTIONS)), list(islice(numbers, OPTIONS))
    return [(score, offsets[int(at)]) for score, at in zip(scores, positions, strict=True) if score > IMPOSSIBLE]
