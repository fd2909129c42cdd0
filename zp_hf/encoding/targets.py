"""What the analyser should say of a window. Each layer that the data leaves null is `IGNORED`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zp_hf.document import Case, Exophor, Predicate, Span
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.passages import Excerpt, PassageWindow, Piece
from zp_hf.labels import SLOTS, to_slots

OUTSIDE, FIRST, INSIDE = range(3)
"""The tags that say whether a character is part of a predicate."""
CASES = tuple(Case)
"""There is an argument pointer for each of these. Saved models depend on the order, as on that of `CHOICES`."""
CHOICES = (None, *Exophor)
"""What an argument pointer may choose before the positions, each of which stands for a phrase that ends there."""
PADDING = {"predicates": -1} | dict.fromkeys(
    ("tags", "start_positions", "end_positions", "labels", "omitted", "phrase_starts"), IGNORED
)


def predicate_positions(window: PassageWindow) -> NDArray[np.int64]:
    """Give the first and last position of each given predicate."""
    rows = [_positions(p, piece, at) for _, piece, at in _placed(window) for p in piece.predicates]
    return np.array(rows, np.int64).reshape(-1, 2)


def identification_targets(window: PassageWindow) -> dict[str, ArrayLike]:
    """Give the tag of each character, and the clause and zero pronouns of each predicate."""
    rows, tags = [], []
    for excerpt, piece, position in _placed(window):
        marks = np.full(piece.span.end - piece.span.start, OUTSIDE)
        for predicate in piece.predicates:
            first, last = _positions(predicate, piece, 0)
            marks[first], marks[first + 1 : last + 1] = FIRST, INSIDE
            clause = _positions(predicate.clause, piece, position) if predicate.clause else [IGNORED] * 2
            slots = [IGNORED] * len(SLOTS) if predicate.zero_pronouns is None else to_slots(predicate.zero_pronouns)
            rows.append(clause + slots)
        tags.append(np.full_like(marks, IGNORED) if piece.is_context or excerpt.document.partial else marks)
    table = np.array(rows, np.int64).reshape(-1, 2 + len(SLOTS))
    return {
        "tags": np.concatenate(tags),
        "start_positions": table[:, 0],
        "end_positions": table[:, 1],
        "labels": table[:, 2:],
    }


def argument_targets(window: PassageWindow) -> dict[str, ArrayLike]:
    """Give the right choices of each predicate and case, whether it is omitted, and where each phrase starts.

    A case has no right choice if it is not annotated, or if its argument lies outside the window.
    """
    predicates: list[tuple[Predicate, dict[int, int]]] = []
    length = 0
    for excerpt in window.excerpts:
        offsets = excerpt.offsets().tolist()
        positions = {offset: position for position, offset in enumerate(offsets, length)}
        predicates += ((predicate, positions) for piece in excerpt.pieces for predicate in piece.predicates)
        length += len(offsets)
    right = np.zeros((len(predicates), len(CASES), len(CHOICES) + length), bool)
    omitted, starts = np.full(right.shape[:2], IGNORED), np.full(length, IGNORED)
    for row, (predicate, positions) in enumerate(predicates):
        for case, arguments in predicate.by_case().items():
            column = CASES.index(case)
            right[row, column, CHOICES.index(None)] = not arguments
            # Where the clause states its argument, the entity's other mentions are not to be learnt as antecedents.
            for argument in (argument for argument in arguments if argument.omitted == arguments[0].omitted):
                omitted[row, column] = argument.omitted
                if argument.start is None or argument.end is None:
                    right[row, column, CHOICES.index(argument.exophor)] = True
                elif (last := positions.get(argument.end - 1)) is not None:
                    right[row, column, len(CHOICES) + last] = True
                    starts[last] = positions.get(argument.start, IGNORED)
    choices, ends = np.split(right, [len(CHOICES)], axis=2)
    return {"right_choices": choices, "right_ends": ends, "omitted": omitted, "phrase_starts": starts}


def _placed(window: PassageWindow) -> Iterator[tuple[Excerpt, Piece, int]]:
    position = 0
    for excerpt in window.excerpts:
        for piece in excerpt.pieces:
            yield excerpt, piece, position
            position += piece.span.end - piece.span.start


def _positions(span: Span, piece: Piece, piece_position: int) -> list[int]:
    """Give the positions of the first and last character of a span that lie in the piece."""
    shift = piece_position - piece.span.start
    return [max(span.start, piece.span.start) + shift, min(span.end, piece.span.end) - 1 + shift]
