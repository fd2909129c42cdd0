"""Encode questions about a context as `[CLS] question [SEP] context`, in windows that fit the encoder.

Answers are counted in *positions*: 0 is `[CLS]`, which stands for "no answer", and `i + 1` is character `i` of the
window. So a span is exact to the character wherever the subwords begin and end.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.encoding.batching import IGNORED, Arrays, pad
from zp_hf.encoding.tokens import TextTokenizer, TokenizedText
from zp_hf.errors import ZpError
from zp_hf.models.settings import QASettings
from zp_hf.schema import NONE
from zp_hf.spans import Span


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    """What the model is asked about a context: a predicate that stands there, or any words.

    `answers` are all the right ones, and None if they are not known.
    """

    context: str
    text: str
    predicate: Span | None = None
    answers: Sequence[Span] | None = None
    label: str | None = None


@dataclass(frozen=True, slots=True)
class QueryWindow:
    """One input of the model: a question with the tokens `first` to `last` of its context."""

    query: Query
    head: list[int]
    """The token IDs before the context."""
    context: TokenizedText
    first: int
    last: int
    characters: Span
    anchored: bool
    """Whether the model is told where the predicate is."""

    def __len__(self) -> int:
        return len(self.head) + self.last - self.first

    def to_positions(self, span: Span | None) -> tuple[int, int]:
        """Give the positions of the first and last character of an answer, or (0, 0) if it is not in this window."""
        if span is None:
            return 0, 0
        start, end = max(span.start, self.characters.start), min(span.end, self.characters.end)
        if not self.anchored and (start, end) != (span.start, span.end):
            return 0, 0
        return start - self.characters.start + 1, end - self.characters.start

    def target(self) -> tuple[int, int]:
        """Give the positions of the first right answer that lies in this window, or (0, 0)."""
        return next((found for found in map(self.to_positions, self.query.answers or ()) if found[0]), (0, 0))

    def to_span(self, start: int, end: int) -> Span:
        """Undo `to_positions`. A clause that reaches the edge of an anchored window runs on to the context's edge."""
        span = Span(start - 1, end).shift(self.characters.start)
        if not self.anchored:
            return span
        return Span(
            0 if span.start == self.characters.start else span.start,
            len(self.query.context) if span.end == self.characters.end else span.end,
        )


class QueryEncoder:
    """Turns queries into windows, and windows into batches, as a model's settings ask."""

    def __init__(self, tokenize: TextTokenizer, settings: QASettings) -> None:
        self._config, self._tokenize, self._template = settings, tokenize, tokenize.template
        self._has_types = self._template.context_type and getattr(settings.encoder_config, "type_vocab_size", 0) > 1

    def windows(self, groups: Sequence[Sequence[Query]]) -> list[list[QueryWindow]]:
        """Cut each query's context to fit. Each distinct text is tokenized once."""
        tokenized = self._tokenize.each_once(text for group in groups for q in group for text in (q.context, q.text))
        windows: list[list[QueryWindow]] = [[] for _ in groups]
        for own, query in ((own, query) for own, group in zip(windows, groups, strict=True) for query in group):
            context = tokenized[query.context]
            head = [*self._template.before, *tokenized[query.text].ids.tolist(), *self._template.between]
            room = self._config.max_seq_length - len(head) - len(self._template.after)
            if room < len(head):
                raise ZpError(
                    f"the question {query.text[:20]!r} fills over half of a window of "
                    f"{self._config.max_seq_length} tokens. Shorten it, or raise max_seq_length."
                )
            for first in self._window_starts(query, context, room):
                last = min(first + room, len(context.ids))
                characters = Span(*context.characters_of(first, last))
                own.append(QueryWindow(query, head, context, first, last, characters, self._config.mark_predicate))
        return windows

    def _window_starts(self, query: Query, context: TokenizedText, room: int) -> list[int]:
        latest = max(0, len(context.ids) - room)
        if query.predicate is None or not self._config.mark_predicate:
            return [*range(0, latest, room // 2), latest]
        # One window is enough. Most of it lies before the predicate, which ends its clause in Japanese.
        token = int(context.char_tokens[query.predicate.end - 1])
        return [min(max(0, token - room * 3 // 4), latest)]

    def input_ids(self, window: QueryWindow) -> list[int]:
        """Give a window's tokens, special ones included."""
        return [*window.head, *window.context.ids[window.first : window.last].tolist(), *self._template.after]

    def collate(self, windows: Sequence[QueryWindow], targets: bool = True) -> Arrays:
        """Pad windows into the arguments of `BertForZeroPronounQA.forward`."""
        labels = {label: index for index, label in (self._config.id2label or {}).items()}
        return pad(
            [self._example(window, labels, targets) for window in windows], {"input_ids": self._tokenize.padding}
        )

    def _example(self, window: QueryWindow, labels: dict[str, int], targets: bool) -> dict[str, ArrayLike]:
        context, characters = window.context, slice(window.characters.start, window.characters.end)
        ids = self.input_ids(window)
        char_tokens = np.insert(context.char_tokens[characters] - window.first + len(window.head), 0, 0)
        marked = np.zeros(len(ids), np.int64)
        may_start, may_end = np.ones((2, len(char_tokens)), bool)
        if window.anchored:  # and then the clause must hold the predicate
            first, last = window.to_positions(window.query.predicate)
            marked[char_tokens[first : last + 1]] = 1
            may_start[first + 1 :] = may_end[1:last] = False
        example: dict[str, ArrayLike] = {
            "input_ids": ids,
            "attention_mask": np.ones(len(ids), np.int64),
            "predicate_mask": marked,
            "char_tokens": char_tokens,
            "char_ids": np.insert(context.char_ids[characters], 0, 0),
            "char_places": np.insert(context.char_places[characters], 0, 0),
            "start_mask": may_start,
            "end_mask": may_end,
        }
        if self._has_types:
            example["token_type_ids"] = (np.arange(len(ids)) >= len(window.head)) * self._template.context_type
        if targets:
            start, end = window.target()
            label = labels.get((start and window.query.label) or NONE, IGNORED)
            example |= {"start_positions": start, "end_positions": end, "labels": label}
        return example
