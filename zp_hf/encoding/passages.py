"""Encode Documents for the analyser: windows of whole sentences, in which each sentence stands once.

A *position* is an index into the characters of a window's sentences, end to end.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray

from zp_hf.document import Document, Predicate, Sentence, Span
from zp_hf.encoding.batching import IGNORED, pad
from zp_hf.encoding.tokens import PairTemplate, TextTokenizer, TokenizedText
from zp_hf.labels import SLOTS, to_slots

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

    from zp_hf.models.configuration import ZeroPronounAnalyzerConfig

OUTSIDE, FIRST, INSIDE = range(3)
"""The tags that say whether a character is part of a predicate."""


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


@dataclass(frozen=True, slots=True)
class PassageWindow:
    """One input of the analyser. Windows are numbered in the order of the text."""

    index: int
    pieces: list[Piece]

    def __len__(self) -> int:
        return sum(piece.last - piece.first for piece in self.pieces)

    def offsets(self) -> NDArray[np.int64]:
        """Give each position's offset in the document."""
        return np.concatenate([np.arange(piece.span.start, piece.span.end) for piece in self.pieces])


class PassageEncoder:
    """Turns Documents into windows, and windows into batches, as an analyser's config asks."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: ZeroPronounAnalyzerConfig) -> None:
        self._config = config
        self._tokenize = TextTokenizer(tokenizer, config.word_segmenter)
        self._template = PairTemplate.of(tokenizer)
        self._padding = tokenizer.pad_token_id or 0

    def windows(self, documents: Sequence[Document]) -> list[PassageWindow]:
        """Put neighbouring sentences together while they fit in `context_length` tokens."""
        tokenized = self._tokenize.each_once(d.text_of(sentence) for d in documents for sentence in d.sentences)
        longest = self._config.max_seq_length - len(self._template.before) - len(self._template.after)
        windows: list[PassageWindow] = []
        for document in documents:
            room = 0
            for sentence, predicates in document.by_sentence():
                for piece in _cut(sentence, tokenized[document.text_of(sentence)], predicates, longest):
                    if piece.last - piece.first > room:
                        windows.append(PassageWindow(len(windows), []))
                        room = min(self._config.context_length, longest)
                    windows[-1].pieces.append(piece)
                    room -= piece.last - piece.first
        return windows

    def input_ids(self, window: PassageWindow) -> list[int]:
        """Give a window's tokens, special ones included."""
        text = (id_ for piece in window.pieces for id_ in piece.tokens.ids[piece.first : piece.last].tolist())
        return [*self._template.before, *text, *self._template.after]

    def collate(self, windows: Sequence[PassageWindow], given: bool = True) -> dict[str, torch.Tensor]:
        """Pad windows into the arguments of `ZeroPronounAnalyzer.forward`.

        If the predicates are `given`, so are their positions and all the targets that they have.
        """
        examples = [self._text(window) | (_targets(window) if given else {}) for window in windows]
        targets = dict.fromkeys(("tags", "start_positions", "end_positions", "labels"), IGNORED)
        return pad(examples, {"input_ids": self._padding, "char_sentences": -1, "predicates": -1} | targets)

    def _text(self, window: PassageWindow) -> dict[str, ArrayLike]:
        ids = self.input_ids(window)
        columns, token = [], len(self._template.before)
        for number, piece in enumerate(window.pieces):
            characters = slice(piece.span.start - piece.sentence.start, piece.span.end - piece.sentence.start)
            tokens = piece.tokens.char_tokens[characters] - piece.first + token
            places, sentences = piece.tokens.char_places[characters], np.full(len(tokens), number)
            columns.append(np.stack([tokens, piece.tokens.char_ids[characters], places, sentences]))
            token += piece.last - piece.first
        names = ("char_tokens", "char_ids", "char_places", "char_sentences")
        text: dict[str, ArrayLike] = dict(zip(names, np.concatenate(columns, axis=1), strict=True))
        return text | {"input_ids": ids, "attention_mask": np.ones(len(ids), np.int64)}


def _cut(sentence: Sentence, tokens: TokenizedText, predicates: list[Predicate], longest: int) -> Iterator[Piece]:
    count = -(-len(tokens.ids) // longest)
    waiting = predicates[::-1]
    for number in range(count):
        first, last = (len(tokens.ids) * edge // count for edge in (number, number + 1))
        span = Span(*tokens.characters_of(first, last)).shift(sentence.start)
        inside = []
        while waiting and waiting[-1].start < span.end:
            inside.append(waiting.pop())
        if span.start < span.end:
            yield Piece(sentence, tokens, first, last, span, inside)


def _targets(window: PassageWindow) -> dict[str, ArrayLike]:
    rows, position = [], 0
    for piece in window.pieces:
        for predicate in piece.predicates:
            clause = _positions(predicate.clause, piece, position) if predicate.clause else [IGNORED] * 2
            slots = [IGNORED] * len(SLOTS) if predicate.zero_pronouns is None else to_slots(predicate.zero_pronouns)
            rows.append(_positions(predicate, piece, position) + clause + slots)
        position += piece.span.end - piece.span.start
    table = np.array(rows, np.int64).reshape(-1, 4 + len(SLOTS))
    tags = np.full(position, OUTSIDE)
    for first, last in table[:, :2]:
        tags[first], tags[first + 1 : last + 1] = FIRST, INSIDE
    return {
        "predicates": table[:, :2],
        "tags": tags,
        "start_positions": table[:, 2],
        "end_positions": table[:, 3],
        "labels": table[:, 4:],
    }


def _positions(span: Span, piece: Piece, piece_position: int) -> list[int]:
    """Give the positions of the first and last character of a span that lie in the piece."""
    shift = piece_position - piece.span.start
    return [max(span.start, piece.span.start) + shift, min(span.end, piece.span.end) - 1 + shift]
