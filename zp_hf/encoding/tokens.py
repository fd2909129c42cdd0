"""Tokenize with any Hugging Face tokenizer, and keep the link from each character to its token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from zp_hf.encoding.alignment import Offsets, recover_offsets, token_of_each_character
from zp_hf.japanese.segmentation import juman_words, widen

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

CHARACTER_IDS = 8192
"""Characters are hashed to this many IDs. Saved models depend on it, as on `PLACES`."""
PLACES = 6
"""A character's distance from either end of its token is counted up to this."""
_LONGEST_TOKEN = 20
"""A token that stands for more characters, as an unknown one may, is repeated. So tokens bound a window's memory."""


@dataclass(frozen=True, slots=True)
class TokenizedText:
    """Token IDs without special tokens; and for each character its token, its own ID and its place in the token."""

    ids: NDArray[np.int32]
    char_tokens: NDArray[np.int32]
    char_ids: NDArray[np.int32]
    char_places: NDArray[np.int32]

    def characters_of(self, first: int, last: int) -> tuple[int, int]:
        """Give the offsets of the text that the tokens `first` to `last` (exclusive) stand for."""
        return int(self.char_tokens.searchsorted(first)), int(self.char_tokens.searchsorted(last))


@dataclass(frozen=True, slots=True)
class PairTemplate:
    """The special tokens that a tokenizer puts around a question and a context, and the context's type ID."""

    before: list[int]
    between: list[int]
    after: list[int]
    context_type: int

    @classmethod
    def of(cls, tokenizer: PreTrainedTokenizerBase) -> PairTemplate:
        """Read the template off an encoded pair, the one way that all kinds of tokenizer offer."""
        length = len(tokenizer("a", add_special_tokens=False)["input_ids"])
        pair = tokenizer("a", "a", return_special_tokens_mask=True)
        ids, special = pair["input_ids"], pair["special_tokens_mask"]
        first = special.index(0)
        second = special.index(0, first + length)
        context_type = pair["token_type_ids"][second] if "token_type_ids" in pair else 0
        return cls(ids[:first], ids[first + length : second], ids[second + length :], context_type)


class TextTokenizer:
    """Hides the differences between tokenizers: those with offsets, those without, and those that want words."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, word_segmenter: str = "none") -> None:
        self._tokenizer = tokenizer
        self.template = PairTemplate.of(tokenizer)
        self.padding = tokenizer.pad_token_id or 0
        self._segments = word_segmenter == "juman"
        self._unknown = tokenizer.unk_token_id or 0
        self._special = set(tokenizer.all_special_ids)
        # The Kyoto and NICT BERT vocabularies know only full-width letters and digits.
        self._widens = self._segments and tokenizer.convert_tokens_to_ids("１") not in (self._unknown, None)

    def each_once(self, texts: Iterable[str]) -> dict[str, TokenizedText]:
        """Tokenize the distinct texts, a thousand at a time, which bounds the memory of the tokenizer's own output."""
        distinct = list(dict.fromkeys(texts))
        parts = (self(distinct[start : start + 1000]) for start in range(0, len(distinct), 1000))
        return dict(zip(distinct, chain.from_iterable(parts), strict=True))

    def __call__(self, texts: Sequence[str]) -> list[TokenizedText]:
        """Tokenize texts. Spellings of special tokens, such as `[SEP]`, are text like any other."""
        # Tokenizers refuse lone surrogates, which Python strings may hold; one "?" each keeps the offsets.
        texts = [text.encode(errors="replace").decode() for text in texts]
        if not self._segments:
            return self._describe(texts, self._tokenize(texts))
        spaced = [self._space_words(text) for text in texts]
        pairs = zip(spaced, self._tokenize([text for text, _ in spaced]), strict=True)
        return self._describe(texts, [(ids, [(at[a], at[b]) for a, b in offsets]) for (_, at), (ids, offsets) in pairs])

    def _space_words(self, text: str) -> tuple[str, list[int]]:
        """Put a space after each word, and say where each offset of the result lies in the text."""
        words = juman_words(text)
        spelling = widen(text) if self._widens else text
        origin = [offset for start, end in words for offset in range(start, end + 1)]
        return " ".join(spelling[start:end] for start, end in words), origin

    def _tokenize(self, texts: list[str]) -> list[tuple[list[int], Offsets]]:
        tokenizer = self._tokenizer
        if texts and tokenizer.is_fast:
            batch = tokenizer(
                texts, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True, verbose=False
            )
            return list(zip(batch["input_ids"], batch["offset_mapping"], strict=True))
        pieces = [tokenizer.tokenize(text.replace("\0", " "), split_special_tokens=True) for text in texts]
        return [
            (tokenizer.convert_tokens_to_ids(tokens), recover_offsets(text, tokens, tokenizer.unk_token))
            for text, tokens in zip(texts, pieces, strict=True)
        ]

    def _describe(self, texts: Sequence[str], tokenized: Sequence[tuple[list[int], Offsets]]) -> list[TokenizedText]:
        """The texts are worked on end to end, since a sentence is too short to repay a call of NumPy."""
        tokens, owners, token_edges = list[int](), [np.empty(0, np.int32)], [0]
        for text, (own, offsets) in zip(texts, tokenized, strict=True):
            owners.append(token_of_each_character(offsets if own else [(0, len(text))], len(text)) + len(tokens))
            # SentencePiece vocabularies hold `</s>` as a piece, so it can come out of plain text.
            tokens += [self._unknown if id_ in self._special else id_ for id_ in own] or [self._unknown]
            token_edges.append(len(tokens))
        ids, char_tokens = np.array(tokens, np.int32), np.concatenate(owners)
        index = np.arange(len(char_tokens))
        repeats = -(-np.bincount(char_tokens, minlength=len(ids)).clip(min=1) // _LONGEST_TOKEN)
        if (repeats > 1).any():
            within, firsts = (index - char_tokens.searchsorted(char_tokens)) // _LONGEST_TOKEN, np.cumsum([0, *repeats])
            ids, char_tokens, token_edges = (
                ids.repeat(repeats),
                firsts[char_tokens] + within,
                firsts[token_edges].tolist(),
            )
        from_start = np.minimum(index - char_tokens.searchsorted(char_tokens), PLACES - 1)
        from_end = np.minimum(char_tokens.searchsorted(char_tokens, side="right") - 1 - index, PLACES - 1)
        char_tokens, places = char_tokens.astype(np.int32), (from_start * PLACES + from_end).astype(np.int32)
        char_ids = np.frombuffer("".join(texts).encode("utf-32-le"), dtype="<i4") % np.int32(CHARACTER_IDS)
        edges = zip(pairwise(token_edges), pairwise(accumulate(map(len, texts), initial=0)), strict=True)
        return [
            TokenizedText(ids[first:last], char_tokens[start:end] - first, char_ids[start:end], places[start:end])
            for (first, last), (start, end) in edges
        ]
