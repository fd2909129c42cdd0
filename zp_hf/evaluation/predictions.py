"""Prediction files: JSON lines of IDs, offsets and labels. They hold no corpus text, so they can be published."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from zp_hf.answers import Answer
from zp_hf.corpora.sources import read_text
from zp_hf.document import Argument, Case, Document, Exophor, Span
from zp_hf.errors import ZpError, check_version
from zp_hf.jsonl import numbered_lines, parse_json, to_line
from zp_hf.writing import write_whole

T = TypeVar("T")
_ANSWERS = "zp_hf predictions"
_ARGUMENTS = "zp_hf argument predictions"
_VERSION = 1


def write_predictions(path: Path, ids: Iterable[str], answers: Iterable[Answer]) -> None:
    """Write a header line, then `[row ID, label, clause start, clause end]` for each row."""
    pairs = zip(ids, answers, strict=True)
    _write(path, _ANSWERS, ([id_, a.label, a.clause and a.clause.start, a.clause and a.clause.end] for id_, a in pairs))


def read_predictions(path: Path, ids: Iterable[str], some: bool = False) -> Mapping[str, Answer]:
    """Read the answers for these rows, in their order. The file must answer each, or `some`, once and no other."""

    def read(fields: list[Any]) -> Answer:
        match fields:
            case [str() | None as label, None, None]:
                return Answer(None, label)
            case [str() | None as label, int(start), int(end)]:
                return Answer(Span(start, end), label)
        raise ValueError

    return _read(path, _ANSWERS, "[row ID, label, start, end]", read, list(ids), some)


def write_arguments(path: Path, documents: Iterable[Document]) -> None:
    """Write a header line, then each predicate's ID and its arguments as `[case, omitted, start, end, exophor]`."""
    lines = (
        [id_, *([a.case, a.omitted, a.start, a.end, a.exophor] for a in predicate.arguments or [])]
        for document in documents
        for id_, predicate in zip(_predicate_ids(document), document.predicates, strict=True)
    )
    _write(path, _ARGUMENTS, lines)


def read_arguments(path: Path, gold: Sequence[Document]) -> list[Document]:
    """Give the gold documents with the file's arguments in place of their own."""

    def read(fields: list[Any]) -> list[Argument]:
        return [
            Argument(Case(case), omitted, start, end, exophor=exophor and Exophor(exophor))
            for case, omitted, start, end, exophor in fields
        ]

    ids = [id_ for document in gold for id_ in _predicate_ids(document)]
    found = _read(path, _ARGUMENTS, "[predicate ID, [case, omitted, start, end, exophor], …]", read, ids)
    documents = []
    for document in gold:
        pairs = zip(_predicate_ids(document), document.predicates, strict=True)
        documents.append(replace(document, predicates=[replace(p, arguments=found[id_]) for id_, p in pairs]))
        try:
            documents[-1].check()
        except ZpError as error:
            raise ZpError(f"{path}, document {document.id}: {error}") from None
    return documents


def holds_arguments(path: Path) -> bool:
    """Tell the two kinds of file apart."""
    return _ARGUMENTS in read_text(path).lstrip().partition("\n")[0]


def _predicate_ids(document: Document) -> list[str]:
    return [f"{document.id}:{predicate.start}" for predicate in document.predicates]


def _write(path: Path, format: str, lines: Iterable[list[Any]]) -> None:
    write_whole(path, "".join([json.dumps({"format": format, "version": _VERSION}), "\n", *map(to_line, lines)]))


def _read(
    path: Path, format: str, shape: str, read: Callable[[list[Any]], T], ids: list[str], some: bool = False
) -> Mapping[str, T]:
    found: dict[str, T] = {}
    for index, (line, place) in enumerate(numbered_lines(read_text(path).split("\n"), str(path))):
        try:
            match parse_json(line, place):
                case {"format": stated, "version": int(version)} if index == 0 and stated == format:
                    check_version(version, _VERSION, str(path))
                case [str(id_), *_] if id_ in found:
                    raise ZpError(f"{place}: {id_!r} is answered twice. Keep one answer.")
                case [str(id_), *fields]:
                    found[id_] = read(fields)
                case _:
                    raise ValueError
        except ZpError:
            raise
        except (ValueError, TypeError):
            raise ZpError(f"{place}: this is not {shape} in JSON. Correct it.") from None
    ids = [id_ for id_ in ids if id_ in found] if some and found else ids
    if strays := set(ids).symmetric_difference(found):
        raise ZpError(
            f"{path}: {len(strays):,} rows, such as {min(strays)!r}, are in only one of this file and the dataset. "
            "Give the --source, --dataset_config and --split that the predictions were made for."
        )
    return {id_: found[id_] for id_ in ids}
