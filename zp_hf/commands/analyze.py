"""`zp-hf analyze`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from tqdm import tqdm

from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.inference.inputs import TextReader, list_files
from zp_hf.inference.loading import load_annotator
from zp_hf.inference.texts import analyze_texts
from zp_hf.inference.views import Restorer, as_jsonl, as_restored, as_text


def run(args: Namespace) -> None:
    faults = 0

    def report(message: str) -> None:
        nonlocal faults
        faults += 1
        _note(f"error: {message}")

    format = args.format or ("text" if args.output is None and sys.stdout.isatty() else "jsonl")
    restores = format == "restored" or args.with_restored
    if args.with_restored and format != "jsonl":
        raise ZpError("--with_restored adds to JSON lines. Pass --format jsonl with it.")
    if not restores and (args.author, args.reader, args.threshold) != (None, None, None):
        raise ZpError(
            "--author, --reader and --threshold are for restoring. Pass --format restored or --with_restored."
        )
    if args.output and args.output.exists():
        raise ZpError(f"{args.output} already exists. Give --output a new file.")
    reader = TextReader(args.input, args.field, args.id_field, args.encoding, report)
    files = list_files(args.files, _note)
    annotator = load_annotator(args.model, args.device)
    if not (isinstance(codec := annotator.codec, AnalyzerCodec) and codec.knows("predicates")):
        raise ZpError(f"{args.model} answers only for given predicates, in Python. Use an analyser that finds them.")
    if restores and not codec.knows("arguments"):
        raise ZpError(f"{args.model} resolves no arguments, so it restores nothing. Train it with --source @kwdlc too.")

    documents = analyze_texts(annotator, reader.read(files))
    shown = tqdm(
        documents, unit=" documents", delay=1, disable=None if args.output or not sys.stdout.isatty() else True
    )
    _write(_render(shown, format, Restorer(args.threshold, args.author, args.reader), restores), args.output)
    if faults:
        raise ZpError(f"{faults:,} of the inputs could not be read, as named above. The others were analysed.")


def _note(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def _render(documents: Iterable[Document], format: str, restorer: Restorer, restores: bool) -> Iterator[str]:
    if format == "html":
        from zp_hf.inference.page import as_html

        return as_html(documents)
    if format == "jsonl":
        return as_jsonl(documents, restorer if restores else None)
    return as_restored(documents, restorer) if restores else as_text(documents)


def _write(parts: Iterable[str], output: Path | None) -> None:
    """Output is UTF-8 whatever the locale, with the text's own line ends."""
    try:
        with output.open("xb") if output else nullcontext(sys.stdout.buffer) as stream:
            for part in parts:
                stream.write(part.encode())
                if part.endswith("\n"):
                    stream.flush()
            stream.flush()
    except BrokenPipeError:  # as with `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
