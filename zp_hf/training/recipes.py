"""How the recipes differ: in their model, their settings and their data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from zp_hf.corpora.corpus import Corpus, Format
from zp_hf.corpora.prepare import PreparedDataset, prepare
from zp_hf.corpora.rows import to_rows
from zp_hf.corpora.splits import SPLITS
from zp_hf.decoding.analyzer import annotated_layers
from zp_hf.errors import ZpError
from zp_hf.models import (
    BertForZeroPronounQA,
    ZeroPronounAnalyzer,
    ZeroPronounAnalyzerConfig,
    ZeroPronounModel,
    ZeroPronounTagger,
)
from zp_hf.training.arguments import (
    AnalyzerArguments,
    AnalyzerDataArguments,
    DataArguments,
    ModelArguments,
    QAArguments,
    ReaderArguments,
    ReaderDataArguments,
    TreebankArguments,
)
from zp_hf.training.model_card import DataSource


@dataclass(frozen=True)
class RunData:
    """What one run learns from and is scored on.

    Args:
        key: Changes whenever the sources do.
        test_ids: The IDs of the trainer's predictions for `test`.
        model_settings: What the data asks of the model, as keywords of `load_for_training`.
        knp_corpora: Corpora whose test splits are scored apart, with cohesion-tools.
        first_stage: Data to train on before this.
    """

    source: DataSource
    key: str
    train: Sequence[Any]
    validation: Sequence[Any]
    test: Sequence[Any] = ()
    test_ids: Sequence[str] = ()
    model_settings: dict[str, Any] = field(default_factory=dict)
    knp_corpora: Sequence[Corpus] = ()
    first_stage: "RunData | None" = None


@dataclass(frozen=True)
class Recipe:
    """`load` takes an instance of each kind of arguments."""

    name: str
    architecture: type[ZeroPronounModel]
    model_arguments: type[ModelArguments]
    data_arguments: type[DataArguments]
    load: Callable[[Any, Any], RunData]
    default_preset: str | None = None

    @property
    def presets(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(Path(__file__).parent.glob(f"presets/{self.name}/*.yaml"))}


def _identification_rows(_: QAArguments, args: TreebankArguments) -> RunData:
    prepared = prepare("npcmj_zp", args.source)
    train, validation, test = (
        _subset(prepared.load(args.dataset_config, split), args.limit(split)) for split in SPLITS
    )
    settings = {"labels": {row["label"] for row in train}, "dataset_config": args.dataset_config, "reading": False}
    source = _source(prepared, args.dataset_config, args)
    return RunData(source, prepared.folder.name, train, validation, test, [row["id"] for row in test], settings)


def _tagged_passages(_: ModelArguments, args: TreebankArguments) -> RunData:
    corpus = Corpus.open(args.source or "@keyaki", args.dataset_config)
    train, validation, test = (_subset(corpus.documents(split), args.limit(split)) for split in SPLITS)
    settings = {"labels": {row["label"] for row in to_rows(train)}, "dataset_config": args.dataset_config}
    source = DataSource(
        "npcmj_zp", args.dataset_config, corpus.source.origin, corpus.source.terms, args.max_eval_samples
    )
    return RunData(
        source, corpus.source.digest, train, validation, test, [row["id"] for row in to_rows(test)], settings
    )


def _questions(model: ReaderArguments, args: ReaderDataArguments) -> RunData:
    prepared = prepare("pas_qa", args.source)

    def rows(split: str) -> list[Any]:
        dataset = prepared.load("default", split)
        keep = [bool(texts) or not model.always_answer for texts in dataset["answers"]["text"]]
        if split == "train":
            chosen = _subset(dataset.select(np.flatnonzero(keep)), args.max_train_samples)
            return _subset(chosen, ceil(len(chosen) * args.train_fraction))
        cases = np.array([case or "" for case in dataset["case"]])
        each_case = (dataset.select(np.flatnonzero((cases == case) & keep)) for case in np.unique(cases))
        return [row for part in each_case for row in _subset(part, args.max_eval_samples)]

    train, validation, test = map(rows, SPLITS)
    settings = {"reading": True, "detection_only": True, "mark_predicate": False}
    source = _source(prepared, "default", args)
    data = RunData(source, prepared.folder.name, train, validation, test, [row["id"] for row in test], settings)
    if args.mode == "single":
        return data
    reading = prepare("rc_qa", args.rc_source)
    passages, other = _subset(reading.load("default", "train"), args.max_rc_samples), _source(reading, "default", args)
    source = replace(
        source, origin=f"{source.origin}, with `rc_qa` from {other.origin}", terms=f"{source.terms} {other.terms}"
    )
    data = replace(data, source=source, key=f"{data.key} {reading.folder.name}")
    if args.mode == "joint":
        return replace(data, train=[*train, *passages])
    held_out = _subset(reading.load("default", "validation"), args.max_eval_samples)
    return replace(data, first_stage=RunData(other, data.key, passages, held_out, model_settings=settings))


def _documents(_: AnalyzerArguments, args: AnalyzerDataArguments) -> RunData:
    """A source that is named twice is trained on twice in each epoch."""
    corpora = {place: Corpus.open(place, args.dataset_config) for place in dict.fromkeys(args.source)}
    lone = len(corpora) == 1  # beside others, a small source need not fill every split

    def documents(places: Sequence[str], split: str) -> list[Any]:
        parts = {place: corpora[place].documents(split, lone or split == "train") for place in set(places)}
        return [document for place in places for document in _subset(parts[place], args.limit(split))]

    knp = [corpus for corpus in corpora.values() if corpus.format == Format.KNP]
    train, validation = documents(args.source, "train"), documents(list(corpora), "validation")
    test = documents([place for place, corpus in corpora.items() if corpus not in knp], "test")
    if not validation:
        raise ZpError("no source is large enough to give a validation split. Give more data.")
    sources = [corpus.source for corpus in corpora.values()]
    origin = "; ".join(dict.fromkeys(source.origin for source in sources))
    terms = " ".join(dict.fromkeys(source.terms for source in sources))
    size = ZeroPronounAnalyzerConfig.argument_size if "arguments" in annotated_layers(train) else 0
    return RunData(
        DataSource("Documents", args.dataset_config, origin, terms, args.max_eval_samples),
        " ".join(corpora[place].source.digest for place in args.source),
        train,
        validation,
        test,
        [row["id"] for row in to_rows(test)],
        {"argument_size": size, "dataset_config": args.dataset_config},
        [corpus for corpus in knp if corpus.knp["test"]],
    )


def _source(prepared: PreparedDataset, config: str, args: DataArguments) -> DataSource:
    summary = prepared.summary
    return DataSource(prepared.kind.name, config, summary["origin"], summary["terms"], args.max_eval_samples)


def _subset(data: Any, limit: int | None) -> list[Any]:
    """Take a seeded random subset of a list or a Dataset. A smaller subset is part of a larger one."""
    indices = (
        range(len(data))
        if limit is None or limit >= len(data)
        else np.random.default_rng(0).permutation(len(data))[:limit]
    )
    return [data[index] for index in indices] if isinstance(data, list) else data.select(indices).to_list()


RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe("zp", BertForZeroPronounQA, QAArguments, TreebankArguments, _identification_rows),
        Recipe("bioes", ZeroPronounTagger, ModelArguments, TreebankArguments, _tagged_passages, "default"),
        Recipe("pas", BertForZeroPronounQA, ReaderArguments, ReaderDataArguments, _questions, "default"),
        Recipe("analyzer", ZeroPronounAnalyzer, AnalyzerArguments, AnalyzerDataArguments, _documents, "fast"),
    )
}
