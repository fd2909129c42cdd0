"""What a worker is asked, and the file that keeps it between the steps."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from zp_hf.errors import ZpError
from zp_hf.files.jsonl import json_lines, to_line
from zp_hf.files.sources import read_text
from zp_hf.stored import CROWD_TASKS

TASKS_FILE = "tasks.jsonl"
AUTHOR, OTHER, UNSURE = "著者", "その他", "分からない"
ANSWERABLE, UNANSWERABLE = "答えられる", "答えられない"


class Kind(StrEnum):
    """Choose an omitted argument, write a question with its answer, or confirm that one can be answered."""

    CHOOSE = "choose"
    WRITE = "write"
    CONFIRM = "confirm"


@dataclass(frozen=True)
class Task:
    """One screen of work.

    Args:
        question: As the dataset will hold it.
        answers: The offset in the passage of each phrase that may be the answer.
        predicate: The offsets of the phrase that is asked about.
        writer: The worker who wrote the question, and so cannot confirm it.
    """

    id: str
    kind: Kind
    source: str
    passage: str
    question: str = ""
    answers: dict[str, int] = field(default_factory=dict)
    case: str | None = None
    predicate: list[int] | None = None
    writer: str | None = None

    @property
    def choices(self) -> list[str]:
        if self.kind == Kind.CHOOSE:
            return [*self.answers, AUTHOR, OTHER, UNSURE]
        return [ANSWERABLE, UNANSWERABLE] if self.kind == Kind.CONFIRM else []


def task_id(*parts: object) -> str:
    """Make a stable ID. It opens with a letter, so that a spreadsheet never takes it for a number."""
    return "t" + hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def write_tasks(folder: Path, tasks: Iterable[Task]) -> None:
    """Write a header line, then a task on each line."""
    with (folder / TASKS_FILE).open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(to_line, [CROWD_TASKS.header, *map(asdict, tasks)]))


def read_tasks(folder: Path) -> list[Task]:
    """Read the tasks of a folder that `zp-hf crowd` wrote."""
    if not (path := folder / TASKS_FILE).is_file():
        raise ZpError(f"{folder}: there is no {TASKS_FILE}. Give the folder that the tasks were written to.")
    tasks = []
    for fields, place in json_lines(read_text(path), str(path)):
        match fields:
            case {"format": CROWD_TASKS.name, "version": version}:
                CROWD_TASKS.checked(version, str(path))
            case _:
                try:
                    tasks.append(Task(**fields | {"kind": Kind(fields["kind"])}))
                except TypeError, KeyError, ValueError:
                    raise ZpError(f"{place}: this is no task. Restore the file as it was written.") from None
    if not tasks:
        raise ZpError(f"{path}: it holds no tasks. Restore the file as it was written.")
    return tasks
