"""What a QA model says of one predicate, before and after the null threshold."""

from dataclasses import dataclass

from zp_hf.document import Span
from zp_hf.labels import NONE


@dataclass(frozen=True, slots=True)
class Answer:
    """The clause of a predicate if it has a zero pronoun, and its class. A detection-only model names no class."""

    clause: Span | None
    label: str | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """The best answer supposing that there is a zero pronoun, and by how much its score passes the null score."""

    answer: Answer
    margin: float
    class_probability: float

    def decide(self, threshold: float) -> Answer:
        """Keep the answer unless its margin is below the threshold."""
        return self.answer if self.margin >= threshold else Answer(None, self.answer.label and NONE)
