"""What a teacher hands to a student: its answers, and how likely it finds each of their rivals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.encoding.windows import Excerpt

Answer = str | int | None
"""A name such as an exophor's, the offset where a phrase ends, or nothing."""
Chances = Sequence[tuple[Answer, float]]

SETTLED = 0.997
"""A question whose answer is this surely nothing is not noted."""
_TEMPERATURE = 1.5  # a model that has seen its data several times is surer than it is right
_LEAST = 0.01
_ROW = np.dtype([("end", "<i4"), ("slot", "<i2"), ("answer", "<i4"), ("chance", "<f2")])


class Beliefs(Struct, frozen=True, gc=False):
    """One head's probabilities, for each of the `slots` of each predicate or noun. A slot with none is empty.

    They are packed, since a student holds tens of millions. An answer below zero counts the `names` from their end.
    """

    slots: Sequence[str]
    names: Sequence[str]
    rows: bytes

    @classmethod
    def of(cls, slots: Sequence[str], names: Sequence[str], answers: Iterable[tuple[int, str, Chances]]) -> Self:
        """Soften and pack the chances of each slot, given with its head's end and in the order of those ends."""
        rows, numbers = [], {name: index - len(names) for index, name in enumerate(names)}
        for end, slot, chances in answers:
            softened = [(answer, chance ** (1 / _TEMPERATURE)) for answer, chance in chances]
            total, number = sum(chance for _, chance in softened), slots.index(slot)
            rows += [
                (end, number, numbers[answer] if isinstance(answer, str) else answer or 0, chance / total)
                for answer, chance in softened
                if chance >= _LEAST * total
            ]
        return cls(slots, names, np.array(rows, _ROW).tobytes())

    def within(self, excerpt: Excerpt) -> dict[int, dict[str, list[tuple[Answer, float]]]]:
        """Give the chances of the heads that an excerpt answers for, by each head's end and by slot."""
        rows, spans = np.frombuffer(self.rows, _ROW), [own.span for own in excerpt.pieces if not own.is_context]
        first, last = rows["end"].searchsorted((spans[0].start, spans[-1].end), side="right")
        found = defaultdict[int, dict[str, list[tuple[Answer, float]]]](dict)
        for end, slot, answer, chance in rows[first:last].tolist():
            named = self.names[answer] if answer < 0 else answer or None
            found[end].setdefault(self.slots[slot], []).append((named, chance))
        return found


class Lesson(Document, frozen=True):
    """A Document that an analyser fills with its `beliefs` too, by layer. It lists all nouns, as gold data does."""

    beliefs: dict[str, Beliefs] = field(default_factory=dict)

    def believing(self, layer: str, beliefs: Beliefs) -> Self:
        """Add one layer's beliefs."""
        return replace(self, beliefs=self.beliefs | {layer: beliefs})

    def check(self) -> None:
        """A model made it, and checking millions of its spans would take minutes."""


def beliefs_of(document: Document, layer: str) -> Beliefs | None:
    """Give a teacher's beliefs about a layer, or None if there are only answers to learn."""
    return document.beliefs.get(layer) if isinstance(document, Lesson) else None
