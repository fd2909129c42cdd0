"""`zp-hf evaluate`."""

import json
import sys
from argparse import Namespace
from typing import Any

from zp_hf.corpora.corpus import Corpus
from zp_hf.decoding.annotator import Annotator
from zp_hf.decoding.reading import ReadingCodec
from zp_hf.errors import ZpError
from zp_hf.evaluation.corpora import Benchmark
from zp_hf.evaluation.error_page import error_page
from zp_hf.evaluation.predictions import read_predictions, write_predictions
from zp_hf.evaluation.reading import score_reading
from zp_hf.evaluation.report import compare, error_report, format_comparison, format_report, outcomes_of
from zp_hf.evaluation.tables import format_scores
from zp_hf.evaluation.windows import evaluate_windows
from zp_hf.inference.loading import load_annotator
from zp_hf.writing import write_whole

_TITLES = {
    "": "Given predicates",
    "verb_adjective_": "Given predicates, verb and adjective heads",
    "raw_text_": "From raw text",
}
_LAYOUTS = {"report": format_report, "comparison": format_comparison}
_ONLY_PRONOUNS = (
    "--report, --html and comparing files are for zero pronouns. Give a model and a source that have those."
)


def run(args: Namespace) -> None:
    if args.save_predictions and not args.model:
        raise ZpError("--save_predictions needs a model. Leave it out.")
    for flag, path in (("--save_predictions", args.save_predictions), ("--html", args.html)):
        if path and (path.exists() or not path.parent.is_dir()):
            raise ZpError(f"{path}: give {flag} a new file in a folder that exists.")
    if len(args.predictions or ()) > 2:
        raise ZpError("--predictions scores one file or compares two. Give no more.")
    annotator = load_annotator(args.model) if args.model else None
    is_reader = annotator is not None and isinstance(annotator.codec, ReadingCodec)
    if annotator and args.dataset and not is_reader:
        raise ZpError(f"{args.model} answers no questions in words. Leave out --dataset, and give the data's --source.")
    if is_reader or args.dataset:
        if args.report or args.html or len(args.predictions or ()) > 1:
            raise ZpError(_ONLY_PRONOUNS)
        results: dict[str, Any] = _score_questions(args, annotator)
    else:
        results = _score_corpus(args, annotator)
    parts = [f"{title}\n\n{table}" for key, title in _TITLES.items() if (table := format_scores(results, key))]
    parts += [layout(results[key]) for key, layout in _LAYOUTS.items() if key in results]
    print(json.dumps(results) if args.json else "\n\n".join(parts))


def _score_corpus(args: Namespace, annotator: Annotator | None) -> dict[str, Any]:
    # One config's test sentences are the other's training ones.
    config = args.dataset_config or (annotator and annotator.codec.config.dataset_config) or "default"
    benchmark = Benchmark(Corpus.open(args.source or "@keyaki", config), args.split)
    count, origin = sum(len(document.predicates) for document in benchmark.gold), benchmark.corpus.source.origin
    print(f"{count:,} {args.split} predicates ({config}), from {origin}.", file=sys.stderr)
    if annotator is None:
        systems = [benchmark.saved(path) for path in args.predictions]
    else:
        systems = [benchmark.with_given_predicates(annotator, args.save_predictions)]
    results: dict[str, Any] = dict(systems[0].scores)
    if annotator and "predicates" in annotator.codec.layers:
        results |= {f"raw_text_{name}": value for name, value in benchmark.from_raw_text(annotator).items()}
    if args.report or args.html or len(systems) > 1:
        if not all(system.answers for system in systems):
            raise ZpError(_ONLY_PRONOUNS)
        outcomes = [outcomes_of(benchmark.gold, system.answers) for system in systems]
        results |= {"report": error_report(outcomes[0])} if args.report else {}
        results |= {"comparison": compare(*outcomes)} if len(outcomes) > 1 else {}
        if args.html:
            write_whole(args.html, error_page(outcomes[0]))
    return results


def _score_questions(args: Namespace, annotator: Annotator | None) -> dict[str, float]:
    from zp_hf.corpora.prepare import prepare  # importing `datasets` takes a second

    prepared = prepare(args.dataset or "pas_qa", args.source)
    rows = prepared.load(args.dataset_config or "default", args.split).to_list()
    if annotator is None:
        found = read_predictions(args.predictions[0], [row["id"] for row in rows], some=True)
        rows, answers = [row for row in rows if row["id"] in found], list(found.values())
    else:
        rows = [row for row in rows if row["answers"]["text"] or not annotator.codec.config.always_answer]
        windows = annotator.codec.labelled_windows(rows)
        answers = evaluate_windows(annotator.codec, windows, annotator.outputs(windows)).answers
    print(
        f"{len(rows):,} {args.split} rows of {prepared.kind.name}, from {prepared.summary['origin']}.", file=sys.stderr
    )
    if args.save_predictions:
        write_predictions(args.save_predictions, [row["id"] for row in rows], answers)
    texts = [
        row["context"][a.clause.start : a.clause.end] if a.clause else "" for row, a in zip(rows, answers, strict=True)
    ]
    return score_reading(texts, [row["answers"]["text"] for row in rows], [row.get("case") for row in rows])
