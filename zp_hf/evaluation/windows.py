"""Score a model's outputs on labelled windows, whatever its codec."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from zp_hf.answers import Answer
from zp_hf.decoding.bioes import BioesCodec
from zp_hf.decoding.reading import ReadingCodec
from zp_hf.document import Span
from zp_hf.evaluation.arguments import score_arguments
from zp_hf.evaluation.metrics import best_threshold, score
from zp_hf.evaluation.reading import exact_match, score_reading


class Evaluation(NamedTuple):
    """An answer and a gold one for each row or labelled predicate. The score `f1` is the one to choose models by."""

    answers: list[Answer]
    gold: list[Answer]
    scores: dict[str, float]


def evaluate_windows(codec: Any, windows: Sequence[Any], outputs: Sequence[Any], tune: bool = False) -> Evaluation:
    """With `tune`, first set the model's null threshold to the one that suits these windows best."""
    if isinstance(codec, ReadingCodec):
        return _evaluate_reading(codec, windows, outputs, tune)
    gold, candidates = codec.gold(windows), codec.candidates(windows, outputs)
    if tune and gold and not isinstance(codec, BioesCodec):
        codec.config.null_threshold = best_threshold(gold, candidates)
    answers = [candidate.decide(codec.config.null_threshold) for candidate in candidates]
    scores = score(gold, answers) if gold else {}
    if "arguments" in codec.layers:
        scores |= score_arguments(
            (truth, reading.arguments) for truth, _, reading, _ in codec.readings(windows, outputs)
        )
    headline = [scores.get("identification_f1", scores.get("strict_detection_f1")), scores.get("omitted_f1")]
    f1 = fmean([value for value in headline if value is not None] or [scores.get("direct_f1", 0.0)])
    return Evaluation(answers, gold, scores | {"f1": f1, "null_threshold": codec.config.null_threshold})


def _evaluate_reading(codec: ReadingCodec, windows: Sequence[Any], outputs: Sequence[Any], tune: bool) -> Evaluation:
    questions, candidates = codec.questions(windows), codec.candidates(windows, outputs)
    right = [[_text(question.context, span) for span in question.answers or ()] for question in questions]
    if tune and not codec.config.always_answer:
        # Any span that spells a right answer is right, wherever it stands.
        gold = [
            candidate.answer
            if texts and exact_match(_text(question.context, candidate.answer.clause), texts)
            else first
            for question, candidate, texts, first in zip(questions, candidates, right, codec.gold(windows), strict=True)
        ]
        codec.config.null_threshold = best_threshold(gold, candidates)
    answers = [Answer(codec.decide(candidate), None) for candidate in candidates]
    texts = [_text(question.context, answer.clause) for question, answer in zip(questions, answers, strict=True)]
    scores = score_reading(texts, right, [question.case for question in questions])
    scores |= {"f1": scores["answered_f1"], "null_threshold": codec.config.null_threshold}
    return Evaluation(answers, codec.gold(windows), scores)


def _text(context: str, span: Span | None) -> str:
    return context[span.start : span.end] if span else ""
