"""How the recipes differ: in their model, their settings and their data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.prepare import PreparedDataset, prepare
from zp_hf.corpora.rows import to_rows
from zp_hf.corpora.splits import SPLITS, without_leaks
from zp_hf.corpora.squad import folded_passage
from zp_hf.errors import ZpError
from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer
from zp_hf.models.analyzer.processing import heads_for
from zp_hf.models.baselines.bioes_modeling import ZeroPronounTagger
from zp_hf.models.loading import labels_known_to
from zp_hf.models.modeling import ZeroPronounModel
from zp_hf.models.qa.modeling import BertForZeroPronounQA
from zp_hf.schema import BASIC, FULL
from zp_hf.training.arguments import (
    AnalyzerArguments,
    AnalyzerDataArguments,
    DataArguments,
    ModelArguments,
    QAArguments,
    ReadingArguments,
    ReadingDataArguments,
    TreebankArguments,
)
from zp_hf.training.model_card import DataSource


@dataclass(frozen=True)
class RunData:
    """What one run learns from and is scored on.

    Args:
        key: Changes whenever the sources do.
        tests: Each test set, by the name that its scores get.
        model_settings: What the data asks of the model, as keywords of `load_for_training`.
        first_stage: Data to train on before this.
        notes: What was left out of the data.
    """

    source: DataSource
    key: str
    train: Sequence[Any]
    validation: Sequence[Any]
    tests: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    model_settings: dict[str, Any] = field(default_factory=dict)
    first_stage: RunData | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Recipe:
    """`load` takes an instance of each kind of arguments."""

    name: str
    architecture: type[ZeroPronounModel]
    model_arguments: type[ModelArguments]
    data_arguments: type[DataArguments]
    load: Callable[[Any, Any], RunData]
    default_preset: str | None = None
    operands: Sequence[str] = ()
    """The settings that its command takes without a flag. The last takes all further words."""

    @property
    def presets(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(Path(__file__).parent.glob(f"presets/{self.name}/*.yaml"))}


def _identification_rows(_: QAArguments, args: TreebankArguments) -> RunData:
    prepared = prepare("npcmj_zp", args.source)
    train, validation, test = (subset(prepared.load(args.dataset_config, split), args.limit(split)) for split in SPLITS)
    settings = {"labels": {row["label"] for row in train}, "dataset_config": args.dataset_config, "reading": False}
    source = _source(prepared, args.dataset_config, args)
    return RunData(source, prepared.folder.name, train, validation, {"test": test}, settings)


def _tagged_passages(_: ModelArguments, args: TreebankArguments) -> RunData:
    corpus = Corpus.open(args.source or "@keyaki", args.dataset_config)
    train, validation, test = (subset(corpus.documents(split), args.limit(split)) for split in SPLITS)
    settings = {"labels": {row["label"] for row in to_rows(train)}, "dataset_config": args.dataset_config}
    source = DataSource(
        "npcmj_zp", args.dataset_config, [corpus.source.record(args.dataset_config)], args.max_eval_samples
    )
    return RunData(source, corpus.source.digest, train, validation, {"test": test}, settings)


def _questions(model: ReadingArguments, args: ReadingDataArguments) -> RunData:
    prepared = prepare("pas_qa", args.source)

    def rows(split: str) -> list[Any]:
        dataset = prepared.load("default", split)
        keep = [bool(texts) or not model.always_answer for texts in dataset["answers"]["text"]]
        if split == "train":
            chosen = subset(dataset.select(np.flatnonzero(keep)), args.max_train_samples)
            return subset(chosen, ceil(len(chosen) * args.train_fraction))
        cases = np.array([case or "" for case in dataset["case"]])
        each_case = (dataset.select(np.flatnonzero((cases == case) & keep)) for case in np.unique(cases))
        return [row for part in each_case for row in subset(part, args.max_eval_samples)]

    train, validation, test = map(rows, SPLITS)
    settings = {"reading": True, "detection_only": True, "mark_predicate": False}
    source = _source(prepared, "default", args)
    data = RunData(source, prepared.folder.name, train, validation, {"test": test}, settings)
    if args.mode == "single":
        return data
    reading = prepare("rc_qa", args.rc_source)
    scored = {folded_passage(row) for split in SPLITS[1:] for row in prepared.load("default", split).to_list()}
    whole, other = reading.load("default", "train"), _source(reading, "default", args)
    kept = whole.select(
        [i for i, text in enumerate(whole["context"]) if folded_passage({"context": text}) not in scored]
    )
    passages, leaks = subset(kept, args.max_rc_samples), len(whole) - len(kept)
    notes = [f"Rows of rc_qa left out because pas_qa holds out their context: {leaks:,}"] * bool(leaks)
    source = replace(source, records=[*source.records, *other.records])
    data = replace(data, source=source, key=f"{data.key} {reading.folder.name}", notes=notes)
    if args.mode == "joint":
        return replace(data, train=[*train, *passages])
    held_out = subset(reading.load("default", "validation"), args.max_eval_samples)
    return replace(data, first_stage=RunData(other, data.key, passages, held_out, model_settings=settings))


def gold_documents(model: AnalyzerArguments, args: AnalyzerDataArguments) -> RunData:
    """A source that is named twice is trained on twice in each epoch."""
    known = labels_known_to(model.model_name_or_path)
    labels = BASIC.plus(model.cases or (known or FULL).cases, model.exophors or (known or FULL).exophors)
    corpora = {place: Corpus.open(place, args.dataset_config, labels) for place in args.source}
    lone = len(corpora) == 1  # beside others, a small source need not fill every split
    notes: list[str] = []
    read = [{split: corpus.documents(split, lone) for split in SPLITS} for corpus in corpora.values()]
    parts = dict(zip(corpora, without_leaks(read, notes), strict=True))

    def documents(places: Iterable[str], split: str) -> list[Any]:
        return [document for place in places for document in subset(parts[place][split], args.limit(split))]

    train, validation = documents(args.source, "train"), documents(corpora, "validation")
    if not (train and validation):
        raise ZpError(
            f"no source gives a {'validation' if train else 'train'} split. Give more data. {' '.join(notes)}"
        )
    # A corpus in KNP format is scored whole and apart, as published work scores it.
    apart = [place for place in corpora if any(document.phrases for document in parts[place]["test"])]
    tests = {"test": documents((place for place in corpora if place not in apart), "test")}
    for number, place in enumerate(apart, 1):
        name = corpora[place].source.name
        tests[f"test_{name}_{number}" if name == "user" else f"test_{name}"] = parts[place]["test"]
    records = [corpus.source.record(args.dataset_config) for corpus in corpora.values()]
    source = DataSource("Documents", args.dataset_config, records, args.max_eval_samples)
    key = " ".join(corpora[place].source.digest for place in args.source)
    settings: dict[str, Any] = {"heads": heads_for(train, model.heads), "dataset_config": args.dataset_config}
    if known is None:
        used = {label for d in train for p in d.predicates for a in p.arguments or () for label in (a.case, a.exophor)}
        taught = BASIC.plus(*(filter(used.__contains__, own) for own in FULL))
        settings |= {"cases": model.cases or list(taught.cases), "exophors": model.exophors or list(taught.exophors)}
    return RunData(source, key, train, validation, tests, settings, notes=notes)


def _source(prepared: PreparedDataset, config: str, args: DataArguments) -> DataSource:
    records = [record | {"config": config} for record in prepared.summary["sources"]]
    # JSQuAD is a config of its own, which is only scored on.
    return DataSource(prepared.kind.name, config, [r for r in records if r["name"] != "jsquad"], args.max_eval_samples)


def subset(data: Any, limit: int | None) -> list[Any]:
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
        Recipe("pas", BertForZeroPronounQA, ReadingArguments, ReadingDataArguments, _questions, "default"),
        Recipe("analyzer", ZeroPronounAnalyzer, AnalyzerArguments, AnalyzerDataArguments, gold_documents, "fast"),
    )
}
