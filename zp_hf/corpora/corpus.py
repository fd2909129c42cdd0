"""Any source as Documents in three splits, which is what the analyser learns from and is scored on."""

import logging
import os
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from zp_hf.corpora.cache import built_once
from zp_hf.corpora.catalog import Source, find_source
from zp_hf.corpora.conversion import is_pas_file
from zp_hf.corpora.document_files import read_documents
from zp_hf.corpora.knp import KnpSource, is_knp_file, split_knp
from zp_hf.corpora.pas import to_documents
from zp_hf.corpora.sources import SourceFile, read_file
from zp_hf.corpora.splits import CONFIGS, SPLITS, missing_split, split_documents
from zp_hf.corpora.squad import read_squad
from zp_hf.corpora.treebank import is_treebank_file, parse_treebank
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.jsonl import to_line

_LOGGER = logging.getLogger(__name__)


class Format(Enum):
    """What a source holds."""

    TREES = auto()
    """Or Document files, which are split in the same way."""
    KNP = auto()
    QUESTIONS = auto()


@dataclass(frozen=True)
class Corpus:
    """A source with its splits. `config` is that of `npcmj_zp`, and matters only for trees and Document files."""

    source: Source
    config: str = "default"

    @classmethod
    def open(cls, source: str | os.PathLike[str], config: str = "default") -> "Corpus":
        """Open `@name`, or a file, folder or archive of trees, Documents, KNP files or questions about arguments."""
        if config not in CONFIGS:
            raise ZpError(f"npcmj_zp has no config {config!r}. Choose {' or '.join(CONFIGS)}.")
        return cls(find_source(source, lambda path: is_treebank_file(path) or is_pas_file(path)), config)

    @cached_property
    def _files(self) -> list[SourceFile]:
        return self.source.read()

    @cached_property
    def format(self) -> Format:
        suffixes = {file.path.suffix.lower() for file in self._files}
        if ".knp" in suffixes and suffixes & {".psd", ".jsonl"}:
            raise ZpError(f"{self.source.place}: it holds both KNP files and trees or Documents. Give each apart.")
        if ".knp" in suffixes:
            return Format.KNP
        return Format.QUESTIONS if ".json" in suffixes and not suffixes & {".psd", ".jsonl"} else Format.TREES

    def documents(self, split: str, required: bool = True) -> list[Document]:
        """Give one split. For trees, its labelled predicates are that split's rows of `npcmj_zp`, in their order."""
        if split not in SPLITS:
            raise ZpError(f"There is no split {split!r}. Choose one of {', '.join(SPLITS)}.")
        if self.format == Format.KNP:
            documents = read_documents(read_file(self._parsed_knp / f"{split}.jsonl"))
        else:
            documents = self._splits[split]
        if required and not any(document.predicates for document in documents):
            raise missing_split(self.config, split, trees=self.format == Format.TREES)
        return documents

    @cached_property
    def knp(self) -> dict[str, list[KnpSource]]:
        """The unparsed documents of each split."""
        splits = split_knp(file for file in self._files if is_knp_file(file.path))
        if unlisted := splits["unlisted"]:
            _LOGGER.warning(
                "%s: %d documents are in no split's list, and are left out.", self.source.place, len(unlisted)
            )
        return splits

    @cached_property
    def _parsed_knp(self) -> Path:
        def parse(draft: Path) -> None:
            for split in SPLITS:
                lines = (to_line(text.parse().document().to_dict()) for text in self.knp[split])
                (draft / f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")

        return built_once("documents", self.source.digest, parse)

    @cached_property
    def _splits(self) -> dict[str, list[Document]]:
        if self.format == Format.TREES:
            files = [file for file in self._files if not is_pas_file(file.path)]
            return split_documents(parse_treebank(files, self.source.place).passages, self.config)
        data = read_squad(file for file in self._files if file.path.suffix.lower() == ".json")
        data.drop_leaks()
        splits = {split: list(to_documents(rows, data.left_out)) for split, rows in data.splits.items()}
        for line in data.faults():
            _LOGGER.warning("%s: %s", self.source.place, line)
        return splits


def load_documents(
    split: str, config: str = "default", data_dir: str | os.PathLike[str] | None = None
) -> list[Document]:
    """Load one split of any source as Documents. Without a source, they are the passages behind `npcmj_zp`."""
    return Corpus.open("@keyaki" if data_dir is None else data_dir, config).documents(split)
