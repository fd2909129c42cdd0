"""What the subcommands share that run an analyser over files."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from tqdm import tqdm

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.input_files import STANDARD_INPUT, list_files
from zp_hf.inference.inputs import TextFiles
from zp_hf.inference.model_names import model_and_files
from zp_hf.inference.pipeline import pipeline
from zp_hf.inference.texts import analyze_texts
from zp_hf.models.annotator import Annotator


class Faults:
    """Names each bad input as it comes, so that the others are still analysed."""

    def __init__(self) -> None:
        self._count = 0

    def report(self, message: str) -> None:
        self._count += 1
        _note(f"error: {message}")

    def raise_if_any(self) -> None:
        if self._count:
            raise ZpError(f"{self._count:,} of the inputs could not be read, as named above. The others were analysed.")


def text_files(args: Namespace, faults: Faults) -> TextFiles:
    """Check the files at once. They are read later."""
    names = list_files(model_and_files(args.operands)[1], _note)
    return TextFiles(names, args.input, args.field, args.id_field, args.encoding, faults.report, args.markup)


def analyze_inputs(args: Namespace, files: TextFiles, needs_arguments: bool) -> Iterator[Document]:
    """Check the model at once, and analyse as the result is read."""
    annotator = load_analyzer(model_and_files(args.operands)[0], args.device, needs_arguments)
    return analyze_texts(annotator, files, at_once=STANDARD_INPUT in files.names and sys.stdin.isatty())


def load_analyzer(model: str, device: str | None, needs_arguments: bool) -> Annotator:
    """Refuse a model that cannot start from raw text."""
    annotator = pipeline(model, device).annotator
    if "predicates" not in annotator.processor.layers:
        raise ZpError(f"{model} answers only for given predicates, in Python. Use an analyser that finds them.")
    if needs_arguments and "arguments" not in annotator.processor.layers:
        raise ZpError(f"{model} resolves no arguments. Use an analyser that was trained with --source @kwdlc too.")
    return annotator


def _note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
