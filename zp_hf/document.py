"""The domain model. Gold data and predictions are the same `Document`.

Offsets are string indices into the unchanged text, end exclusive. A layer that was not annotated or not predicted is
`None`; an empty list means "none here".
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

from zp_hf.errors import ZpError, check_version
from zp_hf.labels import PronounType, Role, ZeroPronoun

if TYPE_CHECKING:
    from zp_hf.restoration import Insertion

FORMAT_VERSION = 1
"""Of the JSON form. A document that states no `version` has version 1."""


class PredicateKind(StrEnum):
    """The part of speech that heads a clause."""

    VERB = "verb"
    I_ADJECTIVE = "i-adjective"
    NA_ADJECTIVE = "na-adjective"
    NOMINAL = "nominal"


class Case(StrEnum):
    """The case of an argument."""

    NOMINATIVE = "ガ"
    ACCUSATIVE = "ヲ"
    DATIVE = "ニ"
    SECOND_NOMINATIVE = "ガ２"


class Exophor(StrEnum):
    """A referent that the text does not mention."""

    AUTHOR = "author"
    READER = "reader"
    UNSPECIFIED = "unspecified"


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `text[start:end]`."""

    start: int
    end: int

    def shift(self, by: int) -> Self:
        """Move the span, and all that it holds, `by` characters to the right."""
        return replace(self, start=self.start + by, end=self.end + by)

    def holds(self, other: Span) -> bool:
        """Whether all of `other` lies within this span."""
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, slots=True)
class Sentence(Span):
    """A sentence, with the ID that its corpus gives it."""

    id: str | None = None


@dataclass(frozen=True, slots=True)
class Argument:
    """What fills one case of a predicate: a span of the text, or an exophor.

    Gold data may list several for one case, such as the mentions of one entity. Any of them is right, and the first
    says whether the case is omitted.
    """

    case: Case
    omitted: bool
    start: int | None = None
    end: int | None = None
    text: str | None = None
    exophor: Exophor | None = None
    score: float | None = None

    def shift(self, by: int) -> Self:
        """Move the argument `by` characters to the right."""
        if self.start is None or self.end is None:
            return self
        return replace(self, start=self.start + by, end=self.end + by)


