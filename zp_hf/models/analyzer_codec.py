"""Encode for the analyser, and decode its clauses and zero pronouns."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

import torch
from transformers import PreTrainedTokenizerBase

from zp_hf.answers import Answer, Candidate
from zp_hf.document import Document, Predicate, Span
from zp_hf.encoding.passages import PassageEncoder, PassageWindow
from zp_hf.errors import ZpError
from zp_hf.labels import SLOT_VALUES, SLOTS, ZeroPronoun
from zp_hf.models.clauses import choose_clauses
from zp_hf.models.codec import Codec
from zp_hf.models.configuration import ZeroPronounAnalyzerConfig

_OPTIONS = 5  # the starts, and the ends, that are kept for each clause
_IMPOSSIBLE = -1e3


class _Reading(NamedTuple):
    """What the model says of one predicate. Offsets are the document's."""

    predicate: Span
    margin: float
    pronouns: list[ZeroPronoun]
    clauses: list[tuple[float, Span]]


class AnalyzerCodec(Codec[PassageWindow]):
    """Its data are Documents."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: ZeroPronounAnalyzerConfig) -> None:
        self._config = config
        self._encoder = PassageEncoder(tokenizer, config)

    def labelled_windows(self, dataset: Iterable[Document]) -> list[PassageWindow]:
        documents = list(dataset)
        for document in documents:
            if not isinstance(document, Document):
                raise ZpError("the analyser takes Documents, not rows. Read them with zp_hf.load_documents.")
            document.check()
        return self._encoder.windows(documents)

    def windows(self, document: Document, given: bool) -> list[PassageWindow]:
        return self._encoder.windows([document])

    def input_ids(self, window: PassageWindow) -> list[int]:
        return self._encoder.input_ids(window)

    def collate(self, windows: Sequence[PassageWindow], given: bool = True) -> dict[str, torch.Tensor]:
        return self._encoder.collate(windows, given)

    def reduce(self, output: Any) -> torch.Tensor:
        """Give for each predicate: its positions, `best_pronouns`, and the best starts and ends with their scores."""
        columns = [output.predicates, best_pronouns(output.class_logits)]
        for logits in (output.start_logits, output.end_logits):
            scores = torch.nn.functional.pad(logits.float().log_softmax(dim=2), (0, _OPTIONS), value=_IMPOSSIBLE)
            columns += scores.clamp(min=_IMPOSSIBLE).topk(_OPTIONS, dim=2)
        return torch.cat([column.float() for column in columns], dim=2)

    def gold(self, windows: Sequence[PassageWindow]) -> list[Answer]:
        ordered = sorted(windows, key=lambda window: window.index)
        return [Answer.of(p, origin) for window in ordered for p, origin in _given(window) if p.is_labelled]

    def candidates(self, windows: Sequence[PassageWindow], reduced: Sequence[Any]) -> list[Candidate]:
        candidates = []
        for window, rows in _in_order(windows, reduced):
            for (gold, origin), (reading, clause) in zip(_given(window), _read(window, rows), strict=True):
                if gold.is_labelled:
                    answer = Answer.of(replace(gold, clause=clause, zero_pronouns=reading.pronouns), origin)
                    candidates.append(Candidate(answer, reading.margin, prod(p.score or 0 for p in reading.pronouns)))
        return candidates

    def annotate(
        self, document: Document, windows: Sequence[PassageWindow], reduced: Sequence[Any], given: bool
    ) -> Document:
        readings = [entry for window, rows in _in_order(windows, reduced) for entry in _read(window, rows)]
        spans = document.predicates if given else [reading.predicate for reading, _ in readings]
        predicates = [
            Predicate(
                span.start,
                span.end,
                document.text_of(span),
                Span(clause.start, max(clause.end, span.end)),  # an overlong sentence may be cut within a predicate
                reading.pronouns if reading.margin >= self._config.null_threshold else [],
            )
            for span, (reading, clause) in zip(spans, readings, strict=True)
        ]
        return replace(document, predicates=predicates)


def best_pronouns(class_logits: torch.Tensor) -> torch.Tensor:
    """Fill the slots in the most probable way that leaves at least one filled.

    Gives the log odds of that against all being empty, then each slot's value, then each value's probability.
    """
    scores = class_logits.float().log_softmax(dim=-1)
    best, value = scores[..., 1:].max(dim=-1)
    gain = best - scores[..., 0]
    filled = (gain > 0).scatter(-1, gain.argmax(dim=-1, keepdim=True), True)
    return torch.cat([(gain * filled).sum(dim=-1, keepdim=True), (value + 1) * filled, best.exp()], dim=-1)


def _in_order(windows: Sequence[PassageWindow], reduced: Sequence[Any]) -> list[tuple[PassageWindow, Any]]:
    return sorted(zip(windows, reduced, strict=True), key=lambda pair: pair[0].index)


def _given(window: PassageWindow) -> list[tuple[Predicate, int]]:
    """List the window's predicates, each with the start of its sentence."""
    return [(predicate, piece.sentence.start) for piece in window.pieces for predicate in piece.predicates]


def _read(window: PassageWindow, rows: Sequence[Sequence[float]]) -> Iterator[tuple[_Reading, Span]]:
    """Yield each predicate's reading, and the clause chosen for it together with the others of its sentence."""
    offsets = window.offsets().tolist()
    starts = [piece.span.start for piece in window.pieces]
    readings = [_reading(row, offsets) for row in rows if row[0] >= 0]
    for _, sentence in groupby(readings, key=lambda reading: bisect_right(starts, reading.predicate.start)):
        group = list(sentence)
        yield from zip(group, choose_clauses([r.predicate for r in group], [r.clauses for r in group]), strict=True)


def _reading(row: Sequence[float], offsets: Sequence[int]) -> _Reading:
    first, last, margin, *rest = row
    values, probabilities, rest = rest[: len(SLOTS)], rest[len(SLOTS) : 2 * len(SLOTS)], rest[2 * len(SLOTS) :]
    pronouns = [
        ZeroPronoun(type_, role, probability)
        for role, value, probability in zip(SLOTS, values, probabilities, strict=True)
        if (type_ := SLOT_VALUES[int(value)])
    ]
    starts, ends = (
        [
            (score, offsets[int(at)])
            for score, at in zip(part[:_OPTIONS], part[_OPTIONS:], strict=True)
            if score > _IMPOSSIBLE
        ]
        for part in (rest[: 2 * _OPTIONS], rest[2 * _OPTIONS :])
    )
    clauses = [
        (start_score + end_score, Span(start, end + 1)) for start_score, start in starts for end_score, end in ends
    ]
    return _Reading(Span(offsets[int(first)], offsets[int(last)] + 1), margin, pronouns, clauses)
