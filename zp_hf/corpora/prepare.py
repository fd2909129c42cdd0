"""Build a dataset once for each state of its source, and load it.

`datasets` keys its cache by a folder's name and card, not by the data. So each prepared folder is named by a digest of
the source's files and the converter's version, and is never changed once it exists.
"""

import json
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import yaml
from huggingface_hub import DatasetCard, HfApi

from zp_hf.corpora.builder import RowBuilder
from zp_hf.corpora.cache import built_once
from zp_hf.corpora.catalog import Source, find_source
from zp_hf.corpora.conversion import DATASETS, DatasetKind
from zp_hf.corpora.splits import SPLITS, missing_split
from zp_hf.errors import ZpError
from zp_hf.files.hub import explained_push, open_repository
from zp_hf.files.writing import explained_write, write_whole

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class PreparedDataset:
    """A folder of Parquet files under a dataset card, which `datasets.load_dataset` reads by its path."""

    kind: DatasetKind
    folder: Path

    @property
    def summary(self) -> dict[str, Any]:
        """Where the data comes from (`origin`), its `terms`, its `counts` and the `report` of them."""
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    def describe(self) -> str:
        """Say where the data comes from, what it holds, and what was repaired or left out."""
        return f"{self.kind.name} is built from {self.summary['origin']}.\n\n{self.summary['report']}"

    def load(self, config: str = "default", split: str | None = None, **kwargs: Any) -> Any:
        """Load one config. Other arguments go to `datasets.load_dataset`."""
        if config not in self.kind.configs:
            raise ZpError(f"{self.kind.name} has no config {config!r}. Choose {' or '.join(self.kind.configs)}.")
        if not (self.folder / config).is_dir():
            raise ZpError(f"The source has nothing for the config {config!r}. Give more data, or another config.")
        if split in SPLITS and not any(self.folder.glob(f"{config}/{split}*.parquet")):
            raise missing_split(f"The source of {self.kind.name}", config, str(split))
        with explained_write(kwargs.get("cache_dir") or datasets.config.HF_DATASETS_CACHE):
            return datasets.load_dataset(str(self.folder), config, split=split, **kwargs)

    def push(self, repo_id: str, public: bool = False) -> str:
        """Upload every config and the card in one commit, and give the repository's whole ID."""
        repo_id = open_repository(repo_id, "dataset", not public, None, "--public")
        with explained_push(repo_id):
            HfApi().upload_folder(repo_id=repo_id, repo_type="dataset", folder_path=self.folder)
        return repo_id

    def link(self) -> Path | None:
        """Make `datasets.load_dataset("zp_hf/NAME")` give this data in the checkout, if there is one.

        Returns the checkout: the working folder, or else the one that the package is installed from.
        """
        for checkout in (Path.cwd(), _PACKAGE.parent):
            card_folder = checkout / "zp_hf" / self.kind.name
            if (checkout / "setup.cfg").is_file() and card_folder.is_dir():
                override = yaml.safe_dump({"configs": self.card_configs(self.folder)}, allow_unicode=True)
                write_whole(card_folder / ".huggingface.yaml", override)
                return checkout
        return None

    def card_configs(self, shown_as: Path) -> list[dict[str, Any]]:
        """List the Parquet files as a dataset card does, with `shown_as` in front of each path."""
        return [
            {
                "config_name": config,
                "data_files": [
                    {"split": split, "path": (shown_as / config / f"{split}*.parquet").as_posix()}
                    for split in SPLITS
                    if any(self.folder.glob(f"{config}/{split}*.parquet"))
                ],
            }
            for config in self.kind.configs
            if (self.folder / config).is_dir()
        ]


def load_dataset(
    name: str,
    config: str = "default",
    data_dir: str | os.PathLike[str] | None = None,
    split: str | None = None,
    **kwargs: Any,
) -> Any:
    """Load a dataset from anywhere, and prepare it first if need be.

    Args:
        name: `npcmj_zp`, `pas_qa` or `rc_qa`, with or without `zp_hf/` before it.
        config: `default`; or `paper` for `npcmj_zp`, and `jsquad` for `rc_qa`.
        data_dir: A file, folder or archive. Without one, the rows come from public corpora.
        split: As in `datasets.load_dataset`, which also takes the other arguments, such as `streaming=True`.
    """
    return prepare(name, data_dir).load(config, split, **kwargs)


def prepare(name: str, source: str | os.PathLike[str] | None = None, quiet: bool = False) -> PreparedDataset:
    """Find a source's prepared form in the cache, or build it. Repairs to a user's data are logged unless `quiet`."""
    if (kind := DATASETS.get(name.removeprefix("zp_hf/"))) is None:
        raise ZpError(f"There is no dataset {name!r}. Choose one of {', '.join(DATASETS)}.")
    sources = [find_source(place) for place in (kind.defaults if source is None else [source])]
    key = " ".join(f"{source.name} {source.digest}" for source in sources)
    prepared = PreparedDataset(kind, built_once(kind.name, key, partial(_build, kind, sources)))
    if prepared.summary["has_faults"] and not quiet:
        logging.getLogger(__name__).warning("%s", prepared.describe())
    return prepared


def _build(kind: DatasetKind, sources: Sequence[Source], draft: Path) -> None:
    notes: list[str] = []
    converted = kind.convert(sources, notes)
    for config, splits in converted.configs.items():
        if any(splits.values()):
            builder = RowBuilder(splits, features=kind.features, config_name=config, cache_dir=str(draft.parent))
            builder.download_and_prepare(file_format="parquet")
            (draft / config).mkdir()
            for file in Path(builder.cache_dir).glob("*.parquet"):
                file.rename(draft / config / file.name.removeprefix(f"{builder.dataset_name}-"))
    summary = {
        "origin": " and ".join(source.origin for source in sources),
        "terms": " ".join(source.terms for source in sources),
        "sources": [source.record("default") for source in sources],
        "report": "\n".join([converted.report, *notes]).encode(errors="backslashreplace").decode(),
        "counts": converted.counts,
        "has_faults": sources[0].name == "user" and bool(notes),
    }
    (draft / "summary.json").write_text(json.dumps(summary, indent=1), encoding="utf-8")
    prepared = PreparedDataset(kind, draft)
    card = DatasetCard.load(_PACKAGE / kind.name / "README.md")
    card.data["configs"] = prepared.card_configs(Path())
    card.text += f"\n## This copy\n\n{summary['terms']}\n\n```text\n{prepared.describe()}\n```\n"
    card.save(draft / "README.md")
