"""The `datasets` builder that writes rows as Parquet."""

from collections.abc import Iterator, Mapping
from typing import Any

import datasets

from zp_hf.corpora.rows import Row


class RowBuilder(datasets.GeneratorBasedBuilder):
    """Writes the splits of one config. A split with no rows is left out, because `datasets` cannot load one."""

    def __init__(self, splits: Mapping[str, list[Row]], **kwargs: Any) -> None:
        self._splits = splits
        super().__init__(**kwargs)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo()

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split, rows in self._splits.items() if rows]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        yield from enumerate(self._splits[split])
