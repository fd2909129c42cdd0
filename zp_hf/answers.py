"""What a model says of one predicate, before and after the null threshold."""

from dataclasses import dataclass
from typing import Self

from zp_hf.document import Exophor, Predicate, Span
from zp_hf.labels import NONE, to_label


@dataclass(frozen=True, slots=True)
class Answer:
    """The clause of a predicate if it has a zero pronoun, and its class. A detection-only model names no class."""

    clause: Span | None
    label: str | None

    @classmethod
    def of(cls, predicate: Predicate, origin: int = 0) -> Self:
        """Read the answer off a labelled predicate. The clause's offsets count from `origin`."""
        clause = predicate.clause if predicate.zero_pronouns else None
        return cls(clause and clause.shift(-origin), to_label(predicate.zero_pronouns or []))


@dataclass(frozen=True, slots=True)
class Candidate:
    """The best answer supposing that there is a zero pronoun, and by how much its score passes the null score."""

    answer: Answer
    margin: float
    probability: float
    """Of the class, or of the span if there are no classes."""

    def decide(self, threshold: float) -> Answer:
        """Keep the answer unless its margin is below the threshold."""
        return self.answer if self.margin >= threshold else Answer(None, self.answer.label and NONE)


@dataclass(frozen=True, slots=True)
class Reply:
    """A reader's answer to a question: a span of the text, or else the author or the reader, with no offsets."""

    text: str
    start: int | None
    end: int | None
    exophor: Exophor | None
    score: float
