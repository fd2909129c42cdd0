"""The `datasets` builder of `npcmj_zp`."""

from collections.abc import Iterator, Mapping
from typing import Any

import datasets
from datasets import List, Value

from zp_hf.corpora.rows import Row
from zp_hf.corpora.splits import CONFIGS

FEATURES = datasets.Features(
    id=Value("string"),
    title=Value("string"),
    context=Value("string"),
    question=Value("string"),
    answers={"text": List(Value("string")), "answer_start": List(Value("int32"))},
    sentence_id=Value("string"),
    predicate_start=Value("int32"),
    clause_start=Value("int32"),
    clause_end=Value("int32"),
    label=Value("string"),
)


class NpcmjZp(datasets.GeneratorBasedBuilder):
    """Writes the splits of one config. A split with no rows is left out, because `datasets` cannot load one."""

    BUILDER_CONFIGS = [datasets.BuilderConfig(name) for name in CONFIGS]  # noqa: RUF012 (the base class's own type)

    def __init__(self, splits: Mapping[str, list[Row]], **kwargs: Any) -> None:
        self._splits = splits
        super().__init__(**kwargs)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=FEATURES)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, {"split": split}) for split, rows in self._splits.items() if rows]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, Row]]:
        yield from enumerate(self._splits[split])
