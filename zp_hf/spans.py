"""The parts of a Document.

Offsets are string indices into the unchanged text, end exclusive. A layer that was not annotated or not predicted is
`None`; an empty list means "none here".
"""

from collections.abc import Sequence

from msgspec import field

from zp_hf.schema import BASIC, BRIDGING, NULL, Part, PredicateKind, ZeroPronoun

OPAQUE = "X"
"""What a model reads in place of code or an address."""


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
    """A sentence, with the ID that its corpus gives it.

    Those of one table `cell` share a number, and are read apart from all others. Nothing is restored in a `heading`.
    """

    id: str | int | None = None
    cell: int | None = None
    heading: bool = False


class Markup(Span, frozen=True):
    """What is no prose within a sentence, such as ruby, a tag or a line end. A model `reads` other text in its place.

    One that `opens` something, as the bracket of a link does, is never parted from what follows it.
    """

    reads: str = ""
    opens: bool = False


class Turn(Span, frozen=True):
    """What one speaker says, without the label that names them. A message that has a name keeps its `role` too."""

    speaker: str
    role: str | None = None


class Mention(Span, frozen=True, kw_only=True):
    """A noun phrase. In an entity, its `score` is the probability of its link to an earlier mention."""

    score: float | None = None


class Phrase(Span, frozen=True):
    """A base phrase of a corpus in KNP format. It depends on the one that stands `head` phrases after it, if any."""

    head: int | None = None


class Argument(Part, frozen=True):
    """What fills one case of a predicate: a span of the text, or an exophor.

    Gold data may list several for one case, such as the mentions of one entity. Any of them is right, and the first
    says whether the case is omitted. If all are `optional`, giving no argument is right too. A `part` is one
    of several coordinated phrases: it counts as right, but a model is taught the whole.
    """

    case: str
    omitted: bool
    start: int | None = NULL
    end: int | None = NULL
    text: str | None = NULL
    exophor: str | None = NULL
    score: float | None = NULL
    optional: bool = False
    part: bool = False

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

    @property
    def cases(self) -> Sequence[str]:
        """The cases that its arguments speak of."""
        return _known(self, BASIC.cases)

    def by_case(self) -> dict[str, list[Argument]]:
        """Give the arguments of each case that is known, with an empty list where the predicate takes none."""
        return _by_case(self)

    @property
    def is_labelled(self) -> bool:
        """Whether its zero pronouns are known, and their clause if it has any."""
        return self.zero_pronouns is not None and (self.clause is not None or not self.zero_pronouns)


class Noun(Mention, frozen=True):
    """A noun with the arguments of the event that it names, or with what it belongs to as the case ノ.

    `known_cases` are those of a predicate and ノ unless they are listed. Gold data marks each `event` noun.
    """

    text: str
    arguments: list[Argument] | None = NULL
    known_cases: list[str] | None = None
    event: bool = False

    @property
    def cases(self) -> Sequence[str]:
        """The cases that its arguments speak of."""
        return _known(self, (*BASIC.cases, BRIDGING))

    def by_case(self) -> dict[str, list[Argument]]:
        """Give the arguments of each case that is known."""
        return _by_case(self)


def _known(head: Predicate | Noun, usual: Sequence[str]) -> Sequence[str]:
    return () if head.arguments is None else usual if head.known_cases is None else head.known_cases


def _by_case(head: Predicate | Noun) -> dict[str, list[Argument]]:
    return {case: [own for own in head.arguments or () if own.case == case] for case in head.cases}


class Entity(Part, frozen=True):
    """The `mentions` of one thing, in the order of the text, and its `exophor` as of the first of them.

    Gold data may list phrases that are `near` to naming it, as a kind does one of its members.
    """

    mentions: list[Mention]
    exophor: str | None = NULL
    near: list[Mention] = field(default_factory=list)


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
