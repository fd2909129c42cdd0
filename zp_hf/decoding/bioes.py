"""Encode and decode for the sequence-labelling baseline of Iwata et al., section 4.3."""

from collections.abc import Sequence, Set
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.answers import Answer, Candidate
from zp_hf.decoding.passages import PassageCodec, given_predicates, in_order
from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED, Batch, pad
from zp_hf.encoding.passages import PassageWindow
from zp_hf.encoding.targets import predicate_positions
from zp_hf.labels import NONE, from_label, to_label

BEGIN, INSIDE, END, SINGLE = range(4)
"""Tag 0 is O. The tags of class `c`, counted from 1, are `4 * (c - 1) + 1` plus these."""


def spell(label: int, length: int) -> list[int]:
    """Give the tags of a predicate's characters."""
    places = [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
    return [4 * (label - 1) + 1 + place if label else 0 for place in places]


class BioesCodec(PassageCodec):
    """Its data are Documents, a sentence to a window. The model is not told the predicates, but is read only there."""

    @property
    def layers(self) -> Set[str]:
        return {"zero_pronouns"}

    def collate(self, windows: Sequence[PassageWindow], given: bool = True, targets: bool = True) -> Batch:
        examples = [self._encoder.inputs(window) for window in windows]
        for window, example in zip(windows, examples, strict=True):
            length = np.size(example.pop("char_sentences"))
            example |= {"labels": self._tags(window, length)} if targets else {}
        return pad(examples, {"input_ids": self._pad_token, "labels": IGNORED})

    def _tags(self, window: PassageWindow, length: int) -> ArrayLike:
        tags = np.zeros(length, np.int64)
        for (predicate, _), (first, last) in zip(given_predicates([window]), predicate_positions(window), strict=True):
            pronouns = predicate.zero_pronouns
            label = None if pronouns is None else self.config.label2id.get(to_label(pronouns))
            tags[first : last + 1] = IGNORED if label is None else spell(label, last + 1 - first)
        return tags

    def decode(self, window: PassageWindow, reduced: Sequence[Sequence[float]]) -> list[tuple[str, float]]:
        """Give each predicate's class and its probability. It has a class only if its characters spell all its tags."""
        classes = []
        for first, last in predicate_positions(window):
            tags, probabilities = zip(*reduced[first : last + 1], strict=True)
            label = (int(tags[0]) + 3) // 4
            is_whole = list(tags) == spell(label, len(tags))
            classes.append((self.config.id2label[label] if is_whole else NONE, prod(probabilities)))
        return classes

    def candidates(self, windows: Sequence[PassageWindow], outputs: Sequence[Any]) -> list[Candidate]:
        """The baseline has no null score, so no threshold changes an answer."""
        found = zip(given_predicates(windows), in_order(windows, outputs), strict=True)
        return [Candidate(Answer(None, label), np.inf, score) for (p, _), (label, score) in found if p.is_labelled]

    def annotate(
        self, document: Document, windows: Sequence[PassageWindow], outputs: Sequence[Any], given: bool
    ) -> Document:
        found = zip(document.predicates, in_order(windows, outputs), strict=True)
        return replace(document, predicates=[replace(p, zero_pronouns=from_label(*answer)) for p, answer in found])
