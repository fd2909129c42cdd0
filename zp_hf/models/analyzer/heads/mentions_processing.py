"""The targets and the answers of the heads that find nouns and entities."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.japanese.voices import Person, Voices
from zp_hf.models.analyzer.heads.choosing_processing import ChoiceTargets
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.lessons import SETTLED, Answer, Beliefs, Chances, Lesson, beliefs_of
from zp_hf.models.processing import Threshold
from zp_hf.schema import BASIC
from zp_hf.spans import Entity, Mention, Span

_Link = tuple[Span, float, list[tuple[str | int, float]]]  # a noun, the probability of no link, and its best links
_LINK = "="
_DOUBTFUL = 0.5  # a probability of no link from which none is made


class MentionProcessor(HeadProcessor):
    """It fills no layer itself, but finds the nouns that the heads for `nouns` and `entities` answer for."""

    layer, anchors = "mentions", "mentions"
    by_character = ("mention_tags", "mention_firsts")

    def is_taught_by(self, document: Document) -> bool:
        return document.nouns is not None or document.entities is not None

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        tags, firsts = np.full((2, window.characters), IGNORED)
        for excerpt, piece, own in window.placed():
            if self.is_taught_by(excerpt.document) and not piece.is_context:
                tags[own : own + piece.span.end - piece.span.start] = 0
                for first, last in (piece.positions(mention, own) for mention in piece.mentions):
                    tags[last], firsts[last] = 1, first
        return {"mention_tags": tags, "mention_firsts": firsts}

    def decode(self, found: Found) -> list[Any]:
        return []

    def annotate(self, document: Document, values: Sequence[Any], threshold: Threshold) -> Document:
        return document


class EntityProcessor(HeadProcessor):
    """Each noun joins the entity of an earlier one, so entities grow across windows in linear time."""

    layer, anchors = "entities", "mentions"

    def is_taught_by(self, document: Document) -> bool:
        return document.entities is not None

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        right = ChoiceTargets(self.settings.exophors, 1)
        for excerpt, positions in window.positions():
            nouns = [noun for piece in excerpt.pieces for noun in piece.mentions]
            if beliefs := beliefs_of(excerpt.document, self.layer):
                believed = beliefs.within(excerpt)
                answers: list[Chances] = [believed.get(noun.end, {}).get(_LINK, [(None, 0)]) for noun in nouns]
            else:
                answers = list(self._links(excerpt.document, nouns))
            right.rows += ([right.listed(own, positions)] for own in answers)
        return right.arrays("entity")

    def _links(self, document: Document, nouns: Sequence[Span]) -> Iterator[Chances]:
        """Any earlier mention is right. Where the noun only nearly names an entity, so is nothing."""
        voices, named = Voices(document, quotations=False), dict[int, list[tuple[Entity, bool]]]()
        for entity in document.entities or ():
            for mention in (*entity.mentions, *entity.near):
                named.setdefault(mention.end, []).append((entity, mention in entity.mentions))
        for noun in nouns:
            answers, is_linked = list[Answer](), document.entities is None
            for entity, is_identical in named.get(noun.end, ()):
                exophor = voices.exophor_of(entity, noun.end - 1)
                own: list[Answer] = [mention.end for mention in entity.mentions if mention.end < noun.end]
                answers += (own := own + [exophor] * (exophor in self.settings.exophors))
                is_linked |= is_identical and bool(own)
            yield [(answer, 0) for answer in answers + [None] * (not is_linked)]

    def decode(self, found: Found) -> list[_Link]:
        choices, scores = found.arrays["entity_choices"], found.arrays["entity_scores"]
        nones, most = found.arrays["entity_none_scores"][:, 0].tolist(), SETTLED if found.is_lesson else _DOUBTFUL
        return [
            (span, none, found.choices(self.settings.exophors, choices[n, 0], scores[n, 0]) if none < most else [])
            for n, (span, none) in enumerate(zip(found.spans, nones, strict=True))
        ]

    def annotate(self, document: Document, values: Sequence[_Link], threshold: Threshold) -> Document:
        """A link that ends at no noun is passed over for the next best."""
        voices, groups, exophors = Voices(document), list[list[Mention]](), dict[int, str]()
        numbers: dict[int | str | Person | None, int] = {}
        if isinstance(document, Lesson):
            answers = ((noun.end, _LINK, [(None, none), *rivals]) for noun, none, rivals in values if rivals)
            document = document.believing(self.layer, Beliefs.of([_LINK], self.settings.exophors, answers))
        for noun, none, rivals in values:
            offered = (own for own, _ in rivals if isinstance(own, str) or own in numbers)
            target = next(offered, None) if none < _DOUBTFUL else None
            agreeing = (p for own, p in rivals if own == target or numbers.get(own, -1) == numbers.get(target))
            score = None if target is None else min(sum(agreeing), 1.0)
            key = voices.person(target, noun.end - 1) if isinstance(target, str) else target
            if (number := None if key is None else numbers.get(key)) is None:
                number = len(groups)
                groups.append([])
                exophors |= {number: target} if isinstance(target, str) else {}
                numbers |= {} if key is None else {key: number}
            numbers[noun.end] = number
            groups[number].append(Mention(noun.start, noun.end, score=score))
        entities = [Entity(own, exophors.get(n)) for n, own in enumerate(groups) if len(own) > 1 or n in exophors]
        known = None if self.settings.labels.exophors == BASIC.exophors else list(self.settings.exophors)
        return replace(document, entities=entities, known_exophors=known)
