"""`zp-hf evaluate`."""

import json
import sys
from argparse import Namespace
from typing import Any

from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.rows import with_question
from zp_hf.corpora.splits import CONFIGS
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.error_page import error_page
from zp_hf.evaluation.predictions import PredictionFile, write_predictions
from zp_hf.evaluation.pronouns import has_pronouns
from zp_hf.evaluation.raw_text import raw_texts
from zp_hf.evaluation.reading import answer_counts
from zp_hf.evaluation.report import error_report, format_report, outcomes_of, pronoun_counts
from zp_hf.evaluation.scoring import score
from zp_hf.evaluation.significance import compare
from zp_hf.evaluation.tables import format_comparison, format_scores
from zp_hf.files.writing import write_whole
from zp_hf.inference.pipeline import TextPipeline, pipeline
from zp_hf.models.annotator import Annotator
from zp_hf.ready import READY

_TITLES = {
    "": "Given predicates",
    "verb_adjective_": "Given predicates, verb and adjective heads",
    "raw_text_": "From raw text",
}
_LAYOUTS = {"report": format_report, "comparison": format_comparison}


def run(args: Namespace) -> None:
    _check(args)
    args.model = args.model or (None if args.predictions else READY)
    annotator = pipeline(args.model).annotator if args.model else None
    files = [PredictionFile.read(path) for path in args.predictions or ()]
    is_reading = "questions" in annotator.processor.layers if annotator else bool(args.dataset)
    if args.dataset and not is_reading:
        raise ZpError(f"{args.model} answers no questions in words. Leave out --dataset, and give the data's --source.")
    # One config's test sentences are the other's training ones.
    config = args.dataset_config or (annotator and annotator.processor.settings.dataset_config) or "default"
    if is_reading:
        gold = _questions(args, config, annotator, files)
    else:
        corpus = Corpus.open(args.source or "@keyaki", config, (annotator.processor if annotator else files[0]).labels)
        gold = corpus.documents(args.split)
        count = sum(len(document.predicates) for document in gold)
        print(f"{count:,} {args.split} predicates ({config}), from {corpus.source.origin}.", file=sys.stderr)
    systems = [annotator(gold, given=True)] if annotator else [file.answers_for(gold) for file in files]
    results: dict[str, Any] = score(gold, systems[0])
    if not results:
        raise ZpError(f"{args.source or 'Keyaki'} has no layer that this model predicts. Give another --source.")
    needs_pronouns = args.report or args.html or (len(systems) > 1 and not is_reading)
    if needs_pronouns and not all(has_pronouns(gold, own) for own in systems):
        raise ZpError(
            "--report and --html are for zero pronouns, and comparing files is for those or for questions. Give a "
            "model and a source with those."
        )
    if args.save_predictions:
        write_predictions(args.save_predictions, gold, systems[0])
    if annotator and "predicates" in annotator.processor.layers:
        found = TextPipeline(annotator)(raw_texts(gold, CONFIGS[config].by_sentence))
        results |= {f"raw_text_{name}": value for name, value in score(gold, found, from_text=True).items()}
    outcomes = [outcomes_of(gold, own) for own in systems] if needs_pronouns else []
    if args.report:
        results["report"] = error_report(outcomes[0])
    if args.html:
        write_whole(args.html, error_page(outcomes[0]))
    if len(systems) > 1:
        counts = (answer_counts(gold, own) for own in systems) if is_reading else map(pronoun_counts, outcomes)
        results["comparison"] = compare(*counts)
    parts = [f"{title}\n\n{table}" for key, title in _TITLES.items() if (table := format_scores(results, key))]
    parts += [layout(results[key]) for key, layout in _LAYOUTS.items() if key in results]
    print(json.dumps(results) if args.json else "\n\n".join(parts))


def _check(args: Namespace) -> None:
    if args.save_predictions and args.predictions:
        raise ZpError("--save_predictions needs a model. Leave it out.")
    for flag, path in (("--save_predictions", args.save_predictions), ("--html", args.html)):
        if path and (path.exists() or not path.parent.is_dir()):
            raise ZpError(f"{path}: give {flag} a new file in a folder that exists.")
    if args.html and args.save_predictions and args.html.resolve() == args.save_predictions.resolve():
        raise ZpError(f"{args.html}: --save_predictions and --html name the same file. Give each its own.")
    if len(args.predictions or ()) > 2:
        raise ZpError("--predictions scores one file or compares two. Give no more.")


def _questions(
    args: Namespace, config: str, annotator: Annotator | None, files: list[PredictionFile]
) -> list[Document]:
    """A file may answer only some rows, as a model does that never abstains."""
    from zp_hf.corpora.prepare import prepare  # importing `datasets` takes a second

    prepared = prepare(args.dataset or "pas_qa", args.source)
    rows = prepared.load(config, args.split).to_list()
    if annotator and getattr(annotator.processor.settings, "always_answer", False):
        rows = [row for row in rows if row["answers"]["text"]]
    elif files and files[0].lines:
        rows = [row for row in rows if row["id"] in files[0].lines]
    print(
        f"{len(rows):,} {args.split} rows of {prepared.kind.name}, from {prepared.summary['origin']}.", file=sys.stderr
    )
    return list(map(with_question, rows))
