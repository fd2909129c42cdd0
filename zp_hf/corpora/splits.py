"""Split a corpus 8:1:1 by a stable hash, so that adding a file moves nothing that was there."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.schema import PredicateKind
from zp_hf.spans import Sentence

Splits = dict[str, list[Document]]

SPLITS = ("train", "validation", "test")
SPLIT_WORDS = (
    {split: split for split in SPLITS}
    | {"training": "train", "testing": "test"}
    | dict.fromkeys(("dev", "val", "valid"), "validation")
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
    return next((SPLIT_WORDS[w] for w in reversed(re.findall("[a-z]+", name.lower())) if w in SPLIT_WORDS), None)


def stated_split(path: PurePosixPath) -> str | None:
    """Name the split that a file's name states, or else the nearest of its folders."""
    return next(filter(None, map(split_named_in, reversed(path.parts))), None)


def missing_split(place: str, config: str, split: str) -> ZpError:
    """Explain why a source has no such split."""
    by_sentence = " The config 'paper' deals trees and Documents by sentence." if config == "default" else ""
    return ZpError(
        f"{place} has no {split} split: it is too small, or the names of its files and folders state other splits. "
        f"Add a file with {split} in its name, or more data under names that state none.{by_sentence}"
    )


def unique(name: str, seen: Counter[str]) -> str:
    """Give `name` the first time, then `name#2`, `name#3` and so on."""
    seen[name] += 1
    return name if seen[name] == 1 else f"{name}#{seen[name]}"


def split_documents(passages: Sequence[Document], config: str, stated: Mapping[int, str] | None = None) -> Splits:
    """Deal sentences to the splits, so that none stands in two, in whatever character width.

    A passage keeps its whole text, so offsets hold, but lists only the sentences of its split. Models read no others.
    `stated` has, by a passage's index, the split that its file names. A sentence stays in the last split that states
    it, or else in the first that it is dealt to.
    """
    kinds, by_sentence, stated = CONFIGS[config].kinds, CONFIGS[config].by_sentence, stated or {}
    dealt, homes = [], dict[str, tuple[int, str]]()
    for index, passage in enumerate(passages):
        texts, own = [_folded(passage, sentence) for sentence in passage.sentences], stated.get(index)
        dealt.append([(text, own or split_of(text if by_sentence else str(passage.id))) for text in texts])
        for text, split in dealt[-1]:
            claim = (SPLITS.index(split) * (1 if own else -1), split)
            homes[text] = max(claim, homes.get(text, claim))
    splits: Splits = {split: [] for split in SPLITS}
    for passage, places in zip(passages, dealt, strict=True):
        kept = replace(passage, predicates=[predicate for predicate in passage.predicates if predicate.kind in kinds])
        for split in SPLITS:
            pairs = zip(passage.sentences, places, strict=True)
            if sentences := [sentence for sentence, (text, own) in pairs if own == homes[text][1] == split]:
                splits[split].append(kept.only(sentences))
    return splits


def without_leaks(parts: Sequence[Splits], notes: list[str]) -> list[Splits]:
    """Take from each part's splits the sentences that a later split of another part has. Test splits stay whole."""
    held = [
        {split: {_folded(d, s) for d in part[split] for s in d.sentences} for split in SPLITS[1:]} for part in parts
    ]
    cleaned, count = [dict(part) for part in parts], 0
    for number, part in enumerate(cleaned):
        for rank, split in enumerate(SPLITS[:2] if len(parts) > 1 else (), 1):
            later = set[str]().union(*(own[s] for own in held if own is not held[number] for s in SPLITS[rank:]))
            pairs = [(d, [s for s in d.sentences if _folded(d, s) not in later]) for d in part[split]]
            count += sum(len(document.sentences) - len(kept) for document, kept in pairs)
            part[split] = [d if len(kept) == len(d.sentences) else d.only(kept) for d, kept in pairs if kept]
    notes += [f"Sentences left out because other data holds them out: {count:,}"] * bool(count)
    return cleaned


def _folded(document: Document, sentence: Sentence) -> str:
    return unicodedata.normalize("NFKC", document.text_of(sentence))
