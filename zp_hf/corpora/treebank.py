"""Read Keyaki, NPCMJ, Kainoki or a user's Document files into passages."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from zp_hf.corpora.brackets import parse_trees
from zp_hf.corpora.contents import holds_documents
from zp_hf.corpora.document_files import read_documents
from zp_hf.corpora.splits import stated_split, unique
from zp_hf.corpora.trees import read_tree
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.sources import SourceFile
from zp_hf.spans import Sentence

PASSAGE_SENTENCES = 50
_WITHHELD = "⛔"  # stands for each character of Keyaki's closed/ files


@dataclass
class Treebank:
    """The passages of a treebank, with counts of what was read and of what was left out."""

    passages: list[Document] = field(default_factory=list)
    files: int = 0
    withheld_trees: int = 0
    wordless_trees: int = 0
    headless_clauses: int = 0
    stated_splits: dict[int, str] = field(default_factory=dict)
    """By a passage's index, the split that its file names."""


def parse_treebank(files: Iterable[SourceFile], place: str) -> Treebank:
    """Parse the files of a treebank. `place` names their source in errors."""
    treebank = Treebank()
    names: Counter[str] = Counter()
    ids: Counter[str] = Counter()
    for file in files:
        if holds_documents(file):
            passages = read_documents(file)
        else:
            passages = _passages(_read_sentences(file, treebank), unique(file.name, names))
        treebank.files += bool(passages)
        if split := stated_split(file.path):
            treebank.stated_splits |= {len(treebank.passages) + index: split for index in range(len(passages))}
        treebank.passages += (_with_unique_ids(passage, ids) for passage in passages)
    if treebank.withheld_trees and not treebank.passages:
        raise ZpError(f"{place}: its words are replaced by {_WITHHELD}. Give files that hold their text.")
    if not treebank.passages:
        raise ZpError(f"{place}: no trees found. Give trees as *.psd, Documents as *.jsonl, or other corpus files.")
    return treebank


def _passages(sentences: list[Document], name: str) -> list[Document]:
    count = max(1, round(len(sentences) / PASSAGE_SENTENCES))
    edges = pairwise(index * len(sentences) // count for index in range(count + 1))
    return [
        Document.join(f"{name}/{n}", sentences[start:end]) for n, (start, end) in enumerate(edges, 1) if start < end
    ]


def _with_unique_ids(passage: Document, seen: Counter[str]) -> Document:
    """Give the passage an ID if it has none, and each sentence one that no other has. Row IDs are made of them."""
    name = hashlib.sha256(passage.text.encode()).hexdigest()[:12] if passage.id is None else str(passage.id)
    sentences = [
        Sentence(sentence.start, sentence.end, unique(str(sentence.id or f"{name}/{number}"), seen))
        for number, sentence in enumerate(passage.sentences, 1)
    ]
    return replace(passage, id=name, sentences=sentences, extra={})


def _read_sentences(file: SourceFile, treebank: Treebank) -> list[Document]:
    sentences = []
    for number, node in enumerate(parse_trees(file.text(), file.place), 1):
        tree = read_tree(node, default_id=f"{number}_{file.name}")
        if _WITHHELD in tree.document.text:
            treebank.withheld_trees += 1
        elif not tree.document.text:
            treebank.wordless_trees += 1
        else:
            treebank.headless_clauses += tree.headless_clauses
            sentences.append(tree.document)
    return sentences
