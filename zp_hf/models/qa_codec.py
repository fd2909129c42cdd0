"""Encode for the QA model, and decode by the null-score rule of Iwata et al., section 3.1."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch
from transformers import PreTrainedTokenizerBase

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Document, Predicate, Span
from zp_hf.encoding.questions import Question, QuestionEncoder, Window
from zp_hf.errors import ZpError
from zp_hf.labels import NONE, from_label
from zp_hf.models.codec import Codec
from zp_hf.models.configuration import ZeroPronounQAConfig


class QACodec(Codec[Window]):
    """Its data are rows of `npcmj_zp`."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: ZeroPronounQAConfig) -> None:
        self._config = config
        self._encoder = QuestionEncoder(tokenizer, config)

    def labelled_windows(self, dataset: Iterable[Mapping[str, Any]]) -> list[Window]:
        return self._encoder.windows([Question.from_row(row) for row in dataset])

    def windows(self, document: Document, given: bool) -> list[Window]:
        if not given:
            raise ZpError("this model answers for given predicates. Pass predicates=[(start, end), …].")
        questions = []
        for sentence, predicates in document.by_sentence():
            context = document.text_of(sentence)
            questions += [Question(context, Span(p.start, p.end).shift(-sentence.start)) for p in predicates]
        return self._encoder.windows(questions)

    def input_ids(self, window: Window) -> list[int]:
        return self._encoder.input_ids(window)

    def collate(self, windows: Sequence[Window], given: bool = True) -> dict[str, torch.Tensor]:
        return self._encoder.collate(windows)

    def reduce(self, output: Any) -> torch.Tensor:
        return reduce_logits(output.start_logits, output.end_logits, output.class_logits)

    def gold(self, windows: Sequence[Window]) -> list[Answer]:
        questions = {window.index: window.question for window in windows}
        return [Answer(questions[index].answer, questions[index].label) for index in range(len(questions))]

    def candidates(self, windows: Sequence[Window], reduced: Sequence[Sequence[float]]) -> list[Candidate]:
        """Choose for each question the window with the widest margin."""
        best: dict[int, Candidate] = {}
        for window, (margin, start, end, label, probability) in zip(windows, reduced, strict=True):
            if window.index not in best or margin > best[window.index].margin:
                name = None if self._config.detection_only else self._config.id2label[int(label)]
                best[window.index] = Candidate(Answer(window.to_span(int(start), int(end)), name), margin, probability)
        return [best[index] for index in range(len(best))]

    def annotate(self, document: Document, windows: Sequence[Window], reduced: Sequence[Any], given: bool) -> Document:
        places = [(p, sentence.start) for sentence, predicates in document.by_sentence() for p in predicates]
        pairs = zip(places, self.candidates(windows, reduced), strict=True)
        return replace(document, predicates=[self._annotate(*place, candidate) for place, candidate in pairs])

    def _annotate(self, predicate: Predicate, sentence_start: int, candidate: Candidate) -> Predicate:
        answer = candidate.decide(self._config.null_threshold)
        label = answer.label if answer.clause else NONE
        return replace(
            predicate,
            clause=answer.clause and answer.clause.shift(sentence_start),
            zero_pronouns=None if label is None else from_label(label, candidate.class_probability),
        )


def reduce_logits(start: torch.Tensor, end: torch.Tensor, classes: torch.Tensor | None) -> torch.Tensor:
    """Give for each window: the margin, the start and end position, the best class but `none`, and its probability.

    The span has the highest `log S_i + log E_j` with `i <= j` (equation 2). The softmax's denominators cancel in the
    margin, so logits will do.
    """
    start, end = start.float(), end.float()
    null = start[:, 0] + end[:, 0]
    if start.size(1) == 1:  # no window has a character
        start, end = (torch.nn.functional.pad(logits, (0, 1), value=-torch.inf) for logits in (start, end))
    best_start_so_far, start_at = start[:, 1:].cummax(dim=1)
    score, end_at = (best_start_so_far + end[:, 1:]).max(dim=1)
    start_at = start_at.gather(1, end_at[:, None])[:, 0]
    probability = label = torch.zeros_like(null)
    if classes is not None and classes.size(1) > 1:
        probability, label = classes.float().softmax(dim=1)[:, 1:].max(dim=1)
        label = label + 1
    return torch.stack([score - null, start_at + 1, end_at + 1, label, probability], dim=1)
