"""The `zp-hf` command's flags. `zp_hf.commands` does the work, so that `--help` answers at once."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from zp_hf import __version__
from zp_hf.errors import exit_on_error

_MODEL_HELP = "a trained or exported model: a folder or Hub ID"
_SETTINGS_HELP = "[CONFIG.yaml] [--flags]; see zp-hf train RECIPE --help"


def main(argv: Sequence[str] | None = None) -> None:
    """Run `zp-hf`."""
    args = _parser().parse_args(argv)
    with exit_on_error():
        import_module(f"zp_hf.commands.{args.command}").run(args)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("zp-hf", description="Find, resolve and restore what Japanese text leaves out.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    prepare = commands.add_parser("prepare", help="build a dataset and print its counts")
    prepare.add_argument("dataset", nargs="?", default="npcmj_zp", help="npcmj_zp (the default), pas_qa or rc_qa")
    prepare.add_argument("--source", help="a file, folder or archive, or @sample (default: public corpora)")
    prepare.add_argument("--push_to_hub", metavar="REPO", help="also upload it to this private dataset repository")
    prepare.add_argument("--public", action="store_true", help="let that repository be public")

    train = commands.add_parser("train", help="fine-tune a model")
    train.add_argument(
        "recipe", choices=["zp", "pas", "analyzer"], help="identification or resolution as QA, or both in one pass"
    )
    train.add_argument("settings", nargs=argparse.REMAINDER, help=_SETTINGS_HELP)

    curve = commands.add_parser("curve", help="train at several values of a setting, and draw the scores")
    curve.add_argument("--values", type=_numbers, help="such as 0.25,0.5,1; give this before the curve's name")
    curve.add_argument("name", choices=["learning", "alpha"], help="the share of pas's data, or zp's loss weight")
    curve.add_argument("settings", nargs=argparse.REMAINDER, help=_SETTINGS_HELP)

    evaluate = commands.add_parser("evaluate", help="score a saved model, or its saved predictions")
    scored = evaluate.add_mutually_exclusive_group(required=True)
    scored.add_argument("model", nargs="?", help=_MODEL_HELP)
    scored.add_argument("--predictions", type=Path, metavar="FILE", help="score this file instead of a model")
    evaluate.add_argument(
        "--source", help="a file, folder or archive, or a name such as @kwdlc (default: Keyaki, or pas_qa for a reader)"
    )
    evaluate.add_argument(
        "--dataset", choices=["pas_qa", "rc_qa"], help="score a reader, or its predictions, on these rows"
    )
    evaluate.add_argument("--dataset_config", help="default: the one that the model was trained on")
    evaluate.add_argument("--split", default="test", choices=["train", "validation", "test"], help="default: test")
    evaluate.add_argument("--save_predictions", type=Path, metavar="FILE", help="write the answers to this new file")
    evaluate.add_argument("--json", action="store_true", help="print JSON fractions instead of tables of percentages")

    analyze = commands.add_parser("analyze", help="analyse or restore text")
    analyze.add_argument("model", help=_MODEL_HELP)
    analyze.add_argument("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    analyze.add_argument(
        "--format", choices=["jsonl", "text", "restored", "html"], help="default: text in a terminal, else jsonl"
    )
    analyze.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="write to this new file (default: standard output)"
    )
    analyze.add_argument(
        "--input",
        choices=["text", "lines", "jsonl"],
        help="a document is a file, a line or a JSON line (default: text, or jsonl for *.jsonl)",
    )
    analyze.add_argument("--field", default="text", help="the text's field in JSONL (default: %(default)s)")
    analyze.add_argument("--id_field", default="id", help="the ID's field in JSONL (default: %(default)s)")
    analyze.add_argument("--encoding", help="default: UTF-8, UTF-16, CP932 or EUC-JP, whichever the file is")
    analyze.add_argument(
        "--with_restored", action="store_true", help="add the restored text and its insertions to jsonl"
    )
    analyze.add_argument("--threshold", type=_probability, help="restore only arguments with at least this score")
    analyze.add_argument("--author", metavar="NAME", help="restore the author as this")
    analyze.add_argument("--reader", metavar="NAME", help="restore the reader as this")
    analyze.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")

    export = commands.add_parser("export", help="write an int8 model for ONNX Runtime")
    export.add_argument("model", help="a trained model: a folder or Hub ID")
    export.add_argument("folder", type=Path, help="a new folder")
    export.add_argument("--fp32", action="store_true", help="do not quantize")
    return parser


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)
