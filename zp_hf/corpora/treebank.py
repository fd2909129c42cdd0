"""Read Keyaki, NPCMJ, Kainoki or a user's Document files into passages."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePosixPath

from zp_hf.corpora.brackets import parse_trees
from zp_hf.corpora.document_files import read_documents
from zp_hf.corpora.sources import SourceFile, read_source
from zp_hf.corpora.splits import unique
from zp_hf.corpora.trees import read_tree
from zp_hf.document import Document, Sentence
from zp_hf.errors import ZpError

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
    ignored_files: list[str] = field(default_factory=list)


def read_treebank(source: str | os.PathLike[str]) -> list[Document]:
    """Read a treebank file, folder or archive: one Document for each short file or run of about 50 sentences."""
    return parse_treebank(read_source(source, is_treebank_file), str(source)).passages


def is_treebank_file(path: PurePosixPath) -> bool:
    """Whether a file in a folder or archive may hold trees or Documents."""
    return path.suffix.lower() in (".psd", ".jsonl", "")


def parse_treebank(files: Iterable[SourceFile], place: str) -> Treebank:
    """Parse the files of a treebank. `place` names their source in errors."""
    treebank = Treebank()
    names: Counter[str] = Counter()
    ids: Counter[str] = Counter()
    for file in files:
        if not _holds_trees(file):
            treebank.ignored_files.append(str(file.path))
            continue
        if file.path.suffix.lower() == ".jsonl":
            passages = read_documents(file)
        else:
            passages = _passages(_read_sentences(file, treebank), unique(_stem(file.path), names))
        treebank.files += bool(passages)
        treebank.passages += (_with_unique_ids(passage, ids) for passage in passages)
    if treebank.withheld_trees and not treebank.passages:
        raise ZpError(f"{place}: its words are replaced by {_WITHHELD}. Give files that hold their text.")
    if not treebank.passages:
        raise ZpError(f"{place}: no trees found. Give trees in *.psd files or ones with no extension, or *.jsonl.")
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
    return replace(passage, id=name, sentences=sentences)


def _stem(path: PurePosixPath) -> str:
    """The file's name as storable text, even if an archive spells it in another encoding than this system."""
    return path.stem.encode(errors="backslashreplace").decode()


def _holds_trees(file: SourceFile) -> bool:
    """Tell a tree file with no extension from a LICENSE or a script: it has an ID or a clause, and is no README."""
    if file.path.suffix:
        return True
    data = file.data.replace(b"\0", b"")  # so that UTF-16 matches too
    return (b"(ID " in data or b"(IP-" in data) and not data.startswith(b"#!") and file.path.name.upper() != "README"


def _read_sentences(file: SourceFile, treebank: Treebank) -> list[Document]:
    sentences = []
    for number, node in enumerate(parse_trees(file.text(), file.place), 1):
        tree = read_tree(node, default_id=f"{number}_{_stem(file.path)}")
        if _WITHHELD in tree.document.text:
            treebank.withheld_trees += 1
        elif not tree.document.text:
            treebank.wordless_trees += 1
        else:
            treebank.headless_clauses += tree.headless_clauses
            sentences.append(tree.document)
    return sentences
