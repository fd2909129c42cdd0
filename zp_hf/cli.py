"""The `zp-hf` command. Each subcommand imports what it needs when it runs, so that `--help` answers at once."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from zp_hf import __version__
from zp_hf.errors import ZpError, exit_on_error

_SOURCE_HELP = "a treebank file, folder or archive, or @sample (default: Keyaki, downloaded once)"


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
    train.add_argument("recipe", choices=["zp"], help="zp: identification as span QA")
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
    from zp_hf.training import identification

    identification.main(args.settings)


def _evaluate(args: argparse.Namespace) -> None:
    from zp_hf.corpora.prepare import NAME, prepare
    from zp_hf.evaluation.metrics import format_scores, gold_answers, score
    from zp_hf.evaluation.predictions import read_predictions, write_predictions

    if args.save_predictions and (args.save_predictions.exists() or not args.save_predictions.parent.is_dir()):
        raise ZpError(f"{args.save_predictions}: give --save_predictions a new file in a folder that exists.")
    prepared = prepare(NAME, args.source)
    if args.predictions:
        config = args.dataset_config or "default"
        rows = prepared.load(config, args.split)
        answers = read_predictions(args.predictions, rows["id"])
    else:
        from zp_hf.models.loading import load_trained
        from zp_hf.training.identification import predict

        model, tokenizer = load_trained(args.model)
        # One config's test sentences are among the other's training sentences.
        config = args.dataset_config or model.config.dataset_config or "default"
        rows = prepared.load(config, args.split)
        answers = predict(model, tokenizer, rows)
    if args.save_predictions:
        write_predictions(args.save_predictions, rows["id"], answers)
    print(f"{len(rows):,} {args.split} rows of {NAME} ({config}), from {prepared.summary['origin']}.", file=sys.stderr)
    scores = score(gold_answers(rows), answers)
    print(json.dumps(scores) if args.json else format_scores(scores))
