"""The targets and the answers of the head that names zero pronouns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.lessons import SETTLED, Answer, Beliefs, Lesson, beliefs_of
from zp_hf.models.processing import Threshold
from zp_hf.schema import PronounType, Role, ZeroPronoun

SLOTS = (Role.SUBJECT, Role.OBJECT, Role.OBJECT, Role.OTHER)
"""The head says for each of these which type of zero pronoun fills it, if any. Saved models depend on the order."""
SLOT_VALUES = (None, *PronounType)

_SLOT_NAMES = [f"{role} {number}" for number, role in enumerate(SLOTS)]
_VALUE_NUMBERS: dict[Answer, int] = {value: number for number, value in enumerate(SLOT_VALUES)}


class _Guess(NamedTuple):
    """The best zero pronouns and their margin over having none; for a Lesson, each slot's probabilities too."""

    margin: float
    pronouns: list[ZeroPronoun]
    chances: list[list[float]] | None


class PronounProcessor(HeadProcessor):
    """A second subject, which is very rare, finds no slot."""

    layer = "zero_pronouns"

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        labels = np.array([_slots(p.zero_pronouns) for p in window.predicates()], np.int64).reshape(-1, len(SLOTS))
        chances, count = np.zeros((*labels.shape, len(SLOT_VALUES)), np.float32), 0
        for excerpt in window.excerpts:
            believed = beliefs.within(excerpt) if (beliefs := beliefs_of(excerpt.document, self.layer)) else {}
            predicates = [predicate for piece in excerpt.pieces for predicate in piece.predicates]
            for index, predicate in enumerate(predicates, count):
                for slot, answers in believed.get(predicate.end, {}).items():
                    labels[index, number := _SLOT_NAMES.index(slot)] = IGNORED
                    for value, chance in answers:
                        chances[index, number, _VALUE_NUMBERS[value]] = chance
            count += len(predicates)
        return {"labels": labels, "label_chances": chances}

    def decode(self, found: Found) -> list[_Guess]:
        chances = found.arrays.get("pronoun_chances") if found.is_lesson else None  # not every export has them
        return [
            _Guess(
                margin,
                [ZeroPronoun(type_, r, s) for r, v, s in zip(SLOTS, *own, strict=True) if (type_ := SLOT_VALUES[v])],
                None if chances is None else chances[index].tolist(),
            )
            for index, (margin, *own) in enumerate(found.each("pronoun_margins", "pronoun_types", "pronoun_scores"))
        ]

    def annotate(self, document: Document, values: Sequence[_Guess], threshold: Threshold) -> Document:
        if isinstance(document, Lesson):
            answers = (
                (predicate.end, slot, list(zip(SLOT_VALUES, chances, strict=True)))
                for predicate, guess in zip(document.predicates, values, strict=True)
                for slot, chances in zip(_SLOT_NAMES, guess.chances or (), strict=False)
                if chances[0] < SETTLED
            )
            document = document.believing(self.layer, Beliefs.of(_SLOT_NAMES, list(map(str, PronounType)), answers))
        return document.with_layer(self.layer, (own.pronouns if threshold.keeps(own.margin) else [] for own in values))


def _slots(pronouns: Sequence[ZeroPronoun] | None) -> list[int]:
    if pronouns is None or any(pronoun.many for pronoun in pronouns):
        return [IGNORED] * len(SLOTS)
    waiting = {role: sorted(p.type for p in pronouns if p.role == role) for role in Role}
    return [SLOT_VALUES.index(waiting[role].pop(0) if waiting[role] else None) for role in SLOTS]
