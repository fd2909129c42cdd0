"""The targets and the answers of the head that finds arguments."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.processing import Threshold
from zp_hf.schema import BASIC
from zp_hf.spans import Argument, Predicate

_ARRAYS = (
    *("argument_exophors", "argument_starts", "argument_ends"),
    *("argument_scores", "no_argument_scores", "omitted_scores"),
)


class ArgumentProcessor(HeadProcessor):
    """The cases and the exophors are those of the settings, in their order."""

    layer = "arguments"
    by_character = ("right_ends", "phrase_starts")

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        """Give the right choices of each predicate and case, whether it is omitted, and where each phrase starts.

        A case has no right choice if it is not annotated, or if its argument lies outside the window. Where it has no
        argument, an exophor that the data does not know may be right too.
        """
        cases, choices = self.settings.cases, [None, *self.settings.exophors]
        predicates: list[tuple[Predicate, dict[int, int], list[bool]]] = []
        length = 0
        for excerpt in window.excerpts:
            positions = {offset: position for position, offset in enumerate(excerpt.offsets().tolist(), length)}
            unmarked = [choice not in excerpt.document.exophors for choice in choices]
            predicates += ((p, positions, unmarked) for piece in excerpt.pieces for p in piece.predicates)
            length += len(positions)
        right, ends = (np.zeros((len(predicates), len(cases), size), bool) for size in (len(choices), length))
        omitted, starts = np.full(right.shape[:2], IGNORED), np.full(length, IGNORED)
        for index, (predicate, positions, unmarked) in enumerate(predicates):
            for case, listed in (item for item in predicate.by_case().items() if item[0] in cases):
                place, arguments = (index, cases.index(case)), [a for a in listed if a.exophor in choices]
                right[place] = False if arguments else unmarked
                # Where the clause states its argument, the entity's other mentions are not to be learnt as antecedents.
                for argument in (argument for argument in arguments if argument.omitted == arguments[0].omitted):
                    omitted[place] = argument.omitted
                    if argument.start is None or argument.end is None:
                        right[place][choices.index(argument.exophor)] = True
                    elif (last := positions.get(argument.end - 1)) is not None:
                        ends[place][last] = True
                        starts[last] = positions.get(argument.start, IGNORED)
        return {"right_choices": right, "right_ends": ends, "omitted": omitted, "phrase_starts": starts}

    def decode(self, found: Found) -> list[list[Argument]]:
        return [list(self._arguments(found, entries)) for entries in found.each(*_ARRAYS)]

    def _arguments(self, found: Found, entries: Sequence[Any]) -> Iterator[Argument]:
        for case, exophor, first, last, score, none, omitted in zip(self.settings.cases, *entries, strict=True):
            if score > none and exophor >= 0:
                yield Argument(case, True, exophor=self.settings.exophors[exophor], score=score)
            elif score > none:
                start, end = found.offsets[first], found.offsets[last] + 1
                yield Argument(
                    case, omitted > 0.5 or end <= found.sentence.start, start, end, found.text[start:end], None, score
                )

    def annotate(self, document: Document, values: Sequence[list[Argument]], threshold: Threshold) -> Document:
        document, (cases, exophors) = document.with_layer(self.layer, values), self.settings.labels
        if cases != BASIC.cases:
            document = document.with_layer("known_cases", (list(cases) for _ in values))
        return replace(document, known_exophors=None if exophors == BASIC.exophors else list(exophors))
