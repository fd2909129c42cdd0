"""Decode and score what the trainer has gathered."""

from collections.abc import Sequence
from itertools import chain
from math import inf
from typing import Any

from zp_hf.document import Document
from zp_hf.encoding.batching import Arrays
from zp_hf.evaluation.calibration import calibrate
from zp_hf.evaluation.scoring import headline, score, tuned_threshold
from zp_hf.models.annotator import annotated
from zp_hf.models.processing import Processor, Threshold
from zp_hf.models.settings import AnalyzerSettings


class HeldOut:
    """Gold Documents, as a dataset of their windows with the longest first."""

    def __init__(self, processor: Processor[Any], gold: Sequence[Document]) -> None:
        self.gold, self._processor, self._by_document = gold, processor, processor.windows(gold)
        windows = list(chain.from_iterable(self._by_document))
        self._order = sorted(range(len(windows)), key=lambda index: -len(windows[index]))
        self._windows = [windows[index] for index in self._order]

    def __len__(self) -> int:
        return len(self._windows)

    def __getitem__(self, index: int) -> Any:
        return self._windows[index]

    def score(self, arrays: Arrays, tune: bool, calibrates: bool) -> tuple[list[Document], dict[str, float]]:
        """Give the predictions and their scores. With `tune`, first set the null threshold that suits them best.

        With `calibrates`, also set an analyser's thresholds for restoration, if there is enough to go by.
        """
        processor, settings = self._processor, self._processor.settings
        decoded = dict(zip(self._order, processor.decode_batch(self._windows, arrays), strict=True))
        outputs, asked = [decoded[i] for i in range(len(decoded))], [d.unanswered() for d in self.gold]
        if tune:
            guesses = annotated(processor, asked, self._by_document, outputs, True, everything := Threshold(-inf))
            if (tuned := tuned_threshold(self.gold, guesses, everything.margins)) is not None:
                settings.null_threshold = tuned
        predicted = annotated(processor, asked, self._by_document, outputs, True, Threshold(settings.null_threshold))
        if calibrates and isinstance(settings, AnalyzerSettings):
            settings.thresholds = settings.thresholds | calibrate(self.gold, predicted)
        scores = score(self.gold, predicted)
        return predicted, scores | {"f1": headline(scores), "null_threshold": settings.null_threshold}
