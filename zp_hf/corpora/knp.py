"""Read a document in KNP format, as KWDLC has them, into a Document with arguments."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, zip_longest

import rhoknp
from msgspec.structs import replace
from rhoknp.cohesion import ArgumentType, EndophoraArgument, ExophoraArgument, ExophoraReferentType, RelMode

from zp_hf.corpora.knp_phrases import extent, find_noun_phrase, find_predicate, is_event_noun, is_noun
from zp_hf.document import Document
from zp_hf.schema import BASIC, BRIDGING, Case, Labels
from zp_hf.spans import Argument, Entity, Mention, Noun, Phrase, Predicate, Sentence, Span

EXOPHORS = {
    ExophoraReferentType.WRITER: "author",
    ExophoraReferentType.READER: "reader",
    ExophoraReferentType.UNSPECIFIED_PERSON: "unspecified",
    ExophoraReferentType.UNSPECIFIED_MATTER: "unspecified_thing",
    ExophoraReferentType.UNSPECIFIED_SITUATION: "unspecified_situation",
}
"""As in published work, an exophor that is not asked for counts as no argument."""
_ALSO = {Case.NOMINATIVE.value: ["判ガ"], BRIDGING: ["ノ？"]}  # right answers that are not asked for
_LONGEST_WHOLE = 40  # characters; a longer list is named by any of its members
_OMITTED = (ArgumentType.OMISSION, ArgumentType.EXOPHORA)


@dataclass(frozen=True)
class KnpText:
    """One document in KNP format, and how its base phrases lie in the text, which has a sentence on each line."""

    id: str
    parsed: rhoknp.Document
    labels: Labels
    joins_conjuncts: bool = True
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

    @cached_property
    def nouns(self) -> list[Noun]:
        """Every noun, with or without arguments."""
        kinds = {phrase.global_index: predicate.kind for phrase, predicate in self.predicates}
        cases, nouns = [*self.labels.cases, BRIDGING], []
        known = None if self.labels.cases == BASIC.cases else cases
        for phrase in self.parsed.base_phrases:
            if is_noun(phrase, kind := kinds.get(phrase.global_index)):
                span, tagged = self._mention(phrase), {tag.type.rstrip("≒？") for tag in phrase.rel_tags}
                own = [case for case in (cases if kind is None else [BRIDGING]) if case in tagged]
                arguments = [argument for case in own for argument in self._arguments(phrase, None, case)]
                text = self.text[span.start : span.end]
                nouns.append(Noun(span.start, span.end, text, arguments, known, is_event_noun(phrase, kind)))
        return nouns

    def _entities(self) -> list[Entity]:
        entities = []
        for _, entity in sorted({e.eid: e for phrase in self.parsed.base_phrases for e in phrase.entities_all}.items()):
            exophor = EXOPHORS.get(entity.exophora_referent.type) if entity.exophora_referent else None
            exophor = exophor if exophor in self.labels.exophors else None
            mentions, near = (
                sorted(map(self._mention, own), key=lambda m: m.end)
                for own in (entity.mentions, entity.mentions_nonidentical)
            )
            if len(mentions) + len(near) + bool(exophor) > 1:
                entities.append(Entity(mentions, exophor, near))
        return sorted(entities, key=lambda entity: (entity.mentions or entity.near)[0].end)

    def _mention(self, phrase: rhoknp.BasePhrase) -> Mention:
        span = self._placed(phrase, find_noun_phrase(phrase))
        return Mention(span.start, span.end)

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
        document = Document(self.id, self.text, sentences, [p for _, p in self.predicates], True, exophors, phrases)
        return replace(document, nouns=self.nouns, entities=self._entities())

    def _placed(self, phrase: rhoknp.BasePhrase, span: Span) -> Span:
        return span.shift(self._origins[phrase.sentence.index])

    def _arguments(self, phrase: rhoknp.BasePhrase, span: Span | None, case: str) -> list[Argument]:
        """List the annotated arguments, direct ones first, then the other mentions that cohesion-tools accepts.

        That scorer asks only for the annotated ones, and takes the case to be omitted if the first of them is.
        """
        names, pas = [case, *_ALSO.get(case, ())], phrase.pas
        annotated, *others = (pas.get_arguments(name, relax=False) for name in names)
        nearly = pas.get_arguments(f"{case}≒", relax=False)
        found = [argument for name in names for argument in pas.get_arguments(name, include_nonidentical=True)]
        if span and found and not (annotated or any(others)):
            self.nonidentical.add((span.start, case))
        # rhoknp keeps an entity's mentions in a set, whose order differs from run to run.
        found.sort(key=lambda a: (a not in annotated and a not in nearly, a.type in _OMITTED, _rank(a)))
        needed = list(filter(None, (self._argument(phrase, case, argument) for argument in annotated)))
        arguments = dict.fromkeys(filter(None, (self._argument(phrase, case, argument) for argument in found)))
        listed = [a if a in needed and a.omitted >= needed[0].omitted else replace(a, optional=True) for a in arguments]
        return self._joined(phrase, case, listed) if self.joins_conjuncts else listed

    def _joined(self, phrase: rhoknp.BasePhrase, case: str, arguments: list[Argument]) -> list[Argument]:
        """Let the last of the phrases that are joined by AND, in one sentence, start where the first does."""
        tags = [tag for tag in phrase.rel_tags if tag.type == case]
        tags = [tag for tag, after in zip_longest(tags, tags[1:]) if RelMode.AND in (tag.mode, after and after.mode)]
        phrases = {(own.sentence.sid, own.index): own for own in self.parsed.base_phrases} if tags else {}
        if not (found := [phrases.get((tag.sid or "", tag.base_phrase_index or 0)) for tag in tags]) or None in found:
            return arguments
        *parts, last = sorted((self._mention(own) for own in found if own), key=lambda mention: mention.end)
        start, head = min(part.start for part in (*parts, last)), self._placed(phrase, extent(phrase))
        if (
            "\n" in (text := self.text[start : last.end])
            or (start < head.end and head.start < last.end)
            or len(text) > _LONGEST_WHOLE
        ):
            return arguments
        ends = {part.end for part in parts}
        return [
            replace(a, start=start, text=text) if a.end == last.end else replace(a, part=a.end in ends)
            for a in arguments
        ]

    def _argument(
        self, predicate: rhoknp.BasePhrase, case: str, argument: EndophoraArgument | ExophoraArgument
    ) -> Argument | None:
        if isinstance(argument, ExophoraArgument):
            exophor = EXOPHORS.get(argument.exophora_referent.type)
            return Argument(case, True, exophor=exophor) if exophor in self.labels.exophors else None
        phrase = argument.base_phrase
        if phrase is predicate or phrase.sentence.index > predicate.sentence.index:
            return None
        span = self._mention(phrase)
        omitted = argument.type in _OMITTED
        return Argument(case, omitted, span.start, span.end, self.text[span.start : span.end])


def _rank(argument: EndophoraArgument | ExophoraArgument) -> int:
    if isinstance(argument, ExophoraArgument):
        return list(ExophoraReferentType).index(argument.exophora_referent.type) - len(ExophoraReferentType)
    return argument.base_phrase.global_index
