"""Score coreference by the rules of cohesion-tools: each noun is right if it is linked to any right earlier mention."""

from collections import defaultdict
from collections.abc import Sequence

from zp_hf.document import Document
from zp_hf.evaluation.counting import referent_of
from zp_hf.japanese.voices import Voices

_Links = dict[int, set[int | str]]


def count_links(gold: Sequence[Document], predicted: Sequence[Document], exophors: Sequence[str]) -> list[int]:
    """Count the right links, all links and gold's. Where gold lists its nouns, only those are asked about."""
    right = answered = total = 0
    for truth, guess in zip(gold, predicted, strict=True):
        if truth.entities is not None and guess.entities is not None:
            known = [exophor for exophor in exophors if exophor in truth.exophors]
            wanted, allowed, found = (
                _links(truth, *case, known) for case in ((truth, False), (truth, True), (guess, False))
            )
            for noun in (
                {referent_of(truth, noun.end) for noun in truth.nouns or ()} if truth.phrases else {*wanted, *found}
            ):
                is_right = not found[noun].isdisjoint(allowed[noun])
                right, answered, total = (
                    right + is_right,
                    answered + bool(found[noun]),
                    total + bool(wanted[noun] or is_right),
                )
    return [right, answered, total]


def _links(gold: Document, document: Document, near: bool, exophors: Sequence[str]) -> _Links:
    """Give each mention's earlier mentions, and its exophor."""
    links: _Links = defaultdict(set)
    voices = Voices(gold, quotations=False)
    for entity in document.entities or ():
        places = [referent_of(gold, mention.end) for mention in entity.mentions]
        for mention in (*entity.mentions, *(entity.near if near else ())):
            own = referent_of(gold, mention.end)
            links[own].update(place for place in places if place < own)
            links[own].update({voices.exophor_of(entity, mention.end - 1) or ""}.intersection(exophors))
    return links
