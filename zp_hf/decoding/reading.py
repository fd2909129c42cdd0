"""Encode and decode for the QA model as a reader: Takahashi et al. (2019), section 4."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from zp_hf.answers import Candidate, Reply
from zp_hf.decoding.qa import QACodec
from zp_hf.document import Argument, Document, Predicate, Span
from zp_hf.encoding.questions import Question, Window
from zp_hf.pas_questions import (
    EXOPHOR_WORDS,
    PREFACE,
    SENTENCES,
    TEMPLATES,
    exophor_at,
    inflected,
    parse_question,
    preface_length,
)


class ReadingCodec(QACodec):
    """Its data are SQuAD rows, such as those of `pas_qa` and `rc_qa`."""

    @property
    def layers(self) -> Set[str]:
        return {"arguments"}

    def labelled_windows(self, dataset: Iterable[Mapping[str, Any]], training: bool = False) -> list[Window]:
        questions = [Question.from_squad(row) for row in dataset]
        if not (training and self.config.always_answer):
            return self._encoder.windows(questions)
        return [window for window in self._encoder.windows(questions) if window.target()[0]]

    def ask(self, text: str, question: str) -> list[Window]:
        """Encode one question in any words. One about an argument gets the preface that names author and reader."""
        preface = PREFACE if parse_question(question) and not preface_length(text) else ""
        return self._encoder.windows([Question(preface + text, question)]) if text.strip() else []

    def reply(self, text: str, windows: Sequence[Window], outputs: Sequence[Any]) -> Reply | None:
        """Decode the answer to that question."""
        if not windows:
            return None
        (candidate,) = self.candidates(windows, outputs)
        return self._reply(candidate, text, Span(0, len(text)), len(windows[0].question.context) - len(text))

    def _reply(self, candidate: Candidate, text: str, passage: Span, preface: int) -> Reply | None:
        if (span := self.decide(candidate)) is None:
            return None
        if preface and (exophor := exophor_at(PREFACE, span)):
            return Reply(EXOPHOR_WORDS[exophor], None, None, exophor, candidate.probability)
        span = span.shift(passage.start - preface)
        return Reply(text[span.start : span.end], span.start, span.end, None, candidate.probability)

    def decide(self, candidate: Candidate) -> Span | None:
        """Give the answer, unless the null score wins in a model that may use it."""
        return (candidate.answer if self.config.always_answer else candidate.decide(self.config.null_threshold)).clause

    def _questions(self, document: Document) -> list[Question]:
        questions: list[Question] = []
        for passage, predicate in _passages(document):
            phrase = document.text_of(inflected(document.text, predicate, passage.end))
            questions += (Question(PREFACE + document.text_of(passage), t.format(phrase)) for t in TEMPLATES.values())
        return questions

    def annotate(self, document: Document, windows: Sequence[Window], outputs: Sequence[Any], given: bool) -> Document:
        """Give each predicate the arguments that the three questions find, each taken to be omitted."""
        candidates = iter(self.candidates(windows, outputs))
        predicates = []
        for passage, predicate in _passages(document):
            arguments = []
            for case, candidate in zip(TEMPLATES, candidates, strict=False):
                if reply := self._reply(candidate, document.text, passage, len(PREFACE)):
                    text = None if reply.exophor else reply.text
                    arguments.append(Argument(case, True, reply.start, reply.end, text, reply.exophor, reply.score))
            predicates.append(replace(predicate, arguments=arguments))
        return replace(document, predicates=predicates)


def question_codec(tokenizer: Any, config: Any) -> QACodec:
    """Give the codec for the kind of question that a QA model answers."""
    return (ReadingCodec if config.reading else QACodec)(tokenizer, config)


def _passages(document: Document) -> list[tuple[Span, Predicate]]:
    return [
        (Span(document.sentences[max(0, index + 1 - SENTENCES)].start, sentence.end), predicate)
        for index, (sentence, predicates) in enumerate(document.by_sentence())
        for predicate in predicates
    ]
