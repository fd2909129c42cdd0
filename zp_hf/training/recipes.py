"""How the recipes differ: in their model, its settings and the form of their data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zp_hf.corpora.prepare import PreparedDataset
from zp_hf.corpora.rows import Row, to_rows
from zp_hf.models import BertForZeroPronounQA, ZeroPronounAnalyzer, ZeroPronounModel
from zp_hf.training.arguments import AnalyzerArguments, ModelArguments, QAArguments


@dataclass(frozen=True)
class Recipe:
    """`load` gives a config's split as the model takes it, and `rows` views that as rows of `npcmj_zp`."""

    name: str
    architecture: type[ZeroPronounModel]
    model_arguments: type[ModelArguments]
    load: Callable[[PreparedDataset, str, str], Sequence[Any]]
    rows: Callable[[Sequence[Any]], Iterable[Row]]
    default_preset: str | None = None

    @property
    def presets(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(Path(__file__).parent.glob(f"presets/{self.name}/*.yaml"))}


RECIPES = {
    "zp": Recipe("zp", BertForZeroPronounQA, QAArguments, lambda data, *part: data.load(*part).to_list(), iter),
    "analyzer": Recipe("analyzer", ZeroPronounAnalyzer, AnalyzerArguments, PreparedDataset.documents, to_rows, "fast"),
}
