"""The `datasets` builder that writes rows as Parquet."""

from collections.abc import Iterator, Mapping
from typing import Any

import datasets
import pyarrow

from zp_hf.corpora.rows import Row

_TABLE_ROWS = 10_000


class RowBuilder(datasets.ArrowBasedBuilder):
    """Writes the splits of one config. A split with no rows is left out, because `datasets` cannot load one."""

    def __init__(self, splits: Mapping[str, list[Row]], **kwargs: Any) -> None:
        self._splits = splits
        super().__init__(**kwargs)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo()

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split, rows in self._splits.items() if rows]

    def _generate_tables(self, split: str) -> Iterator[tuple[datasets.builder.Key, pyarrow.Table]]:
        """Arrow converts rows many times faster than `datasets` encodes them one by one."""
        rows, schema = self._splits[split], self.info.features.arrow_schema
        for number, start in enumerate(range(0, len(rows), _TABLE_ROWS)):
            yield datasets.builder.Key(0, number), pyarrow.Table.from_pylist(rows[start : start + _TABLE_ROWS], schema)
