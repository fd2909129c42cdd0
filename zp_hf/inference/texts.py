"""From raw texts to Documents, in order and in bounded memory. No torch, so an exported model starts quickly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import index
from typing import Any, NamedTuple

from msgspec.structs import replace

from zp_hf.annotation import span_at
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.asking import Request, as_document
from zp_hf.inference.layout import laid_out
from zp_hf.japanese.fitting import fitted
from zp_hf.japanese.model_text import ModelText
from zp_hf.models.annotator import Annotator
from zp_hf.spans import Predicate

_FIRST_GROUP, _LARGEST_GROUP = 256, 32_768  # characters: the first result comes soon, and later batches sort well
_JAPANESE = re.compile("[ぁ-ヺ㐀-鿿ｦ-ﾝ\U00020000-\U0003ffff]")


class _Prepared(NamedTuple):
    asked: Document
    reading: ModelText
    spelt: Document


def analyze_texts(annotator: Annotator, requests: Iterable[Request], at_once: bool = False) -> Iterator[Document]:
    """Yield a Document for each request. With `at_once`, none waits for later ones to share its batch."""
    group: list[_Prepared] = []
    size, limit, given = 0, _FIRST_GROUP, False
    try:
        for request in requests:
            if given != (request.predicates is not None):  # a batch either finds its predicates or is given them
                ready, group = group, []
                yield from _analyze(annotator, ready, given)
            group.append(_prepare(request))
            size, given = size + len(group[-1].asked.text) + 1, request.predicates is not None
            if size >= limit or at_once:
                ready, group, size, limit = group, [], 0, min(8 * limit, _LARGEST_GROUP)
                yield from _analyze(annotator, ready, given)
    except ZpError:  # a bad text does not take with it the results of those before
        yield from _analyze(annotator, group, given)
        raise
    yield from _analyze(annotator, group, given)


def analyze_together(annotator: Annotator, requests: Iterable[Request]) -> list[Document]:
    """Find the predicates of texts that are all at hand, in the same batches."""
    return list(_analyze(annotator, list(map(_prepare, requests)), given=False))


def as_model_reads(request: Request) -> Document:
    """Give a text with its sentences and turns, without its markup and in one spelling."""
    return _prepare(request).spelt


def _prepare(request: Request) -> _Prepared:
    asked = as_document(request.text)
    try:
        spans = sorted((index(start), index(end)) for start, end in request.predicates or ())
    except TypeError, ValueError:
        raise ZpError("the predicates are no list of (start, end) offsets. Give one such list for each text.") from None
    asked = replace(asked, id=asked.id if request.id is None else request.id, extra={**asked.extra, **request.extra})
    asked, reading = laid_out(asked, request.markup)
    if spans:
        (asked := replace(asked, predicates=[Predicate(*span, asked.text[slice(*span)]) for span in spans])).check()
    spelt = replace(asked, markup=None).moved(reading.text, reading.forward) if reading.is_changed else asked
    if len(spelt.predicates) < len(spans):
        raise ZpError("a given predicate is nothing but markup, such as ruby. Correct its offsets.")
    return _Prepared(asked, reading, spelt)


def _analyze(annotator: Annotator, group: Sequence[_Prepared], given: bool) -> Iterator[Document]:
    found = annotator([prepared.spelt for prepared in group], given) if group else []
    for (asked, reading, _), document in zip(group, found, strict=True):
        # The model has met no other language, and would find predicates anywhere.
        document = fitted(document if given else _only_japanese(document), given)
        if reading.is_changed:
            layout: dict[str, Any] = {"sentences": asked.sentences, "turns": asked.turns, "markup": asked.markup}
            document = replace(replace(document, sentences=[], turns=None).moved(asked.text, reading.back), **layout)
            for name in ("start", "end", "text") if given else ():  # a given predicate may end inside a character
                document = document.with_layer(name, (getattr(predicate, name) for predicate in asked.predicates))
        yield document


def _only_japanese(document: Document) -> Document:
    foreign = [sentence for sentence in document.sentences if not _JAPANESE.search(document.text_of(sentence))]
    if not foreign:
        return document

    def kept(parts: Any) -> Any:
        return parts and [part for part in parts if not span_at(foreign, part.end - 1)]

    entities = document.entities and [entity for entity in document.entities if kept(entity.mentions)]
    return replace(document, predicates=kept(document.predicates), nouns=kept(document.nouns), entities=entities)
