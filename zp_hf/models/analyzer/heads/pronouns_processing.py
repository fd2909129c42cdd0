"""The targets and the answers of the head that names zero pronouns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.processing import Threshold
from zp_hf.schema import PronounType, Role, ZeroPronoun

SLOTS = (Role.SUBJECT, Role.OBJECT, Role.OBJECT, Role.OTHER)
"""The head says for each of these which type of zero pronoun fills it, if any. Saved models depend on the order."""
SLOT_VALUES = (None, *PronounType)

_Guess = tuple[float, list[ZeroPronoun]]  # a margin over having none, and the best zero pronouns


class PronounProcessor(HeadProcessor):
    """A second subject, which is very rare, finds no slot."""

    layer = "zero_pronouns"

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        return {"labels": np.array([_slots(p.zero_pronouns) for p in window.predicates()]).reshape(-1, len(SLOTS))}

    def decode(self, found: Found) -> list[_Guess]:
        return [
            (
                margin,
                [ZeroPronoun(type_, r, s) for r, v, s in zip(SLOTS, *own, strict=True) if (type_ := SLOT_VALUES[v])],
            )
            for margin, *own in found.each("pronoun_margins", "pronoun_types", "pronoun_scores")
        ]

    def annotate(self, document: Document, values: Sequence[_Guess], threshold: Threshold) -> Document:
        return document.with_layer(self.layer, (own if threshold.keeps(margin) else [] for margin, own in values))


def _slots(pronouns: Sequence[ZeroPronoun] | None) -> list[int]:
    if pronouns is None or any(pronoun.many for pronoun in pronouns):
        return [IGNORED] * len(SLOTS)
    waiting = {role: sorted(p.type for p in pronouns if p.role == role) for role in Role}
    return [SLOT_VALUES.index(waiting[role].pop(0) if waiting[role] else None) for role in SLOTS]
