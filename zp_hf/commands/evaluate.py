"""`zp-hf evaluate`."""

import json
import sys
from argparse import Namespace

from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.prepare import prepare
from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.decoding.annotator import Annotator
from zp_hf.decoding.reading import ReadingCodec
from zp_hf.errors import ZpError
from zp_hf.evaluation.corpora import Benchmark
from zp_hf.evaluation.predictions import read_predictions, write_predictions
from zp_hf.evaluation.reading import score_reading
from zp_hf.evaluation.tables import format_scores
from zp_hf.evaluation.windows import evaluate_windows
from zp_hf.inference.loading import load_annotator

_TITLES = {
    "": "Given predicates",
    "verb_adjective_": "Given predicates, verb and adjective heads",
    "raw_text_": "From raw text",
}


def run(args: Namespace) -> None:
    if args.save_predictions and not args.model:
        raise ZpError("--save_predictions needs a model. Leave it out.")
    if args.save_predictions and (args.save_predictions.exists() or not args.save_predictions.parent.is_dir()):
        raise ZpError(f"{args.save_predictions}: give --save_predictions a new file in a folder that exists.")
    annotator = load_annotator(args.model) if args.model else None
    is_reader = annotator is not None and isinstance(annotator.codec, ReadingCodec)
    if annotator and args.dataset and not is_reader:
        raise ZpError(
            f"{args.model} answers no questions in words. Leave out --dataset, and name the data with --source."
        )
    scores = (_score_questions if is_reader or args.dataset else _score_corpus)(args, annotator)
    tables = (f"{title}\n\n{table}" for key, title in _TITLES.items() if (table := format_scores(scores, key)))
    print(json.dumps(scores) if args.json else "\n\n".join(tables))


def _score_corpus(args: Namespace, annotator: Annotator | None) -> dict[str, float]:
    # One config's test sentences are the other's training ones.
    config = args.dataset_config or (annotator and annotator.codec.config.dataset_config) or "default"
    benchmark = Benchmark(Corpus.open(args.source or "@keyaki", config), args.split)
    count, origin = sum(len(document.predicates) for document in benchmark.gold), benchmark.corpus.source.origin
    print(f"{count:,} {args.split} predicates ({config}), from {origin}.", file=sys.stderr)
    if annotator is None:
        return benchmark.saved(args.predictions)
    scores = benchmark.with_given_predicates(annotator, args.save_predictions)
    if isinstance(annotator.codec, AnalyzerCodec) and annotator.codec.knows("predicates"):
        scores |= {f"raw_text_{name}": value for name, value in benchmark.from_raw_text(annotator).items()}
    return scores


def _score_questions(args: Namespace, annotator: Annotator | None) -> dict[str, float]:
    prepared = prepare(args.dataset or "pas_qa", args.source)
    rows = prepared.load(args.dataset_config or "default", args.split).to_list()
    if annotator is None:
        found = read_predictions(args.predictions, [row["id"] for row in rows], some=True)
        rows, answers = [row for row in rows if row["id"] in found], list(found.values())
    else:
        rows = [row for row in rows if row["answers"]["text"] or not annotator.codec.config.always_answer]
        windows = annotator.codec.labelled_windows(rows)
        answers = evaluate_windows(annotator.codec, windows, annotator.reduced(windows)).answers
    print(
        f"{len(rows):,} {args.split} rows of {prepared.kind.name}, from {prepared.summary['origin']}.", file=sys.stderr
    )
    if args.save_predictions:
        write_predictions(args.save_predictions, [row["id"] for row in rows], answers)
    texts = [
        row["context"][a.clause.start : a.clause.end] if a.clause else "" for row, a in zip(rows, answers, strict=True)
    ]
    return score_reading(texts, [row["answers"]["text"] for row in rows], [row.get("case") for row in rows])
