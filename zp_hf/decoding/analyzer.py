"""Encode for the analyser, and decode its predicates, clauses, zero pronouns and arguments."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from math import prod
from typing import Any

from zp_hf.answers import Answer, Candidate
from zp_hf.decoding.clauses import choose_clauses
from zp_hf.decoding.passages import PassageCodec, given_predicates, in_order
from zp_hf.decoding.rows import Reading, read_row
from zp_hf.document import Document, Predicate, Span
from zp_hf.encoding.batching import Batch, pad
from zp_hf.encoding.passages import PassageWindow
from zp_hf.encoding.targets import PADDING, argument_targets, identification_targets, predicate_positions
from zp_hf.errors import ZpError

# On a CPU, each new shape of a bf16 product compiles and caches a kernel, which costs training time and memory.
_FEW_SHAPES = dict.fromkeys(("input_ids", "attention_mask"), 8) | dict.fromkeys(
    ("char_tokens", "char_ids", "char_places", "char_sentences", "tags", "right_ends", "phrase_starts"), 32
)


class AnalyzerCodec(PassageCodec):
    """Its data are Documents."""

    def windows(self, documents: Sequence[Document], given: bool) -> list[list[PassageWindow]]:
        if not given and not self.knows("predicates"):
            raise ZpError(
                "this analyser was trained on no data that marks every predicate, so it cannot find them. Pass "
                "predicates=[(start, end), …], or train it with --source @keyaki too."
            )
        return super().windows(documents, given)

    def collate(self, windows: Sequence[PassageWindow], given: bool = True, targets: bool = True) -> Batch:
        examples = [self._encoder.inputs(window) for window in windows]
        for window, example in zip(windows, examples, strict=True):
            if given:
                example["predicates"] = predicate_positions(window)
            if given and targets:
                example |= identification_targets(window)
                example |= argument_targets(window) if self.config.argument_size else {}
        return pad(
            examples,
            PADDING | {"input_ids": self._pad_token, "char_sentences": -1},
            _FEW_SHAPES if given and targets else None,
        )

    def candidates(self, windows: Sequence[PassageWindow], reduced: Sequence[Any]) -> list[Candidate]:
        """Give the model's best answer for each labelled predicate."""
        candidates = []
        for gold, origin, reading, clause in self.readings(windows, reduced):
            if gold.is_labelled:
                answer = Answer.of(replace(gold, clause=clause, zero_pronouns=reading.pronouns), origin)
                candidates.append(Candidate(answer, reading.margin, prod(p.score or 0 for p in reading.pronouns)))
        return candidates

    def readings(
        self, windows: Sequence[PassageWindow], reduced: Sequence[Any]
    ) -> Iterator[tuple[Predicate, int, Reading, Span]]:
        """Yield each given predicate, the start of its sentence, what the model says of it and its chosen clause."""
        for window, rows in in_order(windows, reduced):
            for given, read in zip(given_predicates(window), _read(window, rows), strict=True):
                yield *given, *read

    def annotate(
        self, document: Document, windows: Sequence[PassageWindow], reduced: Sequence[Any], given: bool
    ) -> Document:
        readings = [entry for window, rows in in_order(windows, reduced) for entry in _read(window, rows)]
        spans = document.predicates if given else [reading.predicate for reading, _ in readings]
        clauses, pronouns, arguments = map(self.knows, ("clause", "zero_pronouns", "arguments"))
        threshold = self.config.null_threshold
        predicates = [
            Predicate(
                span.start,
                span.end,
                document.text_of(span),
                # An overlong sentence may be cut within a predicate.
                Span(clause.start, max(clause.end, span.end)) if clauses else None,
                (reading.pronouns if reading.margin >= threshold else []) if pronouns else None,
                reading.arguments if arguments else None,
            )
            for span, (reading, clause) in zip(spans, readings, strict=True)
        ]
        return replace(document, predicates=predicates)

    def knows(self, layer: str) -> bool:
        """Whether the model fills this layer of a Document."""
        has_head = layer != "arguments" or self.config.argument_size > 0
        return has_head and (self.config.trained_layers is None or layer in self.config.trained_layers)


def annotated_layers(documents: Iterable[Document]) -> set[str]:
    """Name the layers that these Documents would teach, as `trained_layers` does."""
    layers = set()
    for document in documents:
        for predicate in document.predicates:
            layers |= {
                name for name in ("clause", "zero_pronouns", "arguments") if getattr(predicate, name) is not None
            }
            if not document.partial:
                layers.add("predicates")
    return layers


def _read(window: PassageWindow, rows: Sequence[Sequence[float]]) -> Iterator[tuple[Reading, Span]]:
    """Yield each predicate's reading, and the clause chosen for it together with the others of its sentence."""
    (excerpt,) = window.excerpts
    offsets = excerpt.offsets().tolist()
    ends = list(accumulate(piece.span.end - piece.span.start for piece in excerpt.pieces))
    for index, piece_rows in groupby((row for row in rows if row[0] >= 0), key=lambda row: bisect_right(ends, row[0])):
        if not (piece := excerpt.pieces[index]).is_context:
            group = [read_row(row, offsets, excerpt.document.text, piece.sentence) for row in piece_rows]
            yield from zip(group, choose_clauses([r.predicate for r in group], [r.clauses for r in group]), strict=True)
