"""A window of whole sentences, and its parts.

A *position* is an index into the characters of a window's sentences, end to end.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from zp_hf.document import Document
from zp_hf.encoding.tokens import TokenizedText
from zp_hf.spans import Noun, Predicate, Sentence, Span

EXCERPT_STRIDE = 1 << 16
"""The sentences of each excerpt in a window are numbered from a multiple of this, so a head can tell excerpts apart."""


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
    mentions: list[Noun]
    mark: list[int]
    """The tokens before it that say who speaks."""
    is_context: bool = False
    """Whether an earlier window answers for it, and it is repeated here only to be read and pointed at."""

    def __len__(self) -> int:
        return len(self.mark) + self.last - self.first

    def rejected(self, document: Document) -> list[Span]:
        """List the words here that a reviewer has said are no predicate."""
        return [own for own in document.false_predicates or () if self.span.start <= own.start < self.span.end]

    def positions(self, span: Span, own: int) -> list[int]:
        """Give the positions of a span's first and last character within this piece, whose `own` position is given."""
        shift = own - self.span.start
        return [max(span.start, self.span.start) + shift, min(span.end, self.span.end) - 1 + shift]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Pieces of one document, in order. Only those that are context may have gaps between them."""

    document: Document
    pieces: list[Piece]

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    @property
    def teaches(self) -> bool:
        """Most of a reviewed Document is undecided, and need not be trained on."""
        is_reviewed = self.document.false_predicates is not None
        return not is_reviewed or any(own.predicates or own.rejected(self.document) for own in self.pieces)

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

    @property
    def characters(self) -> int:
        return sum(piece.span.end - piece.span.start for excerpt in self.excerpts for piece in excerpt.pieces)

    def positions(self) -> Iterator[tuple[Excerpt, dict[int, int]]]:
        """Yield each excerpt, with the position of each of its offsets."""
        length = 0
        for excerpt in self.excerpts:
            yield excerpt, (own := {offset: at for at, offset in enumerate(excerpt.offsets().tolist(), length)})
            length += len(own)

    def mention_positions(self) -> NDArray[np.int64]:
        """Give the last position of each given noun twice, since that alone stands for it."""
        ends = [piece.positions(m, own)[1] for _, piece, own in self.placed() for m in piece.mentions]
        return np.array([ends, ends], np.int64).T

    def predicates(self) -> list[Predicate]:
        """List the given predicates."""
        return [predicate for _, piece, _ in self.placed() for predicate in piece.predicates]

    def predicate_positions(self) -> NDArray[np.int64]:
        """Give the first and last position of each given predicate."""
        pairs = [piece.positions(p, own) for _, piece, own in self.placed() for p in piece.predicates]
        return np.array(pairs, np.int64).reshape(-1, 2)
