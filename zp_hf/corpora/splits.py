"""Split a corpus 8:1:1 by a stable hash, so that adding a file moves nothing that was there."""

import hashlib
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from zp_hf.document import Document, PredicateKind

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class CorpusConfig:
    """Which kinds of predicate to keep, and whether a sentence's text or its passage's ID chooses its split."""

    kinds: Collection[PredicateKind | None]
    by_sentence: bool


CONFIGS = {
    "default": CorpusConfig({*PredicateKind, None}, by_sentence=False),
    "paper": CorpusConfig({PredicateKind.VERB, PredicateKind.NA_ADJECTIVE, None}, by_sentence=True),
}


def split_of(key: str) -> str:
    """Name the split that a passage ID or a sentence hashes to."""
    bucket = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % 10
    return SPLITS[max(0, bucket - 7)]


def split_documents(passages: Sequence[Document], config: str) -> dict[str, list[Document]]:
    """Deal sentences to the splits, leaving out each that stands in an earlier split, in whatever character width.

    A passage keeps its whole text, so offsets hold, but lists only the sentences of its split. Models read no others.
    """
    kinds, by_sentence = CONFIGS[config].kinds, CONFIGS[config].by_sentence
    dealt: dict[str, dict[int, list]] = {split: {} for split in SPLITS}
    for index, passage in enumerate(passages):
        for sentence, predicates in passage.by_sentence():
            text = unicodedata.normalize("NFKC", passage.text_of(sentence))
            split = split_of(text if by_sentence else str(passage.id))
            dealt[split].setdefault(index, []).append((text, sentence, predicates))
    splits: dict[str, list[Document]] = {split: [] for split in SPLITS}
    seen: set[str] = set()
    for split in SPLITS:
        for index, entries in dealt[split].items():
            if kept := [(sentence, predicates) for text, sentence, predicates in entries if text not in seen]:
                predicates = [predicate for _, group in kept for predicate in group if predicate.kind in kinds]
                splits[split].append(replace(passages[index], sentences=[s for s, _ in kept], predicates=predicates))
        seen.update(text for entries in dealt[split].values() for text, _, _ in entries)
    return splits
