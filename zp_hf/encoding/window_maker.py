"""Cut Documents into windows of whole sentences, and make a model's inputs of those."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, takewhile
from random import Random

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zp_hf.document import Document
from zp_hf.encoding.tokens import TextTokenizer, TokenizedText
from zp_hf.encoding.windows import EXCERPT_STRIDE, Excerpt, Piece, Window
from zp_hf.japanese.candidates import KINDS, kinds_named
from zp_hf.japanese.voices import Voices
from zp_hf.spans import Noun, Predicate, Sentence, Span


class WindowMaker:
    """Turns Documents into windows, and windows into a model's inputs. Lengths are in tokens."""

    def __init__(
        self, tokenize: TextTokenizer, max_seq_length: int, context_length: int = 0, overlap: int = 0, reach: int = 0
    ) -> None:
        self._tokenize, self._template, self._reach = tokenize, tokenize.template, reach
        specials = len(self._template.before) + len(self._template.after)
        self._longest = max_seq_length - specials
        self._length = max(0, min(context_length - specials, self._longest))
        self._overlap = overlap if context_length else 0

    def excerpts(
        self, documents: Sequence[Document], training: bool = False, speakers: bool = False
    ) -> list[list[Excerpt]]:
        """Cut each document into runs of sentences that fit in `context_length` tokens.

        A run opens with the end of the one before, and before that with earlier sentences that may hold antecedents.
        Training skips both for documents with no arguments to point at.
        With `speakers`, each sentence of a conversation follows a letter that stands for who says it.
        """
        tokenized = self._tokenize.each_once(d.text_of(sentence) for d in documents for sentence in d.sentences)
        cut = []
        for number, document in enumerate(documents):
            overlaps = not training or any(predicate.cases for predicate in document.predicates)
            excerpts: list[Excerpt] = []
            room, waiting, read = 0, document.mentions()[::-1], deque[Piece](maxlen=self._reach)
            marks = self._marks(document, number if training else 0) if speakers and document.turns else {}
            for sentence, predicates in document.by_sentence():
                tokens, mark = tokenized[document.text_of(sentence)], marks.get(sentence.start, [])
                for piece in _cut(sentence, tokens, predicates, waiting, mark, self._longest):
                    if is_apart := bool(excerpts) and excerpts[-1].pieces[-1].sentence.cell != sentence.cell:
                        read.clear()
                    if is_apart or len(piece) > room:
                        repeats = excerpts and overlaps and not is_apart
                        context = self._context(excerpts[-1].pieces, piece) if repeats else []
                        context = self._carried(document, read, context, piece) + context if context else []
                        context = [replace(own, predicates=[], mentions=[], is_context=True) for own in context]
                        excerpts.append(Excerpt(document, context))
                        room = self._length - len(excerpts[-1])
                    excerpts[-1].pieces.append(piece)
                    read.append(piece)
                    room -= len(piece)
            cut.append(excerpts)
        return cut

    def _marks(self, document: Document, first: int) -> dict[int, list[int]]:
        """Training starts at another letter in each document, so that no letter comes to mean a role."""
        names, voices = dict.fromkeys(turn.speaker for turn in document.turns or ()), Voices(document)
        marks = {name: self._letters[(first + n) % len(self._letters)] for n, name in enumerate(names)}
        return {
            own.start: marks[name] for own in document.sentences if (name := voices.speaker(own.end - 1)) is not None
        }

    @cached_property
    def _letters(self) -> list[list[int]]:
        return [own.ids.tolist() for own in self._tokenize([f"{letter}:" for letter in "ABCDEFGH"])]

    def _context(self, before: list[Piece], following: Piece) -> list[Piece]:
        """Take the last pieces that fit in `overlap` tokens, and at least one if the encoder has room."""
        budget = min(max(self._overlap, len(before[-1])), self._longest - len(following)) if self._overlap else 0
        count = len(list(takewhile(budget.__ge__, accumulate(map(len, reversed(before))))))
        return before[len(before) - count :]

    def _carried(self, document: Document, read: deque[Piece], context: list[Piece], following: Piece) -> list[Piece]:
        """Take the last piece that names each kind of candidate which the context lacks, in a quarter of a window."""
        budget = min(self._length // 4, self._longest - sum(map(len, [*context, following])))
        named, carried = set[int](), list[Piece]()
        for piece in reversed(read):
            if len(named) == len(KINDS):
                break
            kinds = kinds_named(document.text_of(piece.span))
            if piece.span.start < context[0].span.start and kinds - named:
                if len(piece) > budget:
                    continue
                carried.insert(0, piece)
                budget -= len(piece)
            named |= kinds
        return carried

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
                ids += piece.mark + piece.tokens.ids[piece.first : piece.last].tolist()
            ids += self._template.after
        return ids

    def inputs(self, window: Window) -> dict[str, ArrayLike]:
        """Give a window's tokens, and each character's token, ID, place in the token and sentence."""
        columns: list[NDArray[np.int64]] = []
        token = len(self._template.before)
        for number, excerpt in enumerate(window.excerpts):
            for sentence, piece in enumerate(excerpt.pieces, number * EXCERPT_STRIDE):
                characters = slice(piece.span.start - piece.sentence.start, piece.span.end - piece.sentence.start)
                tokens = piece.tokens.char_tokens[characters] - piece.first + token + len(piece.mark)
                places, sentences = piece.tokens.char_places[characters], np.full(len(tokens), sentence)
                columns.append(np.stack([tokens, piece.tokens.char_ids[characters], places, sentences]))
                token += len(piece)
            token += len(self._template.after)
        names = ("char_tokens", "char_ids", "char_places", "char_sentences")
        text: dict[str, ArrayLike] = dict(zip(names, np.concatenate(columns, axis=1), strict=True))
        return text | {"input_ids": self.input_ids(window), "attention_mask": np.ones(token, np.int64)}


def _cut(
    sentence: Sentence,
    tokens: TokenizedText,
    predicates: list[Predicate],
    mentions: list[Noun],
    mark: list[int],
    longest: int,
) -> Iterator[Piece]:
    """`mentions` are the document's, last first. Those that the pieces take are removed."""
    count = -(-len(tokens.ids) // (longest - len(mark)))
    waiting = predicates[::-1]
    for number in range(count):
        first, last = (len(tokens.ids) * edge // count for edge in (number, number + 1))
        start, end = tokens.characters_of(first, last)
        span = Span(sentence.start + start, sentence.start + end)
        inside = []
        while waiting and waiting[-1].start < span.end:
            inside.append(waiting.pop())
        nouns = []
        while mentions and mentions[-1].end <= span.end:
            nouns.append(mentions.pop())
        if start < end:
            yield Piece(sentence, tokens, first, last, span, inside, [n for n in nouns if n.end > span.start], mark)
