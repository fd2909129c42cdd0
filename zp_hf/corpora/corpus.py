"""Any source as Documents in three splits, which is what the analyser learns from and is scored on."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from zp_hf.corpora.cache import built_once
from zp_hf.corpora.catalog import Source, find_source
from zp_hf.corpora.document_files import read_documents
from zp_hf.corpora.knp import KnpSource, holds_knp, is_knp_file, split_knp
from zp_hf.corpora.pas import is_pas_file, to_documents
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
        has_trees = not suffixes.isdisjoint({".psd", ".jsonl"})
        if not holds_knp(self._files):
            return Format.QUESTIONS if ".json" in suffixes and not has_trees else Format.TREES
        if has_trees:
            raise ZpError(f"{self.source.place}: it holds both KNP files and trees or Documents. Give each apart.")
        return Format.KNP

    def documents(self, split: str, required: bool = True) -> list[Document]:
        """Give one split. For trees, its labelled predicates are that split's rows of `npcmj_zp`, in their order."""
        if split not in SPLITS:
            raise ZpError(f"There is no split {split!r}. Choose one of {', '.join(SPLITS)}.")
        if self.format == Format.QUESTIONS:
            documents = self._questions[split]
        else:
            documents = read_documents(read_file(self._parsed / f"{split}.jsonl"))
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
    def _parsed(self) -> Path:
        """The folder of each split's Documents, which are several times faster to read than trees or KNP files."""
        key = self.source.digest if self.format == Format.KNP else f"{self.source.digest} {self.config}"
        return built_once("documents", key, self._parse)

    def _parse(self, folder: Path) -> None:
        splits: Mapping[str, Iterable[Document]]
        if self.format == Format.KNP:
            splits = {split: (text.parse().document() for text in self.knp[split]) for split in SPLITS}
        else:
            files = [file for file in self._files if not is_pas_file(file.path)]
            splits = split_documents(parse_treebank(files, self.source.place).passages, self.config)
        for split, documents in splits.items():
            with (folder / f"{split}.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(to_line(document.to_dict()) for document in documents)

    @cached_property
    def _questions(self) -> dict[str, list[Document]]:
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
