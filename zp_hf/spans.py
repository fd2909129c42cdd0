"""The parts of a Document.

Offsets are string indices into the unchanged text, end exclusive. A layer that was not annotated or not predicted is
`None`; an empty list means "none here".
"""

from __future__ import annotations

from zp_hf.schema import BASIC, NULL, Part, PredicateKind, ZeroPronoun


class Span(Part, frozen=True):
    """The characters `text[start:end]`."""

    start: int
    end: int

    def shift(self, by: int) -> Span:
        """Give these offsets, `by` characters to the right."""
        return Span(self.start + by, self.end + by)

    def holds(self, other: Span) -> bool:
        """Whether all of `other` lies within this span."""
        return self.start <= other.start and other.end <= self.end


class Sentence(Span, frozen=True):
    """A sentence, with the ID that its corpus gives it."""

    id: str | int | None = None


class Phrase(Span, frozen=True):
    """A base phrase of a corpus in KNP format. It depends on the one that stands `head` phrases after it, if any."""

    head: int | None = None


class Argument(Part, frozen=True):
    """What fills one case of a predicate: a span of the text, or an exophor.

    Gold data may list several for one case, such as the mentions of one entity. Any of them is right, and the first
    says whether the case is omitted. If all are `optional`, giving no argument is right too.
    """

    case: str
    omitted: bool
    start: int | None = NULL
    end: int | None = NULL
    text: str | None = NULL
    exophor: str | None = NULL
    score: float | None = NULL
    optional: bool = False

    @property
    def span(self) -> Span | None:
        """Its offsets, or None for an exophor."""
        return None if self.start is None or self.end is None else Span(self.start, self.end)


class Predicate(Span, frozen=True):
    """The head word of a clause, and what the clause leaves out.

    `arguments` speak of the `known_cases`, which are ガ, ヲ, ニ and ガ２ unless they are listed.
    """

    text: str
    clause: Span | None = NULL
    zero_pronouns: list[ZeroPronoun] | None = NULL
    arguments: list[Argument] | None = NULL
    kind: PredicateKind | None = None
    known_cases: list[str] | None = None

    def by_case(self) -> dict[str, list[Argument]]:
        """Give the arguments of each case that is known, with an empty list where the predicate takes none."""
        if self.arguments is None:
            return {}
        cases = BASIC.cases if self.known_cases is None else self.known_cases
        return {case: [argument for argument in self.arguments if argument.case == case] for case in cases}

    @property
    def is_labelled(self) -> bool:
        """Whether its zero pronouns are known, and their clause if it has any."""
        return self.zero_pronouns is not None and (self.clause is not None or not self.zero_pronouns)


class Answer(Span, frozen=True):
    """The words that answer a question."""

    text: str
    score: float | None = NULL


class Question(Part, frozen=True):
    """A question about the text, in words. Any of its `answers` is right. `case` is the one that it asks for."""

    text: str
    answers: list[Answer] | None = NULL
    id: str | int | None = None
    case: str | None = None
