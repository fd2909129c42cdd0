"""`zp-hf analyze`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from zp_hf.cli.texts import Faults, analyze_inputs
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.writing import explained_write
from zp_hf.inference.views import Restorer, as_jsonl, as_restored, as_text


def run(args: Namespace) -> None:
    format = args.format or ("text" if args.output is None and sys.stdout.isatty() else "jsonl")
    restores = format == "restored" or args.with_restored
    if args.with_restored and format != "jsonl":
        raise ZpError("--with_restored adds to JSON lines. Pass --format jsonl with it.")
    if not restores and (args.author, args.reader, args.threshold) != (None, None, None):
        raise ZpError(
            "--author, --reader and --threshold are for restoring. Pass --format restored or --with_restored."
        )
    for path in (args.output, _partial(args.output)) if args.output else ():
        if path.exists():
            raise ZpError(f"{path} already exists. Move it, or give --output a new file.")
    faults = Faults()
    documents = analyze_inputs(args, faults, needs_arguments=restores)
    shown = tqdm(
        documents, unit=" documents", delay=1, disable=None if args.output or not sys.stdout.isatty() else True
    )
    parts = _render(shown, format, Restorer(args.threshold, args.author, args.reader), restores)
    if args.output:
        _save(parts, args.output)
    else:
        _print(parts)
    faults.raise_if_any()


def _render(documents: Iterable[Document], format: str, restorer: Restorer, restores: bool) -> Iterator[str]:
    if format == "html":
        from zp_hf.inference.page import as_html

        return as_html(documents)
    if format == "knp":
        from zp_hf.inference.knp_output import as_knp

        return as_knp(documents)
    if format == "jsonl":
        return as_jsonl(documents, restorer if restores else None)
    return as_restored(documents, restorer) if restores else as_text(documents)


def _partial(output: Path) -> Path:
    return output.parent / f"{output.name}.partial"


def _save(parts: Iterable[str], output: Path) -> None:
    """A job that is broken off keeps its results so far, under a name that nothing takes for the whole."""
    with explained_write(output), _partial(output).open("xb") as file:
        _write(parts, file)
    if output.exists():
        raise ZpError(f"something else has made {output} meanwhile. Take the results from {_partial(output)}.")
    _partial(output).rename(output)


def _print(parts: Iterable[str]) -> None:
    try:
        with explained_write("standard output"):
            _write(parts, sys.stdout.buffer)
    except BrokenPipeError:  # as with `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write(parts: Iterable[str], stream: BinaryIO) -> None:
    """Output is UTF-8 whatever the locale, with the text's own line ends."""
    for part in parts:
        stream.write(part.encode(errors="backslashreplace"))
        if part.endswith("\n"):
            stream.flush()
    stream.flush()