@dataclass(frozen=True, slots=True)
class Predicate(Span):
    """The head word of a clause, and what the clause leaves out.

    `known_cases` is for gold data whose `arguments` speak of only some cases.
    """

    text: str
    clause: Span | None = None
    zero_pronouns: list[ZeroPronoun] | None = None
    arguments: list[Argument] | None = None
    kind: PredicateKind | None = None
    known_cases: list[Case] | None = None

    def by_case(self) -> dict[Case, list[Argument]]:
        """Give the arguments of each case that is known, with an empty list where the predicate takes none."""
        if self.arguments is None:
            return {}
        cases = Case if self.known_cases is None else self.known_cases
        return {case: [argument for argument in self.arguments if argument.case == case] for case in cases}

    @property
    def is_labelled(self) -> bool:
        """Whether an answer can be scored against it: its zero pronouns are known, and their clause if it has any."""
        return self.zero_pronouns is not None and (self.clause is not None or not self.zero_pronouns)

    def shift(self, by: int) -> Self:
        return replace(
            self,
            start=self.start + by,
            end=self.end + by,
            clause=self.clause and self.clause.shift(by),
            arguments=self.arguments and [argument.shift(by) for argument in self.arguments],
        )


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its sentences and predicates, each in the order of the text.

    `partial` is for gold data that does not mark every predicate as the treebanks do.
    """

    id: str | None
    text: str
    sentences: list[Sentence] = field(default_factory=list)
    predicates: list[Predicate] = field(default_factory=list)
    partial: bool = False

    @classmethod
    def join(cls, id: str | None, parts: Iterable[Document]) -> Self:
        """Put documents one after the other, each on a new line."""
        texts: list[str] = []
        sentences: list[Sentence] = []
        predicates: list[Predicate] = []
        offset = 0
        for part in parts:
            texts.append(part.text)
            sentences += (sentence.shift(offset) for sentence in part.sentences)
            predicates += (predicate.shift(offset) for predicate in part.predicates)
            offset += len(part.text) + 1
        return cls(id, "\n".join(texts), sentences, predicates)

    def by_sentence(self) -> list[tuple[Sentence, list[Predicate]]]:
        """Pair each sentence with the predicates that start in it."""
        starts = [sentence.start for sentence in self.sentences]
        groups: list[tuple[Sentence, list[Predicate]]] = [(sentence, []) for sentence in self.sentences]
        for predicate in self.predicates:
            groups[bisect_right(starts, predicate.start) - 1][1].append(predicate)
        return groups

    def text_of(self, span: Span) -> str:
        """Give the characters of a span."""
        return self.text[span.start : span.end]

    def restore(self, threshold: float | None = None, author: str | None = None, reader: str | None = None) -> str:
        """Give the text with its omitted arguments written back. It only inserts.

        Args:
            threshold: The least score of an argument that is written. The default aims at 80% precision.
            author: What to call the author, instead of the text's own word or 私.
            reader: What to call the reader, instead of the text's own word or あなた.
        """
        from zp_hf.restoration import insert

        return insert(self.text, self.insertions(threshold, author, reader))

    def insertions(
        self, threshold: float | None = None, author: str | None = None, reader: str | None = None
    ) -> list[Insertion]:
        """List what `restore` inserts, and where."""
        from zp_hf.restoration import THRESHOLD, find_insertions

        return find_insertions(self, THRESHOLD if threshold is None else threshold, author, reader)

    def to_dict(self) -> dict[str, Any]:
        """Give the JSON form. The fields that only gold data has stand in it only where they are set."""
        return _to_json(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read the JSON form, and check every span against the text."""
        if not isinstance(data, Mapping):
            raise ZpError(
                f"a Document's JSON form is an object, not a {type(data).__name__}. Give what to_dict() does."
            )
        try:
            check_version(data.get("version", 1), FORMAT_VERSION, "it")
            document = cls(
                data.get("id"),
                data["text"],
                [Sentence(**sentence) for sentence in data["sentences"]],
                [_read_predicate(**predicate) for predicate in data["predicates"]],
                bool(data.get("partial")),
            )
            document.check()
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = f"the field {error} is missing" if isinstance(error, KeyError) else error
            remedy = "" if isinstance(error, ZpError) else ". Correct the field."
            raise ZpError(f"document {data.get('id')!r}: {cause}{remedy}") from None
        return document

    def check(self) -> None:
        """Raise `ZpError` unless each span lies in the text and spells its `text`, and each predicate in a sentence."""
        if not isinstance(self.text, str):
            raise ZpError("its text is no string. Correct it.")
        for before, sentence in zip([Sentence(0, 0), *self.sentences], self.sentences, strict=False):
            self._check_span("sentence", sentence.start, sentence.end)
            if sentence.start < before.end:
                raise ZpError(f"the sentence at {sentence.start}:{sentence.end} is out of order. Correct its offsets.")
        for first, second in pairwise(self.predicates):
            if second.start < first.start:
                raise ZpError(f"the predicate at {second.start}:{second.end} is out of order. Sort the predicates.")
        starts = [sentence.start for sentence in self.sentences]
        for predicate in self.predicates:
            self._check_span("predicate", predicate.start, predicate.end, str(predicate.text))
            index = bisect_right(starts, predicate.start) - 1
            if index < 0 or predicate.end > self.sentences[index].end:
                raise ZpError(f"the predicate at {predicate.start}:{predicate.end} is in no one sentence. Correct it.")
            if clause := predicate.clause:
                self._check_span("clause", clause.start, clause.end)
                if not (self.sentences[index].holds(clause) and clause.holds(predicate)):
                    raise ZpError(
                        f"the clause at {clause.start}:{clause.end} must hold its predicate and lie in its sentence."
                    )
            for argument in predicate.arguments or []:
                self._check_argument(predicate, argument)

    def _check_argument(self, predicate: Predicate, argument: Argument) -> None:
        place = f"the {argument.case} of the predicate at {predicate.start}:{predicate.end}"
        if not isinstance(argument.omitted, bool) or not isinstance(argument.score, float | int | None):
            raise ZpError(f"{place} needs true or false as `omitted`, and a number or null as `score`. Correct it.")
        if predicate.known_cases is not None and argument.case not in predicate.known_cases:
            raise ZpError(f"{place} is none of its known_cases. Add the case there.")
        if argument.exophor is None:
            self._check_span("argument", argument.start, argument.end, argument.text)
        elif (argument.start, argument.end) != (None, None):
            raise ZpError(f"{place} is both a span and an exophor. Make one of them null.")

    def _check_span(self, name: str, start: int | None, end: int | None, text: str | None = None) -> None:
        if not (isinstance(start, int) and isinstance(end, int)):
            raise ZpError(f"the {name} has the offsets {start!r} and {end!r}. Write them as whole numbers.")
        if not 0 <= start < end <= len(self.text):
            raise ZpError(f"the {name} at {start}:{end} is no span of the {len(self.text)}-character text. Correct it.")
        if text is not None and self.text[start:end] != text:
            raise ZpError(
                f"the {name} at {start}:{end} is {self.text[start:end]!r}, not {text!r}. Correct its offsets."
            )


def _to_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_to_json(item) for item in value]
    if isinstance(value, StrEnum):
        return value.value
    if names := getattr(value, "__dataclass_fields__", None):
        optional = _GOLD_FIELDS.get(type(value), {})
        items = ((name, getattr(value, name)) for name in names)
        return {name: _to_json(item) for name, item in items if optional.get(name, ...) is not item}
    return value


_GOLD_FIELDS: dict[type, dict[str, Any]] = {
    Sentence: {"id": None},
    Predicate: {"kind": None, "known_cases": None},
    Document: {"partial": False},
}


def _read_predicate(
    clause: Mapping[str, int] | None = None,
    zero_pronouns: list[Any] | None = None,
    arguments: list[Any] | None = None,
    kind: str | None = None,
    known_cases: list[str] | None = None,
    **span: Any,
) -> Predicate:
    return Predicate(
        **span,
        clause=None if clause is None else Span(**clause),
        zero_pronouns=None
        if zero_pronouns is None
        else [ZeroPronoun(**z | {"type": PronounType(z["type"]), "role": Role(z["role"])}) for z in zero_pronouns],
        arguments=None
        if arguments is None
        else [
            Argument(**a | {"case": Case(a["case"]), "exophor": a.get("exophor") and Exophor(a["exophor"])})
            for a in arguments
        ],
        kind=None if kind is None else PredicateKind(kind),
        known_cases=None if known_cases is None else [Case(case) for case in known_cases],
    )
