"""Encode and decode for the sequence-labelling baseline of Iwata et al., section 4.3."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from zp_hf.answers import Answer, Candidate
from zp_hf.decoding.passages import PassageCodec, given_predicates, in_order
from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED, Batch, pad
from zp_hf.encoding.passages import PassageWindow
from zp_hf.encoding.targets import predicate_positions
from zp_hf.errors import ZpError
from zp_hf.labels import NONE, from_label, to_label

BEGIN, INSIDE, END, SINGLE = range(4)
"""Tag 0 is O. The tags of class `c`, counted from 1, are `4 * (c - 1) + 1` plus these."""


def spell(label: int, length: int) -> list[int]:
    """Give the tags of a predicate's characters."""
    places = [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
    return [4 * (label - 1) + 1 + place if label else 0 for place in places]


class BioesCodec(PassageCodec):
    """Its data are Documents, a sentence to a window. The model is not told the predicates, but is read only there."""

    def windows(self, documents: Sequence[Document], given: bool) -> list[list[PassageWindow]]:
        if not given:
            raise ZpError("this model is read at given predicates. Pass predicates=[(start, end), …].")
        return super().windows(documents, given)

    def collate(self, windows: Sequence[PassageWindow], given: bool = True, targets: bool = True) -> Batch:
        examples = [self._encoder.inputs(window) for window in windows]
        for window, example in zip(windows, examples, strict=True):
            tags = np.zeros(np.size(example.pop("char_sentences")), np.int64)
            for (predicate, _), (first, last) in zip(
                given_predicates(window), predicate_positions(window), strict=True
            ):
                known = predicate.zero_pronouns is not None
                label = self.config.label2id.get(to_label(predicate.zero_pronouns or [])) if known else None
                tags[first : last + 1] = IGNORED if label is None else spell(label, last + 1 - first)
            example |= {"labels": tags} if targets else {}
        return pad(examples, {"input_ids": self._pad_token, "labels": IGNORED})

    def candidates(self, windows: Sequence[PassageWindow], reduced: Sequence[Any]) -> list[Candidate]:
        """The baseline has no null score, so no threshold changes an answer."""
        found = zip(self._predicates(windows), self._classes(windows, reduced), strict=True)
        return [Candidate(Answer(None, label), np.inf, score) for p, (label, score) in found if p.is_labelled]

    def annotate(
        self, document: Document, windows: Sequence[PassageWindow], reduced: Sequence[Any], given: bool
    ) -> Document:
        found = zip(document.predicates, self._classes(windows, reduced), strict=True)
        return replace(document, predicates=[replace(p, zero_pronouns=from_label(*answer)) for p, answer in found])

    def _classes(self, windows: Sequence[PassageWindow], reduced: Sequence[Any]) -> Iterable[tuple[str, float]]:
        """A predicate has a class only if its characters spell that class's tags exactly."""
        for window, rows in in_order(windows, reduced):
            for first, last in predicate_positions(window):
                tags, probabilities = zip(*rows[first : last + 1], strict=True)
                label = (int(tags[0]) + 3) // 4
                is_whole = list(tags) == spell(label, len(tags))
                yield self.config.id2label[label] if is_whole else NONE, prod(probabilities)
