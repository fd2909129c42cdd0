"""Train an analyser further on reviewed Documents, export it, and say what changed."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path

import msgspec

from zp_hf.bounds import Amount, Size, check_value
from zp_hf.corpora.splits import split_of
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.scoring import score
from zp_hf.evaluation.tables import format_table, titles_of
from zp_hf.files.sources import digest, read_file
from zp_hf.inference.export import export
from zp_hf.inference.pipeline import pipeline
from zp_hf.japanese.model_text import ModelText
from zp_hf.models.analyzer.modeling import ZeroPronounAnalyzer
from zp_hf.models.loading import labels_known_to
from zp_hf.review.store import count_decisions, read_reviewed
from zp_hf.training.arguments import AnalyzerArguments, AnalyzerDataArguments, option
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import Recipe, RunData, gold_documents, subset
from zp_hf.training.run import train

EXPORT_FOLDER = "export"
_SHARES = ("train",) * 6 + ("test",)
_RECORD = {"name": "user", "config": "reviewed", "split": "train", "origin": "decisions that the user made"}
_REPORTED = ("identification", "omitted", "direct", "all_arguments")


@dataclass
class ReviewedArguments(AnalyzerDataArguments):
    """Which decisions to learn, and how much of `source` to mix with them."""

    reviewed: list[str] = field(default_factory=list, metadata={"help": "The files that `zp-hf review` wrote."})
    repeats: int = option(3, "Train on each argument this many times. A rejection is trained on once.")
    source_share: float = option(0.1, "Mix in this share of the passages of --source.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_value("--repeats", self.repeats, Size)
        check_value("--source_share", self.source_share, Amount)
        if not self.reviewed:
            raise ZpError("name the decisions, as in: zp-hf adapt NAME.reviewed.jsonl --output_dir OUT")


def main(argv: Sequence[str]) -> None:
    """Run `zp-hf adapt`. Run again after a break, it goes on with what is missing."""
    model, data, args = parse_settings(RECIPE, argv)
    assert isinstance(model, AnalyzerArguments) and isinstance(data, ReviewedArguments)
    run_data, folder = _mixed(model, data), Path(args.output_dir or "")
    train(replace(RECIPE, load=lambda *_: run_data), model, data, args, keep_finished=True)
    if not (exported := folder / EXPORT_FOLDER).exists():
        export(str(folder), exported)
    held_out = _decisions(data.reviewed, "test")
    count = sum(map(count_decisions, held_out))
    parts = {f"{count:,} held-out decisions": held_out, "the public validation data": run_data.validation}
    print("Scoring both models…", file=sys.stderr)
    print(_comparison(model.model_name_or_path, str(exported), parts))
    print(f"\nTo use the new model, run: zp-hf analyze {exported} FILE")


def _mixed(model: AnalyzerArguments, args: ReviewedArguments) -> RunData:
    if (labels := labels_known_to(model.model_name_or_path)) is None:
        raise ZpError(f"{model.model_name_or_path} is no trained analyser. Give one, or leave out the model.")
    if not (taught := _decisions(args.reviewed, "train")):
        raise ZpError(f"{args.reviewed[0]}: it holds too few decisions. Make some more with `zp-hf review`.")
    decided = [(p.cases, [a.exophor for a in p.arguments or () if a.exophor]) for d in taught for p in d.predicates]
    if unknown := {label for cases, exophors in decided for label in (*cases, *exophors)}.difference(*labels):
        raise ZpError(f"{model.model_name_or_path} does not know {min(unknown)}. Adapt the model that you reviewed.")
    gold = gold_documents(model, args)
    records = [*gold.source.records, _RECORD | {"terms": "The terms of the reviewed texts apply."}]
    public = subset(list(gold.train), ceil(args.source_share * len(gold.train)))
    return replace(
        gold,
        source=replace(gold.source, records=records),
        key=f"{gold.key} {digest(read_file(Path(name)) for name in args.reviewed)}",
        train=public + taught + list(map(_only_filled, taught)) * (args.repeats - 1),
        tests={},
        notes=[*gold.notes, f"The model learns {sum(map(count_decisions, taught)):,} of the decisions."],
    )


def _decisions(names: Sequence[str], split: str) -> list[Document]:
    """Deal predicates, not documents, since a review may be of one long text. Give them as the model reads them."""
    dealt = []
    for document in (own for name in names for own in read_reviewed(Path(name))):
        kept = [p for p in document.predicates if split_of(f"{document.id} {p.start} {p.text}", _SHARES) == split]
        rejected = document.false_predicates if split == "train" else []
        own = msgspec.structs.replace(document, predicates=kept, false_predicates=rejected, markup=None)
        if count_decisions(own):
            reading = ModelText(document.text, document.markup or ())
            dealt.append(own.moved(reading.text, reading.forward))
    return dealt


def _only_filled(document: Document) -> Document:
    """A model's least sure arguments are often none at all. Repeating that would teach it to answer too seldom."""
    return document.with_layer("known_cases", ([a.case for a in p.arguments or ()] for p in document.predicates))


def _comparison(old: str, new: str, parts: dict[str, Sequence[Document]]) -> str:
    annotators, rows = [pipeline(name).annotator for name in (old, new)], []
    for name, gold in parts.items():
        before, after = (score(gold, annotator(gold, given=True)) for annotator in annotators)
        for task, title in (item for item in titles_of(before).items() if item[0] in _REPORTED):
            rows.append([f"{name}: {title}", *(f"{100 * own[f'{task}_f1']:.1f}" for own in (before, after))])
    return format_table(["F1", "before", "after"], rows)


RECIPE = Recipe("adapt", ZeroPronounAnalyzer, AnalyzerArguments, ReviewedArguments, _mixed, "default", ("reviewed",))
