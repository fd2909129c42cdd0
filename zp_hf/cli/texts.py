"""What the subcommands share that run an analyser over files."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from tqdm import tqdm

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.input_files import STANDARD_INPUT, list_files
from zp_hf.inference.inputs import TextFiles
from zp_hf.inference.pipeline import pipeline
from zp_hf.inference.texts import analyze_texts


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


def analyze_inputs(args: Namespace, faults: Faults, needs_arguments: bool) -> Iterator[Document]:
    """Check the files and the model at once, and analyse as the result is read."""
    files = TextFiles(
        list_files(args.files, _note), args.input, args.field, args.id_field, args.encoding, faults.report
    )
    annotator = pipeline(args.model, args.device).annotator
    if "predicates" not in annotator.processor.layers:
        raise ZpError(f"{args.model} answers only for given predicates, in Python. Use an analyser that finds them.")
    if needs_arguments and "arguments" not in annotator.processor.layers:
        raise ZpError(f"{args.model} resolves no arguments. Use an analyser that was trained with --source @kwdlc too.")
    return analyze_texts(annotator, files, at_once=STANDARD_INPUT in files.names and sys.stdin.isatty())


def _note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
