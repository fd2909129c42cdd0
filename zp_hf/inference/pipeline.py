"""Texts in, a `Document` out for each. Only a trained model brings in torch; an export needs none."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any, NamedTuple

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.asking import Request, Spans, check_text
from zp_hf.inference.conversations import is_conversation
from zp_hf.inference.exported import find_export, load_export
from zp_hf.inference.texts import analyze_texts
from zp_hf.japanese.questions import EXOPHOR_WORDS, PREFACE, exophor_at, parse_question, preface_length
from zp_hf.models.annotator import Annotator
from zp_hf.ready import READY
from zp_hf.spans import Question


class Reply(NamedTuple):
    """The answer to a question: a span of the text, or else the author or the reader, with no offsets."""

    text: str
    start: int | None
    end: int | None
    exophor: str | None
    score: float | None


class TextPipeline:
    """Analyses text with a model of any architecture. It makes its own batches."""

    def __init__(self, annotator: Annotator) -> None:
        self.annotator = annotator

    def __call__(self, texts: Any, predicates: Any = None, markup: str = "plain") -> Any:
        """Give a Document for one input, a list for a list or tuple of them, and for any other iterable an iterator.

        Args:
            texts: A string, a list of chat messages, or a Document whose sentences and turns are kept; or several.
            predicates: `(start, end)` offsets, with one list for each text. Without them an analyser finds its own.
            markup: `plain`, `markdown`, or `subtitles` in SRT or WebVTT. Only the prose is analysed.
        """
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable) or is_conversation(texts):
            return next(analyze_texts(self.annotator, [Request(texts, None, predicates, markup=markup)]))
        documents = analyze_texts(self.annotator, _requests(texts, predicates, markup))
        return list(documents) if isinstance(texts, list | tuple) else documents

    def ask(self, text: str, question: str) -> Reply | None:
        """Answer a question about a text with a span of it, or give None if the model finds no answer."""
        if "questions" not in self.annotator.processor.layers:
            raise ZpError("this model answers no questions in words. Use one that `recipes/train_pas.py` trained.")
        check_text(text)
        check_text(question)
        # A question about an argument gets the preface that makes the author and the reader spans.
        preface = PREFACE if parse_question(question) and not preface_length(text) else ""
        asked = Document(None, preface + text, questions=[Question(question)] if text.strip() else [])
        for answer in (a for own in self.annotator([asked], given=True)[0].questions or () for a in own.answers or ()):
            if exophor := exophor_at(preface, answer):
                return Reply(EXOPHOR_WORDS[exophor], None, None, exophor, answer.score)
            return Reply(answer.text, answer.start - len(preface), answer.end - len(preface), None, answer.score)
        return None


def _requests(texts: Iterable[str], predicates: Iterable[Spans] | None, markup: str) -> Iterator[Request]:
    lists: Iterator[Any] = repeat(None) if predicates is None else iter(predicates)
    for text in texts:
        if (spans := next(lists, ...)) is ... or (spans is None and predicates is not None):
            raise ZpError("a text has no list of predicates. Give one for each text.")
        yield Request(text, predicates=spans, markup=markup)
    if predicates is not None and next(lists, ...) is not ...:
        raise ZpError("there are more lists of predicates than texts. Give one for each text.")


def pipeline(model: str | os.PathLike[str] = READY, device: Any = None) -> TextPipeline:
    """Load the ready model, or a trained or exported one.

    Args:
        model: `@ready`, a folder or a Hub ID.
        device: Where it runs, such as `cpu` or `cuda:1`. Without one, a trained model takes a GPU if there is one, and
            the ready model takes the CPU. An export runs only on the CPU.
    """
    name, on_cpu = os.fspath(model), device in (None, -1) or str(device) == "cpu"
    if (export := find_export(name)) is None or (name == READY and not on_cpu):
        from zp_hf.inference.torch_pipeline import load_pipeline

        return load_pipeline(name, device)
    if not on_cpu:
        raise ZpError(f"{name} is an export, which runs on the CPU. For {device}, load the trained model.")
    return TextPipeline(load_export(export))
