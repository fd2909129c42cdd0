"""Cut Documents into windows of whole sentences.

A *position* is an index into the characters of a window's sentences, end to end.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zp_hf.document import Document
from zp_hf.encoding.tokens import TextTokenizer, TokenizedText
from zp_hf.spans import Predicate, Sentence, Span


@dataclass(frozen=True, slots=True)
class Piece:
    """The tokens `first` to `last` of a sentence: all of them, unless it is longer than the encoder can read."""

    sentence: Sentence
    tokens: TokenizedText
    first: int
    last: int
    span: Span
    """Its place in the document."""
    predicates: list[Predicate]
    is_context: bool = False
    """Whether an earlier window answers for it, and it is repeated here only to be read and pointed at."""

    def __len__(self) -> int:
        return self.last - self.first

    def positions(self, span: Span, own: int) -> list[int]:
        """Give the positions of a span's first and last character within this piece, whose `own` position is given."""
        shift = own - self.span.start
        return [max(span.start, self.span.start) + shift, min(span.end, self.span.end) - 1 + shift]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Consecutive pieces of one document."""

    document: Document
    pieces: list[Piece]

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def offsets(self) -> NDArray[np.int64]:
        """Give each position's offset in the document."""
        return np.concatenate([np.arange(piece.span.start, piece.span.end) for piece in self.pieces])


@dataclass(frozen=True, slots=True)
class Window:
    """One input of a model. Only training packs several excerpts."""

    excerpts: list[Excerpt]

    def __len__(self) -> int:
        return sum(map(len, self.excerpts))

    def placed(self) -> Iterator[tuple[Excerpt, Piece, int]]:
        """Yield each piece, with its excerpt and the position of its first character."""
        position = 0
        for excerpt in self.excerpts:
            for piece in excerpt.pieces:
                yield excerpt, piece, position
                position += piece.span.end - piece.span.start

    def predicates(self) -> list[Predicate]:
        """List the given predicates."""
        return [predicate for _, piece, _ in self.placed() for predicate in piece.predicates]

    def predicate_positions(self) -> NDArray[np.int64]:
        """Give the first and last position of each given predicate."""
        pairs = [piece.positions(p, own) for _, piece, own in self.placed() for p in piece.predicates]
        return np.array(pairs, np.int64).reshape(-1, 2)


class WindowMaker:
    """Turns Documents into windows, and windows into a model's inputs. Lengths are in tokens."""

    def __init__(self, tokenize: TextTokenizer, max_seq_length: int, context_length: int, overlap: int) -> None:
        self._tokenize, self._template = tokenize, tokenize.template
        specials = len(self._template.before) + len(self._template.after)
        self._longest = max_seq_length - specials
        self._length = max(0, min(context_length - specials, self._longest))
        self._overlap = overlap if context_length else 0

    def excerpts(self, documents: Sequence[Document], training: bool = False) -> list[list[Excerpt]]:
        """Cut each document into runs of sentences that fit in `context_length` tokens.

        A run opens with the end of the one before. Training skips that for documents with no arguments to point at.
        """
        tokenized = self._tokenize.each_once(d.text_of(sentence) for d in documents for sentence in d.sentences)
        cut = []
        for document in documents:
            overlaps = not training or any(predicate.arguments for predicate in document.predicates)
            excerpts: list[Excerpt] = []
            room = 0
            for sentence, predicates in document.by_sentence():
                for piece in _cut(sentence, tokenized[document.text_of(sentence)], predicates, self._longest):
                    if len(piece) > room:
                        context = self._context(excerpts[-1].pieces, piece) if excerpts and overlaps else []
                        excerpts.append(Excerpt(document, context))
                        room = self._length - len(excerpts[-1])
                    excerpts[-1].pieces.append(piece)
                    room -= len(piece)
            cut.append(excerpts)
        return cut

    def _context(self, before: list[Piece], following: Piece) -> list[Piece]:
        """Take the last pieces that fit in `overlap` tokens, and at least one if the encoder has room."""
        budget = min(max(self._overlap, len(before[-1])), self._longest - len(following)) if self._overlap else 0
        count = len(list(takewhile(budget.__ge__, accumulate(map(len, reversed(before))))))
        return [replace(piece, predicates=[], is_context=True) for piece in before[len(before) - count :]]

    def packed(self, excerpts: Iterable[Excerpt]) -> list[Window]:
        """Let short excerpts share a window, with a separator between them.

        So batches are of one size, and the model meets antecedents anywhere in a window, though the corpora's
        documents are only a few sentences long.
        """
        random, shuffled = Random(0), list(excerpts)
        random.shuffle(shuffled)
        windows: list[Window] = []
        by_room: list[list[Window]] = [[] for _ in range(self._length + 1)]
        for excerpt in sorted(shuffled, key=len, reverse=True):
            room = next((room for room in range(len(excerpt), self._length + 1) if by_room[room]), None)
            if room is None:
                windows.append(Window([]))
            window = windows[-1] if room is None else by_room[room].pop()
            window.excerpts.insert(random.randint(0, len(window.excerpts)), excerpt)
            by_room[max(0, (room or self._length) - len(excerpt) - len(self._template.after))].append(window)
        return windows

    def input_ids(self, window: Window) -> list[int]:
        """Give a window's tokens, special ones included."""
        ids = list(self._template.before)
        for excerpt in window.excerpts:
            for piece in excerpt.pieces:
                ids += piece.tokens.ids[piece.first : piece.last].tolist()
            ids += self._template.after
        return ids

    def inputs(self, window: Window) -> dict[str, ArrayLike]:
        """Give a window's tokens, and each character's token, ID, place in the token and sentence."""
        columns: list[NDArray[np.int64]] = []
        token = len(self._template.before)
        for excerpt in window.excerpts:
            for piece in excerpt.pieces:
                characters = slice(piece.span.start - piece.sentence.start, piece.span.end - piece.sentence.start)
                tokens = piece.tokens.char_tokens[characters] - piece.first + token
                places, sentences = piece.tokens.char_places[characters], np.full(len(tokens), len(columns))
                columns.append(np.stack([tokens, piece.tokens.char_ids[characters], places, sentences]))
                token += len(piece)
            token += len(self._template.after)
        names = ("char_tokens", "char_ids", "char_places", "char_sentences")
        text: dict[str, ArrayLike] = dict(zip(names, np.concatenate(columns, axis=1), strict=True))
        return text | {"input_ids": self.input_ids(window), "attention_mask": np.ones(token, np.int64)}


def _cut(sentence: Sentence, tokens: TokenizedText, predicates: list[Predicate], longest: int) -> Iterator[Piece]:
    count = -(-len(tokens.ids) // longest)
    waiting = predicates[::-1]
    for number in range(count):
        first, last = (len(tokens.ids) * edge // count for edge in (number, number + 1))
        start, end = tokens.characters_of(first, last)
        span = Span(sentence.start + start, sentence.start + end)
        inside = []
        while waiting and waiting[-1].start < span.end:
            inside.append(waiting.pop())
        if start < end:
            yield Piece(sentence, tokens, first, last, span, inside)
