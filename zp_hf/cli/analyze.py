"""`zp-hf analyze`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from zp_hf.cli.texts import Faults, analyze_inputs, text_files
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.sheets import Table
from zp_hf.files.writing import explained_write
from zp_hf.inference.views import Restorer, as_csv, as_jsonl, as_restored, as_text
from zp_hf.japanese.restoration import insert


def run(args: Namespace) -> None:
    format = args.format or ("text" if args.output is None and sys.stdout.isatty() else "jsonl")
    restores = format == "restored" or args.with_restored
    if args.with_restored and format != "jsonl":
        raise ZpError("--with_restored adds to JSON lines. Pass --format jsonl with it.")
    restorer = Restorer(args.threshold, args.author, args.reader, not args.no_people)
    if not restores and restorer != Restorer():
        raise ZpError(
            "--author, --reader, --no_people and --threshold are for restoring. Pass --format restored or "
            "--with_restored."
        )
    for path in (args.output, _partial(args.output)) if args.output else ():
        if path.exists():
            raise ZpError(f"{path} already exists. Move it, or give --output a new file.")
    faults = Faults()
    files, tables = text_files(args, faults), list[Table]()
    if extends_table := format == "restored" and "table" in map(files.layout_of, files.names):
        _check_table_output(files.names, args.output)
        files = replace(files, tables=tables, report=_refuse)
    documents = analyze_inputs(args, files, needs_arguments=restores or format == "csv")
    shown = tqdm(
        documents, unit=" documents", delay=1, disable=None if args.output or not sys.stdout.isatty() else True
    )
    parts = _table(shown, tables, restorer) if extends_table else _render(shown, format, restorer, restores)
    if args.output:
        _save(parts, args.output)
    else:
        _print(parts)
    faults.raise_if_any()


def _check_table_output(names: Sequence[str], output: Path | None) -> None:
    suffix = Path(names[0]).suffix.lower()
    if len(names) > 1:
        raise ZpError("--format restored gives a table again with one more column. Give one table at a time.")
    if (output.suffix.lower() != suffix) if output and suffix else (suffix in (".xlsx", ".parquet")):
        raise ZpError(f"{names[0]}: it is written again with one more column. Give --output a new {suffix} file.")


def _refuse(message: str) -> None:
    """A table that lacked some of its rows would pass for whole."""
    raise ZpError(message)


def _table(documents: Iterable[Document], tables: Sequence[Table], restorer: Restorer) -> Iterator[bytes]:
    texts = [insert(document.text, restorer.insertions(document)) for document in documents]
    yield tables[0].with_column("restored", texts)


def _render(documents: Iterable[Document], format: str, restorer: Restorer, restores: bool) -> Iterator[str]:
    if format == "html":
        from zp_hf.inference.page import as_html

        return as_html(documents)
    if format == "knp":
        from zp_hf.inference.knp_output import as_knp

        return as_knp(documents)
    if format == "csv":
        return as_csv(documents)
    if format == "jsonl":
        return as_jsonl(documents, restorer if restores else None)
    return as_restored(documents, restorer) if restores else as_text(documents)


def _partial(output: Path) -> Path:
    return output.parent / f"{output.name}.partial"


def _save(parts: Iterable[str | bytes], output: Path) -> None:
    """A job that is broken off keeps its results so far, under a name that nothing takes for the whole."""
    with explained_write(output), _partial(output).open("xb") as file:
        _write(parts, file)
    if output.exists():
        raise ZpError(f"something else has made {output} meanwhile. Take the results from {_partial(output)}.")
    _partial(output).rename(output)


def _print(parts: Iterable[str | bytes]) -> None:
    try:
        with explained_write("standard output"):
            _write(parts, sys.stdout.buffer)
    except BrokenPipeError:  # as with `| head`; Python would complain again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write(parts: Iterable[str | bytes], stream: BinaryIO) -> None:
    """Output is UTF-8 whatever the locale, with the text's own line ends."""
    for part in parts:
        stream.write(data := part if isinstance(part, bytes) else part.encode(errors="backslashreplace"))
        if data.endswith(b"\n"):
            stream.flush()
    stream.flush()
