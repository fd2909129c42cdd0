"""The targets and the answers of the heads that find nouns and entities."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Window
from zp_hf.japanese.voices import Person, Voices
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.processing import Threshold
from zp_hf.schema import BASIC
from zp_hf.spans import Entity, Mention, Span

_Link = tuple[Span, list[tuple[str | int, float]]]  # a noun, and its best choices unless it probably has none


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
    by_character = ("entity_right_ends",)

    def is_taught_by(self, document: Document) -> bool:
        return document.entities is not None

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        """Any earlier mention is right. Where the noun only nearly names an entity, so is nothing."""
        choices, right, ends = [None, *self.settings.exophors], [], []
        for excerpt, positions in window.positions():
            document, voices = excerpt.document, Voices(excerpt.document, quotations=False)
            named: dict[int, list[tuple[Entity, bool]]] = {}
            for entity in document.entities or ():
                for mention in (*entity.mentions, *entity.near):
                    named.setdefault(mention.end, []).append((entity, mention in entity.mentions))
            for noun in (noun for piece in excerpt.pieces for noun in piece.mentions):
                right.append(np.zeros(len(choices), bool))
                ends.append(np.zeros(window.characters, bool))
                is_linked = document.entities is None
                for entity, is_identical in named.get(noun.end, ()):
                    earlier, exophor = (
                        [m.end - 1 for m in entity.mentions if m.end < noun.end],
                        voices.exophor_of(entity, noun.end - 1),
                    )
                    ends[-1][[positions[offset] for offset in earlier if offset in positions]] = True
                    right[-1][1:] |= [own == exophor for own in choices[1:]]
                    is_linked |= is_identical and bool(earlier or right[-1].any())
                right[-1][0] = not is_linked
        return {
            "entity_right_choices": np.array(right, bool).reshape(-1, 1, len(choices)),
            "entity_right_ends": np.array(ends, bool).reshape(-1, 1, window.characters),
        }

    def decode(self, found: Found) -> list[_Link]:
        entries = found.each("entity_none_scores", "entity_choices", "entity_scores")
        return [
            (span, found.choices(self.settings.exophors, choices[0], scores[0]) if none[0] < 0.5 else [])
            for span, (none, choices, scores) in zip(found.spans, entries, strict=True)
        ]

    def annotate(self, document: Document, values: Sequence[_Link], threshold: Threshold) -> Document:
        """A link that ends at no noun is passed over for the next best."""
        voices, groups, exophors = Voices(document), list[list[Mention]](), dict[int, str]()
        numbers: dict[int | str | Person | None, int] = {}
        for noun, rivals in values:
            target = next((own for own, _ in rivals if isinstance(own, str) or own in numbers), None)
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
