"""Encode for the QA model, and decode by the null-score rule of Iwata et al., section 3.1."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from zp_hf.answers import Answer, Candidate
from zp_hf.decoding.codec import Codec
from zp_hf.document import Document, Predicate, Span
from zp_hf.encoding.batching import Batch
from zp_hf.encoding.questions import Question, QuestionEncoder, Window
from zp_hf.labels import NONE, from_label

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

    from zp_hf.models.configuration import ZeroPronounQAConfig


class QACodec(Codec[Window]):
    """Its data are rows of `npcmj_zp`."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: ZeroPronounQAConfig) -> None:
        self.config = config
        self._encoder = QuestionEncoder(tokenizer, config)

    @property
    def layers(self) -> Set[str]:
        return {"clause", "zero_pronouns"}

    def labelled_windows(self, dataset: Iterable[Mapping[str, Any]], training: bool = False) -> list[Window]:
        return self._encoder.windows([Question.from_row(row) for row in dataset])

    def windows(self, documents: Sequence[Document]) -> list[list[Window]]:
        return [self._encoder.windows(self._questions(document)) for document in documents]

    def _questions(self, document: Document) -> list[Question]:
        return [
            Question(document.text_of(sentence), p.text, Span(p.start, p.end).shift(-sentence.start))
            for sentence, predicates in document.by_sentence()
            for p in predicates
        ]

    def count(self, windows: Sequence[Window]) -> int:
        return len({window.index for window in windows})

    def input_ids(self, window: Window) -> list[int]:
        return self._encoder.input_ids(window)

    def collate(self, windows: Sequence[Window], given: bool = True, targets: bool = True) -> Batch:
        return self._encoder.collate(windows)

    def questions(self, windows: Sequence[Window]) -> list[Question]:
        """Give each question once, in the data's order."""
        questions = {window.index: window.question for window in windows}
        return [questions[index] for index in sorted(questions)]

    def gold(self, windows: Sequence[Window]) -> list[Answer]:
        """Give each question's first right answer."""
        return [Answer(q.answers[0] if q.answers else None, q.label) for q in self.questions(windows)]

    def candidates(self, windows: Sequence[Window], outputs: Sequence[Sequence[float]]) -> list[Candidate]:
        """Choose for each question the window with the widest margin."""
        best: dict[int, Candidate] = {}
        for window, (margin, start, end, label, probability) in zip(windows, outputs, strict=True):
            if window.index not in best or margin > best[window.index].margin:
                name = None if self.config.detection_only else self.config.id2label[int(label)]
                best[window.index] = Candidate(Answer(window.to_span(int(start), int(end)), name), margin, probability)
        return [best[index] for index in range(len(best))]

    def annotate(self, document: Document, windows: Sequence[Window], outputs: Sequence[Any], given: bool) -> Document:
        places = [(p, sentence.start) for sentence, predicates in document.by_sentence() for p in predicates]
        pairs = zip(places, self.candidates(windows, outputs), strict=True)
        return replace(document, predicates=[self._annotate(*place, candidate) for place, candidate in pairs])

    def _annotate(self, predicate: Predicate, sentence_start: int, candidate: Candidate) -> Predicate:
        answer = candidate.decide(self.config.null_threshold)
        label = answer.label if answer.clause else NONE
        return replace(
            predicate,
            clause=answer.clause and answer.clause.shift(sentence_start),
            zero_pronouns=None if label is None else from_label(label, candidate.probability),
        )
