"""Find which token stands for each character."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Offsets = Sequence[tuple[int, int]]

_LOOKAHEAD = 500  # characters that a run of unknown tokens may hide; the bound keeps alignment linear
_BYTE_TOKEN = re.compile(r"<0x[0-9A-F]{2}>")


def token_of_each_character(offsets: Offsets, length: int) -> NDArray[np.int32]:
    """Give each of `length` characters a token index that never decreases.

    Where tokens overlap, as SentencePiece's bare `▁` does with its neighbour, the later one counts. A character that
    no token covers, such as a space, goes with the token after it.
    """
    last = len(offsets) - 1
    owner = [last] * length
    covered = 0
    for index, (start, end) in enumerate(offsets):
        if start < end:
            start = min(start, covered)
            owner[start:end] = [index] * (end - start)
            covered = max(covered, end)
    return np.maximum.accumulate(np.array(owner, dtype=np.int32))


def recover_offsets(text: str, tokens: Sequence[str], unknown: str | None) -> list[tuple[int, int]]:
    """Work out offsets for a tokenizer that gives none, by finding each token's spelling in the text.

    Both sides are compared without width, case, diacritics and spaces, which tokenizers variously drop. Tokens that
    cannot be found share the text between their neighbours.
    """
    origin = [index for index, character in enumerate(text) for _ in _skeleton(character)]
    skeleton = "".join(map(_skeleton, text))
    offsets: list[tuple[int, int]] = []
    cursor = lost = 0
    for token in tokens:
        opaque = token == unknown or _BYTE_TOKEN.fullmatch(token)
        piece = "" if opaque else "".join(map(_skeleton, token.removeprefix("##").replace("▁", "")))
        found = skeleton.find(piece, cursor + (lost > 0), cursor + _LOOKAHEAD) if piece else -1
        if found < 0:
            lost += bool(opaque or piece)
            gap = origin[cursor] if cursor < len(origin) else len(text)
            offsets.append((gap, min(gap + bool(lost), len(text))))
            continue
        if lost:
            offsets[-1] = (offsets[-1][0], origin[found])
        cursor, lost = found + len(piece), 0
        offsets.append((origin[found], origin[cursor - 1] + 1))
    return offsets


@lru_cache(maxsize=2**14)
def _skeleton(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character.casefold()).casefold()
    return "".join(part for part in parts if unicodedata.category(part)[0] not in "MZC")
