"""Encode questions about a context as `[CLS] question [SEP] context`, in windows that fit the encoder.

Answers are counted in *positions*: 0 is `[CLS]`, which stands for "no answer", and `i + 1` is character `i` of the
window. So a span is exact to the character wherever the subwords begin and end.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.document import Span
from zp_hf.encoding.batching import IGNORED, Batch, pad
from zp_hf.encoding.tokens import PairTemplate, TextTokenizer, TokenizedText
from zp_hf.errors import ZpError
from zp_hf.labels import NONE

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

    from zp_hf.models.configuration import ZeroPronounQAConfig


@dataclass(frozen=True, slots=True)
class Question:
    """A question about a context: a predicate that stands there, or any words.

    `answers` are all the right ones, and None if they are not known.
    """

    context: str
    text: str
    predicate: Span | None = None
    answers: tuple[Span, ...] | None = None
    label: str | None = None
    case: str | None = None

    @classmethod
    def from_squad(cls, row: Mapping[str, Any]) -> Question:
        """Read any SQuAD row, and check its offsets."""
        try:
            answers = zip(row["answers"]["text"], row["answers"]["answer_start"], strict=True)
            spans = tuple(_find(row, *answer) for answer in answers)
            return cls(row["context"], row["question"], answers=spans, case=row.get("case"))
        except KeyError as error:
            raise ZpError(f"row {row.get('id')!r} has no {error}. Give rows with SQuAD's columns.") from None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Question:
        """Read a row of `npcmj_zp`, and check its offsets."""
        question = cls.from_squad(row)
        try:
            predicate, label = _find(row, question.text, row["predicate_start"]), row["label"]
        except KeyError as error:
            raise ZpError(f"row {row.get('id')!r} has no {error}. Give rows with the columns of npcmj_zp.") from None
        if not all(answer.holds(predicate) for answer in question.answers or ()):
            raise ZpError(f"row {row.get('id')!r}: the answer does not hold the predicate. Give its whole clause.")
        if bool(question.answers) == (label == NONE):
            raise ZpError(f"row {row.get('id')!r}: an empty answer and the label {NONE!r} must go together.")
        return replace(question, predicate=predicate, label=label)


def _find(row: Mapping[str, Any], text: str, start: int) -> Span:
    if not text or start < 0 or not row["context"].startswith(text, start):
        raise ZpError(f"row {row.get('id')!r}: {text!r} does not stand at offset {start}. Correct the offset.")
    return Span(start, start + len(text))


@dataclass(frozen=True, slots=True)
class Window:
    """One input of the model: a question with the tokens `first` to `last` of its context."""

    index: int
    question: Question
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
        return next((found for found in map(self.to_positions, self.question.answers or ()) if found[0]), (0, 0))

    def to_span(self, start: int, end: int) -> Span:
        """Undo `to_positions`. A clause that reaches the edge of an anchored window runs on to the context's edge."""
        span = Span(start - 1, end).shift(self.characters.start)
        if not self.anchored:
            return span
        return Span(
            0 if span.start == self.characters.start else span.start,
            len(self.question.context) if span.end == self.characters.end else span.end,
        )


class QuestionEncoder:
    """Turns questions into windows, and windows into batches, as a model's config asks."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, config: ZeroPronounQAConfig) -> None:
        self._config = config
        self._tokenize = TextTokenizer(tokenizer, config.word_segmenter)
        self._template = PairTemplate.of(tokenizer)
        self._padding = tokenizer.pad_token_id or 0
        self._has_types = self._template.context_type and getattr(config.encoder_config, "type_vocab_size", 0) > 1

    def windows(self, questions: Sequence[Question]) -> list[Window]:
        """Cut each question's context to fit. Each distinct text is tokenized once."""
        tokenized = self._tokenize.each_once(text for q in questions for text in (q.context, q.text))
        windows = []
        for index, question in enumerate(questions):
            context = tokenized[question.context]
            head = [*self._template.before, *tokenized[question.text].ids.tolist(), *self._template.between]
            room = self._config.max_seq_length - len(head) - len(self._template.after)
            if room < len(head):
                raise ZpError(
                    f"the question {question.text[:20]!r} fills over half of a window of "
                    f"{self._config.max_seq_length} tokens. Shorten it, or raise max_seq_length."
                )
            for first in self._window_starts(question, context, room):
                last = min(first + room, len(context.ids))
                characters = Span(*context.characters_of(first, last))
                windows.append(
                    Window(index, question, head, context, first, last, characters, self._config.mark_predicate)
                )
        return windows

    def _window_starts(self, question: Question, context: TokenizedText, room: int) -> list[int]:
        latest = max(0, len(context.ids) - room)
        if question.predicate is None or not self._config.mark_predicate:
            return [*range(0, latest, room // 2), latest]
        # One window is enough. Most of it lies before the predicate, which ends its clause in Japanese.
        token = int(context.char_tokens[question.predicate.end - 1])
        return [min(max(0, token - room * 3 // 4), latest)]

    def input_ids(self, window: Window) -> list[int]:
        """Give a window's tokens, special ones included."""
        return [*window.head, *window.context.ids[window.first : window.last].tolist(), *self._template.after]

    def collate(self, windows: Sequence[Window]) -> Batch:
        """Pad windows into the arguments of `BertForZeroPronounQA.forward`, with targets if the answers are known."""
        return pad([self._example(window) for window in windows], {"input_ids": self._padding})

    def _example(self, window: Window) -> dict[str, ArrayLike]:
        context, characters = window.context, slice(window.characters.start, window.characters.end)
        ids = self.input_ids(window)
        char_tokens = np.append(0, context.char_tokens[characters] - window.first + len(window.head))
        marked = np.zeros(len(ids), np.int64)
        may_start, may_end = np.ones((2, len(char_tokens)), bool)
        if window.anchored:  # and then the clause must hold the predicate
            first, last = window.to_positions(window.question.predicate)
            marked[char_tokens[first : last + 1]] = 1
            may_start[first + 1 :] = may_end[1:last] = False
        example: dict[str, ArrayLike] = {
            "input_ids": ids,
            "attention_mask": np.ones(len(ids), np.int64),
            "predicate_mask": marked,
            "char_tokens": char_tokens,
            "char_ids": np.append(0, context.char_ids[characters]),
            "char_places": np.append(0, context.char_places[characters]),
            "start_mask": may_start,
            "end_mask": may_end,
        }
        if self._has_types:
            example["token_type_ids"] = (np.arange(len(ids)) >= len(window.head)) * self._template.context_type
        if window.question.answers is not None:
            start, end = window.target()
            label = self._config.label2id.get((start and window.question.label) or NONE, IGNORED)
            example |= {"start_positions": start, "end_positions": end, "labels": label}
        return example
