"""Fit what a model finds to whole words. It scores characters, and may otherwise cut a word that it has never met."""

from bisect import bisect_right

from msgspec.structs import replace

from zp_hf.annotation import Annotation, index_at
from zp_hf.japanese.words import word_around, word_edges
from zp_hf.spans import Argument, Mention, Predicate, Span


def fitted[D: Annotation](document: D, given: bool) -> D:
    """Move the edges of noun phrases, and of predicates unless they are `given`."""

    edges = [own.start + edge for own in document.sentences for edge in word_edges(document.text_of(own))]

    def word_at(offset: int) -> tuple[int, int]:
        index = bisect_right(edges, offset)
        return edges[index - 1], edges[index]

    def is_noun_at(offset: int) -> bool:
        sentence = document.sentences[index_at(document.sentences, offset)]
        word = word_around(document.text_of(sentence), offset - sentence.start)
        return word is not None and word.is_nominal

    def move(start: int, end: int, kind: type) -> tuple[int, int]:
        if issubclass(kind, Argument | Mention):
            spelt = document.text[start:end]
            if not (core := spelt.strip()):
                return start, start
            start += spelt.index(core[0])
            return word_at(start)[0], word_at(start + len(core) - 1)[1]
        if given or kind not in (Predicate, Span):
            return start, end
        first, last = word_at(start)
        if kind is Span:  # a clause, which must still hold its predicate
            return first, end
        if first < start and last < end:
            return last, end
        is_part_of_noun = (first < start or end < last) and document.text[last - 1] > "ヾ" and is_noun_at(start)
        is_prefix = end == last and document.text[first:end] in ("お", "ご", "御")
        return (start, start) if is_part_of_noun or is_prefix else (first, end)

    moved = document.moved(document.text, move)
    return moved if given else replace(moved, predicates=list({p.start: p for p in moved.predicates}.values()))
