"""Read what workers sent back: a table as a spreadsheet saves it, or Label Studio's JSON export."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zp_hf.errors import ZpError
from zp_hf.files.jsonl import parse_json
from zp_hf.files.sources import read_text
from zp_hf.files.tables import fold, read_table

_COLUMNS = {
    "task": ("taskid", "task", "設問id", "タスクid"),
    "worker": ("workerid", "worker", "annotator", "ワーカーid", "回答者id", "回答者"),
    "answer": ("answer", "answers", "回答", "答え"),
    "question": ("question", "質問"),
}
OF_INSTALLATION = " of the import "


class Vote(NamedTuple):
    """One worker's response to one task. Only writing tasks have a `question`."""

    place: str
    task: str
    worker: str
    answer: str
    question: str = ""


def read_votes(path: Path, with_questions: bool = False) -> list[Vote]:
    """Read a file of votes. A row that names no task or no worker stops the reading."""
    text = read_text(path)
    wanted = list(_COLUMNS)[: 4 if with_questions else 3]
    votes = list(_label_studio(text, str(path)) if path.suffix.lower() == ".json" else _table(text, str(path), wanted))
    for vote in votes:
        if not (vote.task and vote.worker):
            raise ZpError(f"{vote.place}: the task or the worker is blank. Fill it in, or delete the row.")
    return votes


def _table(text: str, name: str, wanted: Sequence[str]) -> Iterator[Vote]:
    records = read_table(text, name, lambda cells: bool(_columns(cells, wanted, name)))
    if (header := next(records, None)) is None:
        names = ", ".join(f"{column}_id" if column in ("task", "worker") else column for column in wanted)
        raise ZpError(f"{name}: no header row has the columns {names}. Name them so, and save as CSV or TSV.")
    columns = _columns(header[0], wanted, name)
    for record, place in records:
        task, worker, *cells = (record[column] for column in columns)
        yield Vote(place, fold(task), fold(worker), *map(str.strip, cells))


def _columns(header: Sequence[str], wanted: Sequence[str], name: str) -> list[int]:
    titles = [re.sub(r"[\s_-]", "", fold(cell)) for cell in header]
    found = [[index for index, title in enumerate(titles) if title in _COLUMNS[column]] for column in wanted]
    if not all(found):
        return []
    for column, indices in zip(wanted, found, strict=True):
        if len(indices) > 1:
            raise ZpError(f"{name}: {len(indices)} columns could hold the {column}. Rename all but one.")
    return [indices[0] for indices in found]


def _worker(user: Any, task: Any, name: str) -> str:
    """Every installation numbers its users from 1. Without an address, the task's time tells them apart."""
    if isinstance(user, dict) and user.get("email"):
        return fold(user["email"])
    number = user["id"] if isinstance(user, dict) else user
    return f"{number}{OF_INSTALLATION}{task.get('created_at') or Path(name).resolve()}"


def _label_studio(text: str, name: str) -> Iterator[Vote]:
    tasks: Any = parse_json(text, name)
    try:
        for number, task in enumerate(tasks, 1):
            for annotation in (a for a in task["annotations"] if not a.get("was_cancelled")):
                values = {result["from_name"]: result["value"] for result in annotation["result"]}
                answer, question = (
                    "|".join(values.get(key, {}).get("choices") or values.get(key, {}).get("text") or []).strip()
                    for key in ("answer", "question")
                )
                worker = _worker(annotation["completed_by"], task, name)
                yield Vote(f"{name}, task {number}", fold(task["data"]["task_id"]), worker, answer, question)
    except KeyError, TypeError, AttributeError:
        raise ZpError(f"{name}: this is no JSON export of Label Studio. Export as JSON, not JSON-MIN.") from None
