"""From raw texts to Documents, in order and in bounded memory. No torch, so an exported model starts quickly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import index
from typing import Any, NamedTuple

from zp_hf.decoding.annotator import Annotator
from zp_hf.document import Document, Predicate, Sentence
from zp_hf.errors import ZpError
from zp_hf.inference.spelling import Spelling
from zp_hf.sentences import split_sentences

Spans = Sequence[tuple[int, int]]

MAX_TEXT_LENGTH = 20_000_000
_FIRST_GROUP, _LARGEST_GROUP = 256, 32_768  # characters: the first result comes soon, and later batches sort well
_JAPANESE = re.compile("[ぁ-ヺ㐀-鿿ｦ-ﾝ\U00020000-\U0003ffff]")


class Request(NamedTuple):
    """A text to analyse, with the offsets of its predicates if they are given."""

    text: str
    id: Any = None
    predicates: Spans | None = None


@dataclass(frozen=True)
class _Prepared:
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
    predicates = [Predicate(start, end, text[start:end]) for start, end in spans]
    spelling = Spelling.of(text)
    sentences = split_sentences(spelling.text if spelling else text)
    asked = Document(request.id, text, spelling.sentences(sentences) if spelling else sentences, predicates)
    if predicates:
        asked.check()
    if spelling is None:
        return _Prepared(asked, None, asked)
    spelt = Document(
        request.id, spelling.text, [Sentence(s.start, s.end) for s in map(spelling.forward, asked.sentences)]
    )
    spelt.predicates.extend(Predicate(s.start, s.end, spelt.text_of(s)) for s in map(spelling.forward, predicates))
    return _Prepared(asked, spelling, spelt)


def _analyze(annotator: Annotator, group: Sequence[_Prepared], given: bool) -> Iterator[Document]:
    if not group:
        return
    for prepared, document in zip(group, annotator([prepared.spelt for prepared in group], given), strict=True):
        if not given:  # the model has met no other language, and would find predicates anywhere
            groups = (
                found for sentence, found in document.by_sentence() if _JAPANESE.search(document.text_of(sentence))
            )
            document = replace(document, predicates=[predicate for found in groups for predicate in found])
        yield prepared.spelling.restore(document, prepared.asked, given) if prepared.spelling else document
