"""Build a dataset once for each state of its source, and load it.

`datasets` keys its cache by a folder's name and card, not by the data. So each prepared folder is named by a digest of
the source's files and the converter's version, and is never changed once it exists.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import datasets
import yaml
from filelock import FileLock
from huggingface_hub import DatasetCard

from zp_hf.corpora.builder import NpcmjZp
from zp_hf.corpora.download import cache_folder
from zp_hf.corpora.rows import to_rows
from zp_hf.corpora.sources import SourceFile, digest
from zp_hf.corpora.splits import CONFIGS, SPLITS, split_documents
from zp_hf.corpora.summary import count, describe
from zp_hf.corpora.treebank import KEYAKI, parse_treebank, read_treebank_files
from zp_hf.document import Document
from zp_hf.errors import ZpError

NAME = "npcmj_zp"
CONVERTER_VERSION = 2
"""Raise this whenever the same source would give other rows or another summary."""
SAMPLE = "@sample"
"""Stands for the bundled sample wherever a source is asked for."""

_PACKAGE = Path(__file__).parents[1]
_ORIGINS = {
    "keyaki": (
        "the Keyaki Treebank 1.1 (Butler, Yoshimoto, Hiyama, Horn, Nagasaki and Kubota, 2018), the open treebank that "
        "NPCMJ extends",
        "Keyaki's annotation is CC BY 4.0. Its texts belong to their authors and publishers, on terms that its "
        "metadata/ folder gives for each file; some reserve all rights or forbid commercial use.",
    ),
    "sample": (
        "the small model-written and model-labelled sample that comes with zp_hf, which serves only for trial runs",
        "The sample is under the MIT licence.",
    ),
    "user": ("data that the user supplied", "The terms of that data and of its texts apply."),
}


@dataclass(frozen=True)
class PreparedDataset:
    """A folder of Parquet files under a dataset card, which `datasets.load_dataset` reads by its path."""

    folder: Path
    read_files: Callable[[], list[SourceFile]] = field(compare=False, repr=False)

    @property
    def summary(self) -> dict[str, Any]:
        """Where the data comes from (`origin`), its `terms` and its `counts`."""
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    def describe(self) -> str:
        """Say where the data comes from, and give its Table 1."""
        return f"{NAME} is built from {self.summary['origin']}.\n\n{describe(self.summary['counts'])}"

    def load(self, config: str = "default", split: str | None = None, **kwargs: Any) -> Any:
        """Load one config. Other arguments go to `datasets.load_dataset`."""
        self._check(config, split)
        return datasets.load_dataset(str(self.folder), config, split=split, **kwargs)

    def documents(self, config: str, split: str) -> list[Document]:
        """Give one split as passages. Its labelled predicates are that split's rows, in the same order."""
        self._check(config, split)
        if split not in SPLITS:
            raise ZpError(f"There is no split {split!r}. Choose one of {', '.join(SPLITS)}.")
        return split_documents(self._passages, config)[split]

    @cached_property
    def _passages(self) -> list[Document]:
        return parse_treebank(self.read_files(), NAME).passages

    def _check(self, config: str, split: str | None) -> None:
        if config not in CONFIGS:
            raise ZpError(f"{NAME} has no config {config!r}. Choose {' or '.join(CONFIGS)}.")
        if not (self.folder / config).is_dir():
            raise ZpError(f"The source has no predicate for the config {config!r}. Give more trees.")
        sizes = self.summary["counts"]["configs"][config]["splits"]
        if split in SPLITS and not any(sizes[split]):
            raise ZpError(
                f"The source is too small to give the config {config!r} a {split} split. Give more trees"
                + (", or split by sentence with the config 'paper'." if config == "default" else ".")
            )

    def link(self) -> Path | None:
        """Make `datasets.load_dataset("zp_hf/npcmj_zp")` give this data in the checkout, if there is one.

        Returns the checkout: the working folder, or else the one that the package is installed from.
        """
        for checkout in (Path.cwd(), _PACKAGE.parent):
            card_folder = checkout / "zp_hf" / NAME
            if (checkout / "setup.cfg").is_file() and card_folder.is_dir():
                override = yaml.safe_dump({"configs": _card_configs(self.folder, self.folder)}, allow_unicode=True)
                (card_folder / ".huggingface.yaml").write_text(override, encoding="utf-8")
                return checkout
        return None


