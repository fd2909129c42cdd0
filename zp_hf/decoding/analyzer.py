"""Encode for the analyser, and decode its predicates, clauses, zero pronouns and arguments."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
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

# On a CPU, each new shape of a bf16 product compiles and caches a kernel, which costs training time and memory.
_FEW_SHAPES = dict.fromkeys(("input_ids", "attention_mask"), 8) | dict.fromkeys(
    ("char_tokens", "char_ids", "char_places", "char_sentences", "tags", "right_ends", "phrase_starts"), 32
)


class AnalyzerCodec(PassageCodec):
    """Its data are Documents."""

    @property
    def layers(self) -> Set[str]:
        return self._heads if self.config.trained_layers is None else self._heads & set(self.config.trained_layers)

    @property
    def _heads(self) -> set[str]:
        return {"predicates", "clause", "zero_pronouns"} | ({"arguments"} if self.config.argument_size else set())

    def note_taught(self, windows: Iterable[PassageWindow]) -> None:
        """Add to the config's `trained_layers` those that training on these windows teaches."""
        documents = {id(excerpt.document): excerpt.document for window in windows for excerpt in window.excerpts}
        taught = annotated_layers(documents.values()) & self._heads
        self.config.trained_layers = sorted(taught.union(self.config.trained_layers or ()))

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

    def decode(self, window: PassageWindow, reduced: Sequence[Sequence[float]]) -> list[tuple[Reading, Span]]:
        """Give each predicate's reading, and the clause chosen for it together with the others of its sentence."""
        (excerpt,) = window.excerpts
        offsets = excerpt.offsets().tolist()
        ends = list(accumulate(piece.span.end - piece.span.start for piece in excerpt.pieces))
        decoded: list[tuple[Reading, Span]] = []
        for index, rows in groupby((row for row in reduced if row[0] >= 0), key=lambda row: bisect_right(ends, row[0])):
            if not (piece := excerpt.pieces[index]).is_context:
                group = [read_row(row, offsets, excerpt.document.text, piece.sentence) for row in rows]
                clauses = choose_clauses([r.predicate for r in group], [r.clauses for r in group])
                decoded += zip(group, clauses, strict=True)
        return decoded

    def candidates(self, windows: Sequence[PassageWindow], outputs: Sequence[Any]) -> list[Candidate]:
        """Give the model's best answer for each labelled predicate."""
        candidates = []
        for gold, origin, reading, clause in self.readings(windows, outputs):
            if gold.is_labelled:
                answer = Answer.of(replace(gold, clause=clause, zero_pronouns=reading.pronouns), origin)
                candidates.append(Candidate(answer, reading.margin, prod(p.score or 0 for p in reading.pronouns)))
        return candidates

    def readings(
        self, windows: Sequence[PassageWindow], outputs: Sequence[Any]
    ) -> Iterator[tuple[Predicate, int, Reading, Span]]:
        """Yield each given predicate, the start of its sentence, what the model says of it and its chosen clause."""
        pairs = zip(given_predicates(windows), in_order(windows, outputs), strict=True)
        for (gold, origin), (reading, clause) in pairs:
            yield gold, origin, reading, clause

    def annotate(
        self, document: Document, windows: Sequence[PassageWindow], outputs: Sequence[Any], given: bool
    ) -> Document:
        readings = in_order(windows, outputs)
        spans = document.predicates if given else [reading.predicate for reading, _ in readings]
        clauses, pronouns, arguments = map(self.layers.__contains__, ("clause", "zero_pronouns", "arguments"))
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
