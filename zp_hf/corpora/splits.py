"""Split a corpus 8:1:1 by a stable hash, so that adding data moves nothing that was there."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

SPLITS = ("train", "validation", "test")

T = TypeVar("T")


def split_of(key: str) -> str:
    """Name the split that a passage ID or a sentence hashes to."""
    bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % 10
    return SPLITS[max(0, bucket - 7)]


def fold(sentence: str) -> str:
    """Spell a sentence so that copies which differ only in character width are equal."""
    return unicodedata.normalize("NFKC", sentence)


def split_without_leaks(items: Iterable[T], key: Callable[[T], str], text: Callable[[T], str]) -> dict[str, list[T]]:
    """Deal items to the splits by `key`, leaving out each whose `text` stands in an earlier split."""
    dealt: dict[str, list[T]] = {split: [] for split in SPLITS}
    for item in items:
        dealt[split_of(key(item))].append(item)
    seen: set[str] = set()
    for split in SPLITS:
        dealt[split] = [item for item in dealt[split] if fold(text(item)) not in seen]
        seen.update(fold(text(item)) for item in dealt[split])
    return dealt
