"""From raw texts to Documents, in order and in bounded memory. No torch, so an exported model starts quickly."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import index
from typing import Any, NamedTuple

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.japanese.sentences import split_sentences
from zp_hf.japanese.spelling import Spelling
from zp_hf.models.annotator import Annotator
from zp_hf.spans import Predicate

Spans = Sequence[tuple[int, int]]

MAX_TEXT_LENGTH = 20_000_000
_FIRST_GROUP, _LARGEST_GROUP = 256, 32_768  # characters: the first result comes soon, and later batches sort well
_JAPANESE = re.compile("[ぁ-ヺ㐀-鿿ｦ-ﾝ\U00020000-\U0003ffff]")


class Request(NamedTuple):
    """A text to analyse, with the offsets of its predicates if they are given, and any fields to carry along."""

    text: str
    id: Any = None
    predicates: Spans | None = None
    extra: Mapping[str, Any] = {}


class _Prepared(NamedTuple):
    asked: Document
    spelling: Spelling | None
    spelt: Document


def analyze_texts(annotator: Annotator, requests: Iterable[Request], at_once: bool = False) -> Iterator[Document]:
    """Yield a Document for each request. Either all requests have predicates or none has.

    With `at_once`, none waits for later ones to share its batch.
    """
    group: list[_Prepared] = []
    size, limit, given = 0, _FIRST_GROUP, False
    try:
        for request in requests:
            group.append(_prepare(request))
            size, given = size + len(request.text) + 1, request.predicates is not None
            if size >= limit or at_once:
                ready, group, size, limit = group, [], 0, min(8 * limit, _LARGEST_GROUP)
                yield from _analyze(annotator, ready, given)
    except ZpError:  # a bad text does not take with it the results of those before
        yield from _analyze(annotator, group, given)
        raise
    yield from _analyze(annotator, group, given)


def check_text(text: Any) -> None:
    """Refuse what cannot be analysed."""
    if not isinstance(text, str):
        raise ZpError(f"a text is a {type(text).__name__}. Pass a string, or a list or iterator of strings.")
    if len(text) > MAX_TEXT_LENGTH:
        raise ZpError(f"a text has over {MAX_TEXT_LENGTH:,} characters. Split it into documents.")


def _prepare(request: Request) -> _Prepared:
    text = request.text
    check_text(text)
    try:
        spans = sorted((index(start), index(end)) for start, end in request.predicates or ())
    except (TypeError, ValueError):
        raise ZpError("the predicates are no list of (start, end) offsets. Give one such list for each text.") from None
    spelling = Spelling.of(text)
    spelt = spelling.text if spelling else text
    asked = Document(request.id, spelt, split_sentences(spelt), extra=dict(request.extra))
    asked = asked.moved(text, spelling.back) if spelling else asked
    if spans:
        (asked := replace(asked, predicates=[Predicate(start, end, text[start:end]) for start, end in spans])).check()
    return _Prepared(asked, spelling, asked.moved(spelt, spelling.forward) if spelling else asked)


def _analyze(annotator: Annotator, group: Sequence[_Prepared], given: bool) -> Iterator[Document]:
    found = annotator([prepared.spelt for prepared in group], given) if group else []
    for (asked, spelling, _), document in zip(group, found, strict=True):
        if not given:  # the model has met no other language, and would find predicates anywhere
            groups = (own for sentence, own in document.by_sentence() if _JAPANESE.search(document.text_of(sentence)))
            document = replace(document, predicates=[predicate for own in groups for predicate in own])
        if spelling:
            document = replace(document.moved(asked.text, spelling.back), sentences=asked.sentences)
            for name in ("start", "end", "text") if given else ():  # a given predicate may end inside a character
                document = document.with_layer(name, (getattr(predicate, name) for predicate in asked.predicates))
        yield document
