"""Prediction files: JSON lines of IDs, offsets and labels. They hold no corpus text, so they can be published."""

import json
from collections.abc import Iterable
from pathlib import Path

from zp_hf.answers import Answer
from zp_hf.corpora.sources import read_text
from zp_hf.document import Span
from zp_hf.errors import ZpError

HEADER = {"format": "zp_hf predictions", "version": 1}


def write_predictions(path: Path, ids: Iterable[str], answers: Iterable[Answer]) -> None:
    """Write a header line, then `[row ID, label, clause start, clause end]` for each row."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        print(json.dumps(HEADER), file=file)
        for id_, answer in zip(ids, answers, strict=True):
            clause = (answer.clause.start, answer.clause.end) if answer.clause else (None, None)
            print(json.dumps([id_, answer.label, *clause], ensure_ascii=False, separators=(",", ":")), file=file)


def read_predictions(path: Path, ids: Iterable[str]) -> list[Answer]:
    """Read the answers for these rows, in their order. The file must answer each of them once, and no other."""
    lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    answers: dict[str, Answer] = {}
    for index, (number, line) in enumerate(lines):
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        match value:
            case {"format": "zp_hf predictions", "version": int(version)} if index == 0:
                if version > 1:
                    raise ZpError(f"{path}: this has format version {version}, from a newer zp_hf. Upgrade zp_hf.")
            case [str(id_), *_] if id_ in answers:
                raise ZpError(f"{path}, line {number}: {id_!r} is answered twice. Keep one answer.")
            case [str(id_), str() | None as label, None, None]:
                answers[id_] = Answer(None, label)
            case [str(id_), str() | None as label, int(start), int(end)]:
                answers[id_] = Answer(Span(start, end), label)
            case _:
                raise ZpError(f"{path}, line {number}: this is not [row ID, label, start, end] in JSON. Correct it.")
    wanted = list(ids)
    if strays := set(wanted).symmetric_difference(answers):
        raise ZpError(
            f"{path}: {len(strays):,} rows, such as {min(strays)!r}, are in only one of this file and the dataset. "
            "Give the --source, --dataset_config and --split that the predictions were made for."
        )
    return [answers[id_] for id_ in wanted]
