"""Any source as Documents in three splits, which is what models learn from and are scored on."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from zp_hf.corpora.cache import built_once
from zp_hf.corpora.catalog import SAMPLE, Source, find_source
from zp_hf.corpora.contents import Content
from zp_hf.corpora.jcre3 import with_turns
from zp_hf.corpora.knp_files import split_knp
from zp_hf.corpora.pas import is_pas_file, to_documents
from zp_hf.corpora.splits import CONFIGS, SPLITS, Splits, missing_split, split_documents, without_leaks
from zp_hf.corpora.squad import read_squad
from zp_hf.corpora.treebank import parse_treebank
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.schema import BASIC, Labels


@dataclass(frozen=True)
class Corpus:
    """A source with its splits. `config` says how trees and Documents are split, and `labels` what to read of KNP."""

    source: Source
    config: str = "default"
    labels: Labels = BASIC

    @classmethod
    def open(cls, source: str | os.PathLike[str], config: str = "default", labels: Labels = BASIC) -> Corpus:
        """Open `@name`, or a file, folder or archive of trees, Documents, KNP files and questions about arguments."""
        if config not in CONFIGS:
            raise ZpError(f"npcmj_zp has no config {config!r}. Choose {' or '.join(CONFIGS)}.")
        return cls(find_source(source), config, labels)

    def documents(self, split: str, required: bool = True) -> list[Document]:
        """Give one split. For trees, its labelled predicates are that split's rows of `npcmj_zp`, in their order."""
        if split not in SPLITS:
            raise ZpError(f"There is no split {split!r}. Choose one of {', '.join(SPLITS)}.")
        documents = msgspec.json.decode((self._parsed / f"{split}.json").read_bytes(), type=list[Document])
        if required and not any(document.predicates for document in documents):
            raise missing_split(self.source.place, self.config, split)
        return documents

    @cached_property
    def _parsed(self) -> Path:
        """The folder of each split's Documents, which are many times faster to read than trees or KNP files."""
        folder = built_once("documents", f"{self.source.digest} {self.config} {self.labels}", self._parse)
        for note in (folder / "notes.txt").read_text(encoding="utf-8").splitlines():
            level = logging.WARNING if self.source.name == "user" else logging.INFO
            logging.getLogger(__name__).log(level, "%s: %s", self.source.place, note)
        return folder

    def _parse(self, folder: Path) -> None:
        notes: list[str] = []
        parts = without_leaks(list(self._parts(notes)), notes)
        for split in SPLITS:
            (folder / f"{split}.json").write_bytes(msgspec.json.encode([d for part in parts for d in part[split]]))
        (folder / "notes.txt").write_text("\n".join(notes), encoding="utf-8", errors="backslashreplace")

    def _parts(self, notes: list[str]) -> Iterator[Splits]:
        # The bundled sample has its questions under a name of their own.
        contents = [Content.PASSAGES] if self.source.place == SAMPLE else [c for c in Content if c != Content.OTHER]
        files = defaultdict(list, self.source.take(contents, notes, is_pas_file))
        if files[Content.PASSAGES] or not any(files.values()):
            treebank = parse_treebank(files[Content.PASSAGES], self.source.place)
            yield split_documents(treebank.passages, self.config, treebank.stated_splits)
        if files[Content.KNP]:
            spoken = files[Content.TRANSCRIPTIONS]  # J-CRe3 has second annotations too, which are no part of it
            sources = split_knp((f for f in files[Content.KNP] if not (spoken and "agreement" in f.path.parts)), notes)
            read = {split: [text.parse(self.labels).document() for text in own] for split, own in sources.items()}
            yield {split: with_turns(own, spoken) for split, own in read.items()} if spoken else read
        if files[Content.QUESTIONS]:
            data = read_squad(files[Content.QUESTIONS])
            data.drop_leaks()
            yield {split: list(to_documents(rows, data.left_out)) for split, rows in data.splits.items()}
            notes += data.faults()


def load_documents(
    split: str, config: str = "default", data_dir: str | os.PathLike[str] | None = None
) -> list[Document]:
    """Load one split of any source as Documents. Without a source, they are the passages behind `npcmj_zp`."""
    return Corpus.open("@keyaki" if data_dir is None else data_dir, config).documents(split)


def read_treebank(source: str | os.PathLike[str]) -> list[Document]:
    """Read trees or Documents unsplit. Trees give a Document for each short file or run of about 50 sentences."""
    notes: list[str] = []
    files = find_source(source).take([Content.PASSAGES], notes)
    for note in notes:
        logging.getLogger(__name__).warning("%s: %s", source, note)
    return parse_treebank(files[Content.PASSAGES], str(source)).passages
