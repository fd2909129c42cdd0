"""A text with its layers, and the operations that need no knowledge of the language."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, Protocol, Self

from msgspec import field
from msgspec.structs import asdict, fields, replace

from zp_hf.schema import BASIC, NULL, Part
from zp_hf.spans import Entity, Markup, Noun, Phrase, Predicate, Question, Sentence, Span, Turn

type Move = Callable[[int, int, type[Part]], tuple[int, int]]
"""Takes a span's start, end and class, and gives its new start and end."""


_START = attrgetter("start")


class Annotation(Part, frozen=True):
    """The fields of a Document.

    Args:
        id: Whatever names the text.
        text: The unchanged text.
        sentences: In the order of the text. Models read nothing outside them.
        predicates: In the order of the text.
        partial: For gold data that does not mark every predicate as the treebanks do.
        known_exophors: Those that the arguments speak of, if not the author, the reader and an unspecified person.
        phrases: The base phrases of gold data in KNP format, which scoring goes by.
        questions: For a model that answers questions in words.
        turns: Who speaks, if the text is a conversation.
        nouns: Those that have arguments, in the order of their ends. Gold data in KNP format lists all.
        entities: What the text names more than once, and the exophors that it names at all.
        markup: What is no prose within the sentences, in the order of the text.
        thresholds: The least score for each kind of insertion, as the model was calibrated.
        false_predicates: Words that a reviewer has said are no predicate. Only reviewed Documents have this list.
        extra: The other fields of the JSON form, which zp_hf only carries along.
    """

    id: Any
    text: str
    sentences: list[Sentence] = field(default_factory=lambda: [])
    predicates: list[Predicate] = field(default_factory=lambda: [])
    partial: bool = False
    known_exophors: list[str] | None = None
    phrases: list[Phrase] | None = None
    questions: list[Question] | None = None
    turns: list[Turn] | None = NULL
    nouns: list[Noun] | None = NULL
    entities: list[Entity] | None = NULL
    markup: list[Markup] | None = None
    thresholds: dict[str, float] | None = None
    false_predicates: list[Span] | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def exophors(self) -> Sequence[str]:
        """The exophors that are known."""
        return BASIC.exophors if self.known_exophors is None else self.known_exophors

    def text_of(self, span: Span) -> str:
        """Give the characters of a span."""
        return self.text[span.start : span.end]

    def by_sentence(self) -> list[tuple[Sentence, list[Predicate]]]:
        """Pair each sentence with the predicates that start in it."""
        groups: list[tuple[Sentence, list[Predicate]]] = [(sentence, []) for sentence in self.sentences]
        for predicate in self.predicates:
            groups[index_at(self.sentences, predicate.start)][1].append(predicate)
        return groups

    def mentions(self) -> list[Noun]:
        """List the nouns by their ends. Where not all are listed, the mentions of entities count too."""
        named = (mention for entity in (() if self.phrases else self.entities or ()) for mention in entity.mentions)
        nouns = {m.end: Noun(m.start, m.end, self.text_of(m), None if self.nouns is None else []) for m in named}
        nouns |= {noun.end: noun for noun in self.nouns or ()}
        return [nouns[end] for end in sorted(nouns)]

    def with_layer(self, name: str, values: Iterable[Any]) -> Self:
        """Give each predicate a new value for one of its fields."""
        pairs = zip(self.predicates, values, strict=True)
        return replace(self, predicates=[replace(predicate, **{name: value}) for predicate, value in pairs])

    def unanswered(self) -> Self:
        """Keep only what a model is given: the text, its sentences and turns, and its bare predicates and questions."""
        predicates = [Predicate(predicate.start, predicate.end, predicate.text) for predicate in self.predicates]
        questions = self.questions and [replace(question, answers=None) for question in self.questions]
        layers: dict[str, Any] = {
            "questions": questions,
            "turns": self.turns,
            "markup": self.markup,
            "extra": self.extra,
        }
        return type(self)(self.id, self.text, self.sentences, predicates, **layers)

    def moved(self, text: str, move: Move) -> Self:
        """Carry every span of every layer over to another text. One that becomes empty is dropped."""
        return replace(_moved(self, text, move), text=text)

    @classmethod
    def join(cls, id: Any, parts: Sequence[Self]) -> Self:
        """Put documents one after the other, each on a new line. A layer that one of them lacks is null."""
        text = "\n".join(part.text for part in parts)

        def placed(part: Self, offset: int) -> dict[str, Any]:
            return asdict(part.moved(text, lambda start, end, _: (start + offset, end + offset)))

        owns = list(map(placed, parts, accumulate((len(part.text) + 1 for part in parts), initial=0), strict=False))
        names = [name for name in cls.__struct_fields__ if all(isinstance(own[name], list) for own in owns)]
        layers: dict[str, Any] = {name: list(chain.from_iterable(own[name] for own in owns)) for name in names}
        if any(part.known_exophors for part in parts):
            layers["known_exophors"] = [own for own in parts[0].exophors if all(own in p.exophors for p in parts)]
        return cls(id, text, partial=any(part.partial for part in parts), **layers)

    def only(self, sentences: list[Sentence]) -> Self:
        """Keep the text and these of its sentences. A case whose arguments all lie in the others becomes unknown."""

        def is_kept(part: Any) -> bool:
            return part.end is None or span_at(sentences, part.end - 1) is not None

        def narrowed(head: Any) -> Any:
            if all(map(is_kept, head.arguments or ())):
                return head
            known = [case for case, own in head.by_case().items() if not own or any(map(is_kept, own))]
            return replace(head, arguments=list(filter(is_kept, head.arguments)), known_cases=known)

        predicates, nouns = (own and [narrowed(h) for h in own if is_kept(h)] for own in (self.predicates, self.nouns))
        # An entity's first mention stays, since its exophor is as of that one.
        entities = self.entities and [
            replace(e, mentions=[*e.mentions[:1], *filter(is_kept, e.mentions[1:])]) for e in self.entities
        ]
        return replace(self, sentences=sentences, predicates=predicates, nouns=nouns, entities=entities)


class _Placed(Protocol):
    @property
    def start(self) -> int: ...


def index_at(spans: Sequence[_Placed], offset: int) -> int:
    """Find the last of some ordered spans that starts at or before an offset, or give -1."""
    return bisect_right(spans, offset, key=_START) - 1


def span_at(spans: Sequence[Span], offset: int) -> Span | None:
    """Find the one of some ordered spans that holds a character."""
    index = index_at(spans, offset)
    return spans[index] if index >= 0 and offset < spans[index].end else None


def _moved(part: Any, text: str, move: Move) -> Any:
    """A part in which nothing moves is kept, since most stay where they are when they are fitted to words."""
    changes: dict[str, Any] = {}
    if (start := getattr(part, "start", None)) is not None:
        first, last = move(start, part.end, type(part))
        if first >= last:
            return None
        if (first, last) != (start, part.end):
            changes = {"start": first, "end": last}
        if (words := getattr(part, "text", None)) and words != text[first:last]:
            changes["text"] = text[first:last]
    for name in _holders(part.__class__):
        if isinstance(own := getattr(part, name), list) and own and isinstance(own[0], Part):
            changes[name] = [new for item in own if (new := _moved(item, text, move)) is not None]
        elif isinstance(own, Part):
            changes[name] = _moved(own, text, move)
    return replace(part, **changes) if changes else part


@cache
def _holders(kind: type) -> list[str]:
    """Name the fields that may hold other parts."""
    return [own.name for own in fields(kind) if f"{Span.__module__}." in str(own.type)]
