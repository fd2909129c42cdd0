"""The targets and the answers of the heads that find the arguments of predicates and of nouns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Piece, Window
from zp_hf.japanese.voices import Voices
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.processing import Threshold
from zp_hf.schema import BASIC, BRIDGING
from zp_hf.spans import Argument, Mention, Noun, Span

_HOPELESS = 0.5  # a probability of nothing that no sum of other choices can pass


class Choices(NamedTuple):
    """One case's best argument, and the best choices with their probabilities: exophors, and the ends of phrases."""

    best: Argument
    rivals: list[tuple[str | int, float]]
    none: float
    is_omitted: bool
    sentence: Span


class CaseProcessor(HeadProcessor):
    """The cases and the exophors are those of the settings, in their order."""

    prefix: ClassVar[str]

    @property
    def cases(self) -> list[str]:
        return self.settings.cases

    def _heads(self, piece: Piece) -> Sequence[Any]:
        return piece.predicates

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        """Give the right choices of each head and case, whether it is omitted, and where each phrase starts.

        A case has no right choice if it is not annotated, or if its argument lies outside the window. Where it has no
        argument, an exophor that the data does not know may be right too.
        """
        cases, choices = self.cases, [None, *self.settings.exophors]
        heads = [
            (head, positions, [choice not in excerpt.document.exophors for choice in choices])
            for excerpt, positions in window.positions()
            for piece in excerpt.pieces
            for head in self._heads(piece)
        ]
        right, ends = (np.zeros((len(heads), len(cases), size), bool) for size in (len(choices), window.characters))
        omitted, starts = np.full(right.shape[:2], IGNORED), np.full(window.characters, IGNORED)
        for index, (head, positions, unmarked) in enumerate(heads):
            for case, listed in (item for item in head.by_case().items() if item[0] in cases):
                place = index, cases.index(case)
                arguments = [argument for argument in listed if argument.exophor in choices and not argument.part]
                right[place] = False if arguments else unmarked
                # Where the clause states its argument, the entity's other mentions are not to be learnt as antecedents.
                for argument in (argument for argument in arguments if argument.omitted == arguments[0].omitted):
                    omitted[place] = argument.omitted
                    if argument.start is None or argument.end is None:
                        right[place][choices.index(argument.exophor)] = True
                    elif (last := positions.get(argument.end - 1)) is not None:
                        ends[place][last] = True
                        starts[last] = positions.get(argument.start, IGNORED)
        own = {"right_choices": right, "right_ends": ends, "omitted": omitted, "phrase_starts": starts}
        return {f"{self.prefix}_{name}": array for name, array in own.items()}

    def decode(self, found: Found) -> list[list[Choices]]:
        names = (f"{self.prefix}_{name}" for name in ("none_scores", "choices", "scores", "starts", "omitted_scores"))
        return [list(self._choices(found, entries)) for entries in found.each(*names)]

    def _choices(self, found: Found, entries: Sequence[Any]) -> Iterator[Choices]:
        for case, none, choices, scores, first, omitted in zip(self.cases, *entries, strict=True):
            if none < _HOPELESS and (rivals := found.choices(self.settings.exophors, choices, scores)):
                (target, score), is_omitted = rivals[0], omitted > 0.5
                chosen = target if isinstance(target, str) else Span(found.offsets[first], target)
                best = _argument(found.text, case, chosen, score, is_omitted, found.sentence)
                yield Choices(best, rivals, none, is_omitted, found.sentence)

    def _decided(
        self, document: Document, heads: Sequence[Span], values: Sequence[list[Choices]]
    ) -> list[list[Argument]]:
        """Sum the choices that name one entity, and take the best of them if together they beat nothing."""
        voices, entities = Voices(document), document.entities or ()
        mentions = {mention.end: mention for entity in entities for mention in entity.mentions}
        numbers: dict[Any, int] = {m.end: number for number, entity in enumerate(entities) for m in entity.mentions}
        numbers |= {voices.person(e.exophor, e.mentions[0].end - 1): n for n, e in enumerate(entities) if e.mentions}
        numbers.pop(None, None)

        def decided(head: Span, own: Choices) -> Argument | None:
            groups: dict[Any, list[tuple[str | int, float]]] = defaultdict(list)
            for target, score in own.rivals:
                named = voices.person(target, head.end - 1) if isinstance(target, str) else target
                groups[numbers.get(named, (target,))].append((target, score))
            total, group = max(((sum(score for _, score in g), g) for g in groups.values()), key=lambda pair: pair[0])
            if total <= own.none:
                return None
            if group[0] == own.rivals[0]:
                return replace(own.best, score=min(total, 1.0))
            best = group[0][0] if isinstance(group[0][0], str) else mentions[group[0][0]]
            return _argument(document.text, own.best.case, best, min(total, 1.0), own.is_omitted, own.sentence)

        return [[a for own in cases if (a := decided(head, own))] for head, cases in zip(heads, values, strict=True)]

    def _with_exophors(self, document: Document) -> Document:
        exophors = self.settings.labels.exophors
        return replace(document, known_exophors=None if exophors == BASIC.exophors else list(exophors))


class ArgumentProcessor(CaseProcessor):
    """Finds the arguments of predicates."""

    layer, prefix = "arguments", "argument"
    by_character = ("argument_right_ends", "argument_phrase_starts")

    def annotate(self, document: Document, values: Sequence[list[Choices]], threshold: Threshold) -> Document:
        document = document.with_layer(self.layer, self._decided(document, document.predicates, values))
        if self.settings.labels.cases != BASIC.cases:
            document = document.with_layer("known_cases", (list(self.cases) for _ in values))
        return self._with_exophors(document)


class NounProcessor(CaseProcessor):
    """Finds the arguments of event nouns, and bridging. Only nouns that have an argument are kept."""

    layer, prefix, anchors = "nouns", "noun", "mentions"
    by_character = ("noun_right_ends", "noun_phrase_starts")

    @property
    def cases(self) -> list[str]:
        return [*self.settings.cases, BRIDGING]

    def is_taught_by(self, document: Document) -> bool:
        return document.nouns is not None

    def _heads(self, piece: Piece) -> Sequence[Any]:
        return piece.mentions

    def decode(self, found: Found) -> list[Any]:
        return list(zip(found.spans, super().decode(found), strict=True))

    def annotate(
        self, document: Document, values: Sequence[tuple[Mention, list[Choices]]], threshold: Threshold
    ) -> Document:
        spans, known = [span for span, _ in values], None if self.settings.labels.cases == BASIC.cases else self.cases
        pairs = zip(spans, self._decided(document, spans, [own for _, own in values]), strict=True)
        nouns = [Noun(span.start, span.end, document.text_of(span), own, known) for span, own in pairs if own]
        return self._with_exophors(replace(document, nouns=nouns))


def _argument(text: str, case: str, target: str | Span, score: float, omitted: bool, sentence: Span) -> Argument:
    if isinstance(target, str):
        return Argument(case, True, exophor=target, score=score)
    start, end = target.start, target.end
    return Argument(case, omitted or end <= sentence.start, start, end, text[start:end], None, score)
