"""Read a document in KNP format, as KWDLC has them, into a Document with arguments."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import rhoknp
from msgspec.structs import replace
from rhoknp.cohesion import ArgumentType, EndophoraArgument, ExophoraArgument, ExophoraReferentType

from zp_hf.corpora.knp_phrases import extent, find_noun_phrase, find_predicate
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.schema import BASIC, Case, Labels
from zp_hf.spans import Argument, Phrase, Predicate, Sentence, Span

EXOPHORS = {
    ExophoraReferentType.WRITER: "author",
    ExophoraReferentType.READER: "reader",
    ExophoraReferentType.UNSPECIFIED_PERSON: "unspecified",
    ExophoraReferentType.UNSPECIFIED_MATTER: "unspecified_thing",
    ExophoraReferentType.UNSPECIFIED_SITUATION: "unspecified_situation",
}
"""As in published work, an exophor that is not asked for counts as no argument."""
_OMITTED = (ArgumentType.OMISSION, ArgumentType.EXOPHORA)


@dataclass(frozen=True)
class KnpText:
    """One document in KNP format, and how its base phrases lie in the text, which has a sentence on each line."""

    id: str
    parsed: rhoknp.Document
    labels: Labels
    nonidentical: set[tuple[int, str]] = field(default_factory=set)
    """The start of each predicate, with each case of it that is annotated only as nearly that case, with ≒."""

    @cached_property
    def _origins(self) -> list[int]:
        return [0, *accumulate(len(sentence.text) + 1 for sentence in self.parsed.sentences)]

    @cached_property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.parsed.sentences)

    @cached_property
    def predicates(self) -> list[tuple[rhoknp.BasePhrase, Predicate]]:
        """Each predicate, with its base phrase."""
        predicates, known = [], None if self.labels.cases == BASIC.cases else list(self.labels.cases)
        for phrase in self.parsed.base_phrases:
            if found := find_predicate(phrase):
                span = self._placed(phrase, found[0])
                arguments = [a for case in self.labels.cases for a in self._arguments(phrase, span, case)]
                text = self.text[span.start : span.end]
                predicates.append(
                    (phrase, Predicate(span.start, span.end, text, None, None, arguments, found[1], known))
                )
        return predicates

    def document(self) -> Document:
        """Give the Document. It is partial, because these corpora draw the line around predicates elsewhere."""
        sentences = [
            Sentence(
                origin, origin + len(sentence.text), sentence.sid if sentence.doc_id else f"{self.id}-{sentence.sid}"
            )
            for origin, sentence in zip(self._origins, self.parsed.sentences, strict=False)
            if sentence.text
        ]
        phrases = []
        for phrase in self.parsed.base_phrases:
            span, head = self._placed(phrase, extent(phrase)), phrase.parent_index
            phrases.append(Phrase(span.start, span.end, None if head in (None, -1) else (head or 0) - phrase.index))
        exophors = None if self.labels.exophors == BASIC.exophors else list(self.labels.exophors)
        return Document(self.id, self.text, sentences, [p for _, p in self.predicates], True, exophors, phrases)

    def _placed(self, phrase: rhoknp.BasePhrase, span: Span) -> Span:
        return span.shift(self._origins[phrase.sentence.index])

    def _arguments(self, phrase: rhoknp.BasePhrase, span: Span, case: str) -> list[Argument]:
        """List the annotated arguments, direct ones first, then the other mentions that cohesion-tools accepts.

        That scorer asks only for the annotated ones, and takes the case to be omitted if the first of them is.
        """
        names, pas = [case, "判ガ"] if case == Case.NOMINATIVE else [case], phrase.pas
        annotated, *others = (pas.get_arguments(name, relax=False) for name in names)
        nearly = pas.get_arguments(f"{case}≒", relax=False)
        found = [argument for name in names for argument in pas.get_arguments(name, include_nonidentical=True)]
        if found and not (annotated or any(others)):
            self.nonidentical.add((span.start, case))
        # rhoknp keeps an entity's mentions in a set, whose order differs from run to run.
        found.sort(key=lambda a: (a not in annotated and a not in nearly, a.type in _OMITTED, _rank(a)))
        needed = list(filter(None, (self._argument(phrase, case, argument) for argument in annotated)))
        arguments = dict.fromkeys(filter(None, (self._argument(phrase, case, argument) for argument in found)))
        return [a if a in needed and a.omitted >= needed[0].omitted else replace(a, optional=True) for a in arguments]

    def _argument(
        self, predicate: rhoknp.BasePhrase, case: str, argument: EndophoraArgument | ExophoraArgument
    ) -> Argument | None:
        if isinstance(argument, ExophoraArgument):
            exophor = EXOPHORS.get(argument.exophora_referent.type)
            return Argument(case, True, exophor=exophor) if exophor in self.labels.exophors else None
        phrase = argument.base_phrase
        if phrase is predicate or phrase.sentence.index > predicate.sentence.index:
            return None
        span = self._placed(phrase, find_noun_phrase(phrase))
        omitted = argument.type in _OMITTED
        return Argument(case, omitted, span.start, span.end, self.text[span.start : span.end])


def _rank(argument: EndophoraArgument | ExophoraArgument) -> int:
    if isinstance(argument, ExophoraArgument):
        return list(ExophoraReferentType).index(argument.exophora_referent.type) - len(ExophoraReferentType)
    return argument.base_phrase.global_index


@dataclass(frozen=True, slots=True)
class KnpSource:
    """One document, not yet parsed. `split` is the one that its file names. `is_named` if its sentence IDs name it."""

    id: str
    place: str
    text: str
    split: str | None = None
    is_named: bool = True

    def parse(self, labels: Labels = BASIC) -> KnpText:
        """rhoknp keeps entities in one table for all documents, so they are read at once."""
        logger, place = logging.getLogger("rhoknp"), f"{self.place}, document {self.id}"
        level = logger.level
        logger.setLevel(logging.ERROR)  # it warns a thousand times, of annotations that are not used here
        try:
            text = KnpText(self.id, rhoknp.Document.from_knp(self.text), labels)
            text.predicates  # noqa: B018
        except (ValueError, AssertionError, AttributeError, IndexError, KeyError) as error:
            raise ZpError(f"{place}: this is not KNP format ({error}). Correct it.") from None
        finally:
            logger.setLevel(level)
        sizes = {sentence.sid: len(sentence.base_phrases) for sentence in text.parsed.sentences}
        for phrase in text.parsed.base_phrases:
            for tag in (tag for tag in phrase.rel_tags if tag.sid is not None):
                if (tag.base_phrase_index or 0) >= sizes.get(tag.sid or phrase.sentence.sid, 0):
                    raise ZpError(f"{place}: {tag.to_fstring()} points at no phrase of it. Correct its sid and id.")
        return text