def load_dataset(
    name: str,
    config: str = "default",
    data_dir: str | os.PathLike[str] | None = None,
    split: str | None = None,
    **kwargs: Any,
) -> Any:
    """Load a dataset from anywhere, and prepare it first if need be.

    Args:
        name: `npcmj_zp`, with or without `zp_hf/` before it.
        config: `default` or `paper`.
        data_dir: A treebank file, folder or archive. Without one, the rows come from Keyaki.
        split: As in `datasets.load_dataset`, which also takes the other arguments, such as `streaming=True`.
    """
    return prepare(name, data_dir).load(config, split, **kwargs)


def load_documents(
    split: str, config: str = "default", data_dir: str | os.PathLike[str] | None = None
) -> list[Document]:
    """Load the passages behind one split of `npcmj_zp`, as the analyser takes them."""
    return prepare(NAME, data_dir).documents(config, split)


def prepare(name: str, source: str | os.PathLike[str] | None = None) -> PreparedDataset:
    """Find the prepared form of a source in the cache, or build it."""
    if name.removeprefix("zp_hf/") != NAME:
        raise ZpError(f"There is no dataset {name!r}. Choose {NAME}.")
    files = None
    if source is None:
        origin = "keyaki"
    elif source == SAMPLE:
        origin, files = "sample", read_treebank_files(_PACKAGE / "corpora" / "sample.psd")
    else:
        origin, files = "user", read_treebank_files(source)
    key = f"{CONVERTER_VERSION} {origin} {KEYAKI.digest if files is None else digest(files)}"
    folder = cache_folder() / f"{NAME}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    prepared = PreparedDataset(folder, KEYAKI.read if files is None else files.copy)
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _build(prepared, str(source), origin)
    return prepared


def _build(prepared: PreparedDataset, place: str, origin: str) -> None:
    folder, treebank = prepared.folder, parse_treebank(prepared.read_files(), place)
    configs = {
        config: {split: list(to_rows(part)) for split, part in split_documents(treebank.passages, config).items()}
        for config in CONFIGS
    }
    summary = dict(zip(("origin", "terms"), _ORIGINS[origin], strict=True)) | {"counts": count(treebank, configs)}
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
        draft = Path(scratch, folder.name)
        for config, splits in configs.items():
            if any(splits.values()):
                builder = NpcmjZp(splits, config_name=config, cache_dir=scratch)
                builder.download_and_prepare(file_format="parquet")
                (draft / config).mkdir(parents=True)
                for file in Path(builder.cache_dir).glob("*.parquet"):
                    file.rename(draft / config / file.name.removeprefix(f"{builder.dataset_name}-"))
        if not draft.is_dir():
            raise ZpError(f"{place}: its trees have no clause with a predicate. Give trees with IP nodes.")
        (draft / "summary.json").write_text(json.dumps(summary, ensure_ascii=False, indent=1), encoding="utf-8")
        card = DatasetCard.load(_PACKAGE / NAME / "README.md")
        card.data["configs"] = _card_configs(draft, Path())
        card.text += (
            f"\n## This copy\n\n{summary['terms']}\n\n```text\n{replace(prepared, folder=draft).describe()}\n```\n"
        )
        card.save(draft / "README.md")
        draft.rename(folder)


def _card_configs(folder: Path, shown_as: Path) -> list[dict[str, Any]]:
    """List the Parquet files in `folder` as a dataset card does, with `shown_as` in front of each path."""
    return [
        {
            "config_name": config,
            "data_files": [
                {"split": split, "path": (shown_as / config / f"{split}*.parquet").as_posix()}
                for split in SPLITS
                if any(folder.glob(f"{config}/{split}*.parquet"))
            ],
        }
        for config in CONFIGS
        if (folder / config).is_dir()
    ]
