"""Encode questions about a context as `[CLS] question [SEP] context`, in windows that fit the encoder.

Answers are counted in *positions*: 0 is `[CLS]`, which stands for "no answer", and `i + 1` is character `i` of the
window. So a span is exact to the character wherever the subwords begin and end.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from zp_hf.document import Span
from zp_hf.encoding.tokens import PairTemplate, TextTokenizer, TokenizedText
from zp_hf.errors import ZpError
from zp_hf.labels import NONE

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

    from zp_hf.models.configuration import ZeroPronounQAConfig

IGNORED = -100
"""The target that cross-entropy skips."""
_TEXTS_AT_ONCE = 1000  # bounds the memory that the tokenizer's own output takes


@dataclass(frozen=True, slots=True)
class Question:
    """A predicate in its context. `label` is None unless the answer is known; `answer` is None if there is none."""

    context: str
    predicate: Span
    answer: Span | None = None
    label: str | None = None

    @property
    def text(self) -> str:
        return self.context[self.predicate.start : self.predicate.end]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Question:
        """Read a row of `npcmj_zp`, and check its offsets."""

        def find(text: str, start: int) -> Span:
            if not text or start < 0 or not row["context"].startswith(text, start):
                raise ZpError(f"row {row.get('id')!r}: {text!r} does not stand at offset {start}. Correct the offset.")
            return Span(start, start + len(text))

        try:
            predicate = find(row["question"], row["predicate_start"])
            answers = row["answers"]
            answer = find(answers["text"][0], answers["answer_start"][0]) if answers["text"] else None
            label = row["label"]
        except KeyError as error:
            raise ZpError(f"row {row.get('id')!r} has no {error}. Give rows with the columns of npcmj_zp.") from None
        if answer and not (answer.start <= predicate.start and predicate.end <= answer.end):
            raise ZpError(f"row {row.get('id')!r}: the answer does not hold the predicate. Give its whole clause.")
        if (answer is None) != (label == NONE):
            raise ZpError(f"row {row.get('id')!r}: an empty answer and the label {NONE!r} must go together.")
        return cls(row["context"], predicate, answer, label)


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
        texts = list(dict.fromkeys(text for question in questions for text in (question.context, question.text)))
        tokenized: dict[str, TokenizedText] = {}
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            tokenized.update(zip(some, self._tokenize(some), strict=True))
        windows = []
        for index, question in enumerate(questions):
            context = tokenized[question.context]
            head = [*self._template.before, *tokenized[question.text].ids.tolist(), *self._template.between]
            room = self._config.max_seq_length - len(head) - len(self._template.after)
            if room < len(head):
                raise ZpError(
                    f"the predicate {question.text[:20]!r} fills over half of a window of "
                    f"{self._config.max_seq_length} tokens. Give only its head word, or raise max_seq_length."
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
        if not self._config.mark_predicate:
            return [*range(0, latest, room // 2), latest]
        # One window is enough. Most of it lies before the predicate, which ends its clause in Japanese.
        token = int(context.char_tokens[question.predicate.end - 1])
        return [min(max(0, token - room * 3 // 4), latest)]

    def tokens_used(self, windows: Sequence[Window]) -> list[int]:
        """List the token IDs that batches of these windows can hold."""
        used = {self._padding, *self._template.after}
        for window in windows:
            used.update(window.head, window.context.ids[window.first : window.last].tolist())
        return sorted(used)

    def collate(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """Pad windows into the arguments of `BertForZeroPronounQA.forward`, with targets if the answers are known."""
        tokens = (len(windows), max(map(len, windows)) + len(self._template.after))
        positions = (len(windows), 1 + max(window.characters.end - window.characters.start for window in windows))
        batch = {"input_ids": np.full(tokens, self._padding, dtype=np.int64)}
        batch |= {name: np.zeros(tokens, np.int64) for name in ("attention_mask", "token_type_ids", "predicate_mask")}
        batch |= {name: np.zeros(positions, np.int64) for name in ("char_tokens", "char_ids", "char_places")}
        batch |= {name: np.zeros(positions, bool) for name in ("start_mask", "end_mask")}
        for row, window in enumerate(windows):
            self._fill({name: array[row] for name, array in batch.items()}, window)
        if not self._has_types:
            del batch["token_type_ids"]
        if all(window.question.label is not None for window in windows):
            targets = np.array([self._targets(window) for window in windows], dtype=np.int64)
            batch |= dict(zip(("start_positions", "end_positions", "labels"), targets.T.copy(), strict=True))
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def _fill(self, row: dict[str, np.ndarray], window: Window) -> None:
        context, characters = window.context, slice(window.characters.start, window.characters.end)
        ids = [*window.head, *context.ids[window.first : window.last].tolist(), *self._template.after]
        row["input_ids"][: len(ids)] = ids
        row["attention_mask"][: len(ids)] = 1
        row["token_type_ids"][len(window.head) : len(ids)] = self._template.context_type
        size = 1 + characters.stop - characters.start
        row["char_tokens"][1:size] = context.char_tokens[characters] - window.first + len(window.head)
        row["char_ids"][1:size] = context.char_ids[characters]
        row["char_places"][1:size] = context.char_places[characters]
        row["start_mask"][:size] = row["end_mask"][:size] = True
        if window.anchored:  # and then the clause must hold the predicate
            first, last = window.to_positions(window.question.predicate)
            row["predicate_mask"][row["char_tokens"][first : last + 1]] = 1
            row["start_mask"][first + 1 :] = False
            row["end_mask"][1:last] = False

    def _targets(self, window: Window) -> tuple[int, int, int]:
        start, end = window.to_positions(window.question.answer)
        label = window.question.label if start else NONE
        return start, end, self._config.label2id.get(str(label), IGNORED)
