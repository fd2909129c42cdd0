"""The transformers pipeline: a text and its predicates in, a `Document` out."""

import os
from collections.abc import Sequence
from dataclasses import replace
from operator import index
from typing import Any

import torch
from transformers import Pipeline

from zp_hf.answers import Candidate
from zp_hf.document import Document, Predicate, Span
from zp_hf.encoding.questions import Question, QuestionEncoder
from zp_hf.errors import ZpError
from zp_hf.inference.sentences import split_sentences
from zp_hf.labels import NONE, from_label
from zp_hf.models.decoding import best_candidates, reduce_logits
from zp_hf.models.loading import load_trained

_WINDOWS_AT_ONCE = 32


class ZeroPronounPipeline(Pipeline):
    """Finds the zero pronouns of given predicates with a `BertForZeroPronounQA`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._encoder = QuestionEncoder(self.tokenizer, self.model.config)

    def __call__(self, text: str, predicates: Sequence[tuple[int, int]] | None = None) -> Document:
        """Analyse one text. Each predicate is a `(start, end)` pair of offsets, and is read within its sentence.

        A predicate of the result has a `clause` only if it has a zero pronoun. A zero pronoun's `score` is the
        probability of its class.
        """
        if not isinstance(text, str) or predicates is None:
            raise ZpError("this model answers for given predicates. Pass one text, and predicates=[(start, end), …].")
        return super().__call__(text, predicates=predicates)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return kwargs, {}, {}

    def preprocess(self, text: str, predicates: Sequence[tuple[int, int]]) -> Document:
        spans = sorted((index(start), index(end)) for start, end in predicates)
        given = [Predicate(start, end, text[start:end]) for start, end in spans]
        document = Document(None, text, split_sentences(text), given)
        document.check()
        return document

    def _forward(self, document: Document) -> dict[str, Any]:
        questions = []
        for sentence, predicates in document.by_sentence():
            context = document.text[sentence.start : sentence.end]
            questions += [Question(context, Span(p.start, p.end).shift(-sentence.start)) for p in predicates]
        windows = sorted(self._encoder.windows(questions), key=len)
        reduced = []
        for start in range(0, len(windows), _WINDOWS_AT_ONCE):
            batch = self._encoder.collate(windows[start : start + _WINDOWS_AT_ONCE])
            output = self.model(**self._ensure_tensor_on_device(batch, self.device))
            reduced += reduce_logits(output.start_logits, output.end_logits, output.class_logits).tolist()
        return {"document": document, "candidates": best_candidates(windows, reduced, self.model.config)}

    def postprocess(self, model_outputs: dict[str, Any]) -> Document:
        document: Document = model_outputs["document"]
        places = [(p, sentence.start) for sentence, predicates in document.by_sentence() for p in predicates]
        pairs = zip(places, model_outputs["candidates"], strict=True)
        return replace(document, predicates=[self._annotate(*place, candidate) for place, candidate in pairs])

    def _annotate(self, predicate: Predicate, sentence_start: int, candidate: Candidate) -> Predicate:
        answer = candidate.decide(self.model.config.null_threshold)
        label = answer.label if answer.clause else NONE
        return replace(
            predicate,
            clause=answer.clause and answer.clause.shift(sentence_start),
            zero_pronouns=None if label is None else from_label(label, candidate.class_probability),
        )


def pipeline(model: str | os.PathLike[str], device: int | str | torch.device | None = None) -> ZeroPronounPipeline:
    """Load a trained model from a folder or the Hub, onto `device`, or else onto a GPU if there is one."""
    loaded, tokenizer = load_trained(os.fspath(model))
    return ZeroPronounPipeline(model=loaded, tokenizer=tokenizer, device=device)
