"""The `zp-hf` command's flags."""

import argparse
from argparse import ArgumentParser
from pathlib import Path

from zp_hf import __version__
from zp_hf.errors import ZpError
from zp_hf.ready import READY

_MODEL_HELP = f"a trained or exported model: a folder or Hub ID (default: {READY})"
_DEVICE_HELP = "such as cpu or cuda:1 (default: a GPU for a trained model if there is one, else the CPU)"
_SETTINGS_HELP = "[CONFIG.yaml] [--flags]; see zp-hf train RECIPE --help"


class _Once(argparse.Action):
    """For a flag whose repeat would drop data."""

    def __call__(
        self, parser: ArgumentParser, namespace: argparse.Namespace, value: object, flag: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            raise ZpError(f"{flag} is given twice, but this command takes one. Put the data together.")
        setattr(namespace, self.dest, value)


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("zp-hf", description="Find, resolve and restore what Japanese text leaves out.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    _analyze(commands.add_parser("analyze", help="analyse or restore text"))
    _serve(commands.add_parser("serve", help="run a JSON API, and a page to try a model in"))
    _review(commands.add_parser("review", help="correct an analysis in a browser"))
    # Their own parsers read all that follows, so these are told that nothing there is a flag.
    for name, help in (("adapt", "train on your corrections"), ("distill", "teach a fast model from unlabelled text")):
        own = commands.add_parser(name, help=help, prefix_chars="\0", add_help=False)
        own.add_argument("settings", nargs=argparse.REMAINDER)
    _prepare(commands.add_parser("prepare", help="build a dataset and print its counts"))
    _train(commands.add_parser("train", help="fine-tune a model"))
    _curve(commands.add_parser("curve", help="train at several values of a setting, and draw the scores"))
    _evaluate(commands.add_parser("evaluate", help="score a saved model, or its saved predictions"))
    _export(commands.add_parser("export", help="write an int8 model for ONNX Runtime"))
    _crowd(commands.add_parser("crowd", help="build questions for a new domain with crowd workers"))
    return parser


def _prepare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", nargs="?", default="npcmj_zp", help="npcmj_zp (the default), pas_qa or rc_qa")
    add(
        "--source",
        action=_Once,
        help="a file, folder or archive, or @sample (default: public corpora, downloaded once)",
    )
    add("--push_to_hub", metavar="REPO", help="also upload it to this private dataset repository")
    add("--public", action="store_true", help="let that repository be public")


def _train(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", choices=["analyzer", "zp", "pas", "bioes"], help="the analyser, either paper's model, or a baseline")
    add("settings", nargs=argparse.REMAINDER, help=_SETTINGS_HELP)


def _curve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--values", type=_numbers, help="such as 0.25,0.5,1; give this before the curve's name")
    add("name", choices=["learning", "alpha"], help="the share of pas's data, or zp's loss weight")
    add("settings", nargs=argparse.REMAINDER, help=_SETTINGS_HELP)


def _evaluate(parser: ArgumentParser) -> None:
    add, scored = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    scored("model", nargs="?", help=_MODEL_HELP)
    scored(
        "--predictions",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="score a file instead, or compare two",
    )
    add(
        "--source",
        action=_Once,
        help="a file, folder or archive, or a name such as @kwdlc (default: Keyaki; pas_qa's for a reading model)",
    )
    add("--dataset", choices=["pas_qa", "rc_qa"], help="score a reading model, or its predictions, on these rows")
    add("--dataset_config", help="default: the one that the model was trained on")
    add("--split", default="test", choices=["train", "validation", "test"], help="default: test")
    add("--save_predictions", type=Path, metavar="FILE", help="write the answers to this new file")
    add("--report", action="store_true", help="add intervals, the confusion matrix, and scores by class and genre")
    add("--html", type=Path, metavar="FILE", help="write the wrong answers, beside gold, to this new page")
    add("--json", action="store_true", help="print JSON fractions instead of tables of percentages")


def _texts(parser: ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s [MODEL] [FILE ...] [--flags]"
    add("operands", nargs="*", metavar="MODEL FILE", help=f"{_MODEL_HELP}; then files or folders (default: stdin)")
    add(
        "--input",
        choices=["text", "lines", "jsonl", "table", "knp"],
        help="what a document is (default: by the suffix)",
    )
    add("--markup", choices=["plain", "markdown", "subtitles"], help="how a text is marked up (default: by the suffix)")
    add("--field", help="the text's field in JSONL, or column in a table (default: text, or else messages)")
    add("--id_field", help="the ID's field or column (default: id)")
    add("--encoding", help="default: UTF-8, UTF-16, CP932, EUC-JP or ISO-2022-JP, whichever the file is")
    add("--device", help=_DEVICE_HELP)


def _analyze(parser: ArgumentParser) -> None:
    _texts(parser)
    add = parser.add_argument
    add(
        "--format",
        choices=["jsonl", "text", "restored", "html", "knp", "csv"],
        help="default: text in a terminal, else jsonl",
    )
    add("--output", "-o", type=Path, metavar="FILE", help="write to this new file (default: standard output)")
    add("--with_restored", action="store_true", help="add the restored text and its insertions to jsonl")
    add(
        "--threshold", type=_probability, help="restore only what has this score (default: as the model was calibrated)"
    )
    add("--author", metavar="NAME", help="restore the author as this")
    add("--reader", metavar="NAME", help="restore the reader as this")
    add("--no_people", action="store_true", help="leave the author and the reader unsaid")


def _serve(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", nargs="?", default=READY, help=_MODEL_HELP)
    add("--device", help=_DEVICE_HELP)
    add("--max_characters", type=int, default=100_000, help="of one request's text (default: %(default)s)")
    _address(parser, 8000)


def _review(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="the JSON lines of zp-hf analyze, which stay unchanged")
    add("--output", "-o", type=Path, metavar="FILE", help="keep the decisions here (default: NAME.reviewed.jsonl)")
    _address(parser, 8001)


def _address(parser: ArgumentParser, port: int) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="listen on this address (default: %(default)s, for this machine alone)")
    add("--port", type=int, default=port, help="0 takes any free one (default: %(default)s)")
    add("--allow_host", action="append", default=[], metavar="NAME", help="a further name that clients call it by")


def _export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", help=f"a trained model: a folder, a Hub ID or {READY}")
    add("folder", type=Path, help="a new folder")
    add("--fp32", action="store_true", help="do not quantize")


def _crowd(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP", dest="step")
    _texts(tasks := steps.add_parser("tasks", help="choose passages from your texts, and write tasks"))
    add = tasks.add_argument
    add(
        "--keywords",
        type=Path,
        action=_Once,
        metavar="FILE",
        help="words of the domain, one on each line; a passage needs one",
    )
    add("--classifier", metavar="MODEL", help="a sentence classifier, which must accept three of a passage's four")
    add("--label", help="that classifier's label for the domain")
    add("--kind", choices=["pas", "rc"], default="pas", help="choose arguments (the default), or write questions")
    add("--cases", nargs="+", choices=[*"ガヲニ"], default=[*"ガヲニ"], help="the omitted cases to look for")
    count = steps.add_parser("count", help="turn votes into SQuAD files, or written questions into further tasks")
    add = count.add_argument
    add("tasks", type=Path, help="the folder of the tasks")
    add("votes", type=Path, nargs="+", help="CSV or TSV tables, or Label Studio's JSON exports")
    add("--agree", type=int, default=3, help="the workers who must choose an answer (default: %(default)s)")
    add("--workers", type=int, default=5, help="out of this many (default: %(default)s)")
    for step in (tasks, count):
        step.add_argument("--output", "-o", type=Path, required=True, metavar="FOLDER", help="a new folder")


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _probability(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not from 0 to 1")
    return float(text)
