"""Encode and decode for the sequence-labelling baseline of Iwata et al., section 4.3."""

from collections.abc import Sequence, Set
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED, Arrays, pad
from zp_hf.encoding.window_maker import WindowMaker
from zp_hf.encoding.windows import Window
from zp_hf.models.processing import SentenceProcessor, Threshold
from zp_hf.schema import NONE, ZeroPronoun, from_label, to_label

BEGIN, INSIDE, END, SINGLE = range(4)
"""Tag 0 is O. The tags of class `c`, counted from 1, are `4 * (c - 1) + 1` plus these."""


def spell(label: int, length: int) -> list[int]:
    """Give the tags of a predicate's characters."""
    places = [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
    return [4 * (label - 1) + 1 + place if label else 0 for place in places]


class BioesProcessor(SentenceProcessor):
    """A window is one sentence. The model is not told the predicates, but is read only there."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        super().__init__(tokenizer, config)
        self._config, self.maker = config, WindowMaker(self.tokenize, config.max_seq_length)

    @property
    def layers(self) -> Set[str]:
        return {"zero_pronouns"}

    def collate(self, windows: Sequence[Window], given: bool = True, targets: bool = True) -> Arrays:
        examples = [self.maker.inputs(window) for window in windows]
        for window, example in zip(windows, examples, strict=True):
            length = np.size(example.pop("char_sentences"))
            example |= {"labels": self._tags(window, length)} if targets else {}
        return pad(examples, {"input_ids": self.tokenize.padding, "labels": IGNORED})

    def _tags(self, window: Window, length: int) -> ArrayLike:
        tags = np.zeros(length, np.int64)
        for predicate, (first, last) in zip(window.predicates(), window.predicate_positions(), strict=True):
            pronouns = predicate.zero_pronouns
            label = None if pronouns is None else self._config.label2id.get(to_label(pronouns))
            tags[first : last + 1] = IGNORED if label is None else spell(label, last + 1 - first)
        return tags

    def decode(self, window: Window, arrays: Arrays) -> list[list[ZeroPronoun]]:
        """A predicate has a class only if its characters spell all that class's tags."""
        found = []
        for first, last in window.predicate_positions():
            tags, score = arrays["tags"][first : last + 1].tolist(), float(arrays["scores"][first : last + 1].prod())
            label = (tags[0] + 3) // 4
            found.append(from_label(self._config.id2label[label] if tags == spell(label, len(tags)) else NONE, score))
        return found

    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        """The baseline has no null score, so no threshold changes an answer."""
        return document.with_layer("zero_pronouns", chain.from_iterable(outputs))
