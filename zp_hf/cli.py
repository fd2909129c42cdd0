"""The `zp-hf` command. Each subcommand imports what it needs when it runs, so that `--help` answers at once."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from zp_hf import __version__
from zp_hf.errors import ZpError, exit_on_error

_SOURCE_HELP = "trees or Documents: a file, folder or archive, or @sample (default: Keyaki, downloaded once)"


def main(argv: Sequence[str] | None = None) -> None:
    """Run `zp-hf`."""
    args = _parser().parse_args(argv)
    with exit_on_error():
        args.run(args)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("zp-hf", description="Find the zero pronouns of Japanese text.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    prepare = commands.add_parser("prepare", help="build a dataset and print its counts")
    prepare.set_defaults(run=_prepare)
    prepare.add_argument("dataset", nargs="?", default="npcmj_zp", help="default: %(default)s")
    prepare.add_argument("--source", help=_SOURCE_HELP)
    prepare.add_argument("--push_to_hub", metavar="REPO", help="also upload it to this private dataset repository")
    prepare.add_argument("--public", action="store_true", help="let that repository be public")

    train = commands.add_parser("train", help="fine-tune a model")
    train.set_defaults(run=_train)
    train.add_argument("recipe", choices=["zp", "analyzer"], help="identification as span QA, or the one-pass analyser")
    train.add_argument("settings", nargs=argparse.REMAINDER, help="[CONFIG.yaml] [--flags]; see zp-hf train zp --help")

    evaluate = commands.add_parser("evaluate", help="score a saved model, or its saved predictions")
    evaluate.set_defaults(run=_evaluate)
    scored = evaluate.add_mutually_exclusive_group(required=True)
    scored.add_argument("model", nargs="?", help="a folder or Hub ID")
    scored.add_argument("--predictions", type=Path, metavar="FILE", help="score this file instead of a model")
    evaluate.add_argument("--source", help=_SOURCE_HELP)
    evaluate.add_argument("--dataset_config", help="default or paper (default: the one that the model was trained on)")
    evaluate.add_argument("--split", default="test", choices=["train", "validation", "test"], help="default: test")
    evaluate.add_argument("--save_predictions", type=Path, metavar="FILE", help="write the answers to this new file")
    evaluate.add_argument("--json", action="store_true", help="print JSON fractions instead of a table of percentages")
    return parser


def _prepare(args: argparse.Namespace) -> None:
    from zp_hf.corpora.hub import push_dataset
    from zp_hf.corpora.prepare import NAME, prepare

    prepared = prepare(args.dataset, args.source)
    print(prepared.describe(), end="\n\n")
    if checkout := prepared.link():
        print(f'In {checkout}, load it with datasets.load_dataset("zp_hf/{NAME}").')
    print(f"Anywhere, load it with datasets.load_dataset({json.dumps(str(prepared.folder), ensure_ascii=False)}).")
    if args.push_to_hub:
        print(f"Pushed to {push_dataset(prepared, args.push_to_hub, args.public)}")


def _train(args: argparse.Namespace) -> None:
    from zp_hf.training import run

    run.main(args.recipe, args.settings)


def _evaluate(args: argparse.Namespace) -> None:
    from zp_hf.corpora.prepare import NAME, prepare
    from zp_hf.corpora.rows import to_rows
    from zp_hf.evaluation.metrics import format_scores, score_by_head
    from zp_hf.evaluation.predictions import read_predictions, write_predictions

    if args.save_predictions and (args.save_predictions.exists() or not args.save_predictions.parent.is_dir()):
        raise ZpError(f"{args.save_predictions}: give --save_predictions a new file in a folder that exists.")
    config = args.dataset_config
    if args.model:
        from zp_hf.inference.scoring import answer_given_predicates, score_from_raw_text
        from zp_hf.models.loading import load_trained

        model, tokenizer = load_trained(args.model)
        config = config or model.config.dataset_config  # one config's test sentences are the other's training ones
    config = config or "default"
    prepared = prepare(NAME, args.source)
    documents = prepared.documents(config, args.split)
    ids = [row["id"] for row in to_rows(documents)]
    print(f"{len(ids):,} {args.split} rows of {NAME} ({config}), from {prepared.summary['origin']}.", file=sys.stderr)
    answers = (
        answer_given_predicates(model, tokenizer, documents) if args.model else read_predictions(args.predictions, ids)
    )
    if args.save_predictions:
        write_predictions(args.save_predictions, ids, answers)
    scores = score_by_head(documents, answers) | (
        score_from_raw_text(model, tokenizer, documents) if args.model else {}
    )
    titles = {
        "": "Given predicates, all heads",
        "verb_adjective_": "Given predicates, verb and adjective heads",
        "raw_text_": "From raw text, all heads",
    }
    tables = (
        f"{title}\n\n{format_scores(scores, key)}" for key, title in titles.items() if f"{key}detection_f1" in scores
    )
    print(json.dumps(scores) if args.json else "\n\n".join(tables))
