"""Fit what a model finds to whole words. It scores characters, and may otherwise cut a word that it has never met."""

from functools import cache
from typing import TypeVar

from msgspec.structs import replace

from zp_hf.annotation import Annotation, index_at
from zp_hf.japanese.words import Word, split_words
from zp_hf.spans import Argument, Mention, Predicate, Span

D = TypeVar("D", bound=Annotation)


def fitted(document: D, given: bool) -> D:
    """Move the edges of noun phrases, and of predicates unless they are `given`."""

    @cache
    def words(number: int) -> list[Word]:
        return split_words(document.text_of(document.sentences[number]))

    def word_at(offset: int) -> tuple[int, int, Word]:
        number = index_at(document.sentences, offset)
        origin, own = document.sentences[number].start, words(number)
        word = own[index_at(own, offset - origin)]  # type: ignore[arg-type]
        return origin + word.start, origin + word.end, word

    def move(start: int, end: int, kind: type) -> tuple[int, int]:
        if issubclass(kind, Argument | Mention):
            spelt = document.text[start:end]
            if not (core := spelt.strip()):
                return start, start
            start += spelt.index(core[0])
            return word_at(start)[0], word_at(start + len(core) - 1)[1]
        if given or kind not in (Predicate, Span):
            return start, end
        first, last, word = word_at(start)
        if kind is Span:  # a clause, which must still hold its predicate
            return first, end
        if first < start and last < end:
            return last, end
        is_part_of_noun = word.is_nominal and (first < start or end < last) and word.text[-1] > "ヾ"
        return (start, start) if is_part_of_noun else (first, end)

    moved = document.moved(document.text, move)
    return moved if given else replace(moved, predicates=list({p.start: p for p in moved.predicates}.values()))
