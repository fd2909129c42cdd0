"""Split a corpus 8:1:1 by a stable hash, so that adding a file moves nothing that was there."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from zp_hf.document import Document, PredicateKind
from zp_hf.errors import ZpError

SPLITS = ("train", "validation", "test")
_SPLIT_WORDS = (
    {split: split for split in SPLITS} | {"training": "train"} | dict.fromkeys(("dev", "val", "valid"), "validation")
)


@dataclass(frozen=True)
class CorpusConfig:
    """Which kinds of predicate to keep, and whether a sentence's text or its passage's ID chooses its split."""

    kinds: Collection[PredicateKind | None]
    by_sentence: bool


CONFIGS = {
    "default": CorpusConfig({*PredicateKind, None}, by_sentence=False),
    "paper": CorpusConfig({PredicateKind.VERB, PredicateKind.NA_ADJECTIVE, None}, by_sentence=True),
}


def split_of(key: str, shares: Sequence[str] = ("train",) * 8 + SPLITS[1:]) -> str:
    """Name the split that a passage ID or a sentence hashes to."""
    return shares[int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % len(shares)]


def split_named_in(name: str) -> str | None:
    """Name the split that a file or folder name states, as `DDQA-1.0_RC-QA_dev.json` does. The last word counts."""
    return next((_SPLIT_WORDS[w] for w in reversed(re.findall("[a-z]+", name.lower())) if w in _SPLIT_WORDS), None)


def missing_split(config: str, split: str, trees: bool) -> ZpError:
    """Explain why a source has no such split."""
    if not trees:
        return ZpError(
            f"The source has no {split} split. Add a file with {split} in its name. Or give enough data in files whose "
            "names say no split: those are dealt 8:1:1."
        )
    by_sentence = ", or split by sentence with the config 'paper'" if config == "default" else ""
    return ZpError(
        f"The source is too small to give the config {config!r} a {split} split. Give more trees{by_sentence}."
    )


def unique(name: str, seen: Counter[str]) -> str:
    """Give `name` the first time, then `name#2`, `name#3` and so on."""
    seen[name] += 1
    return name if seen[name] == 1 else f"{name}#{seen[name]}"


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
