"""Count votes into questions with answers, or into the tasks that confirm written questions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

from zp_hf.corpora.rows import Row
from zp_hf.crowd.tasks import ANSWERABLE, AUTHOR, OTHER, UNSURE, Kind, Task, task_id
from zp_hf.crowd.votes import OF_INSTALLATION, Vote
from zp_hf.errors import ZpError
from zp_hf.files.tables import fold
from zp_hf.japanese.questions import AUTHOR_PREFACE


@dataclass
class Tally:
    """The rows that were kept, the reason for each task that was not, and how many pairs of workers chose alike."""

    rows: list[Row] = field(default_factory=list)
    dropped: list[tuple[str, str]] = field(default_factory=list)
    pairs: int = 0
    agreeing_pairs: int = 0


def count_votes(tasks: Sequence[Task], votes: Iterable[Vote], agree: int = 3, workers: int = 5) -> Tally:
    """Keep each answer that `agree` of `workers` chose: that many, and that share where more voted.

    A worker's rows for one task are one ballot, so no worker counts twice for a choice.
    """
    if not 0 < agree <= workers:
        raise ZpError(f"{agree} of {workers} workers cannot agree. Give --agree from 1 up to --workers.")
    tally = Tally()
    for task, own in _by_task(tasks, votes):
        ballots: dict[str, set[str]] = {}
        for vote in own:
            if vote.answer and _person(vote.worker) != _person(task.writer or ""):
                ballots.setdefault(vote.worker, set()).update(_chosen(task, vote))
        alike = [one == other for one, other in combinations(ballots.values(), 2)]
        tally.pairs, tally.agreeing_pairs = tally.pairs + len(alike), tally.agreeing_pairs + sum(alike)
        counts = Counter(choice for ballot in ballots.values() for choice in ballot)
        needed = max(Fraction(agree), Fraction(agree, workers) * len(ballots))
        agreed = sorted((choice for choice in task.choices if counts[choice] >= needed), key=lambda c: -counts[c])
        if task.kind == Kind.CONFIRM:
            answers = list(task.answers) if agreed == [ANSWERABLE] else []
        else:
            answers = [choice for choice in agreed if choice not in (OTHER, UNSURE)]
        if answers:
            tally.rows.append(_row(task, answers))
        elif len(ballots) < agree:
            tally.dropped.append((task.id, "too few workers answered"))
        else:
            tally.dropped.append((task.id, f"the workers agreed on {'、'.join(agreed)}" if agreed else "no agreement"))
    return tally


def confirming_tasks(tasks: Sequence[Task], votes: Iterable[Vote]) -> tuple[list[Task], list[tuple[str, str]]]:
    """Make a task of each written question, and give the reason for each that was dropped."""
    made: dict[str, Task] = {}
    dropped = []
    for task, own in _by_task(tasks, votes):
        dropped += [] if own else [(task.id, "no worker wrote a question")]
        for vote in own:
            id_ = task_id(task.passage, fold(vote.question))
            if not (vote.question and vote.answer):
                dropped.append((task.id, f"{vote.place}: the question or the answer is blank"))
            elif vote.answer not in task.passage:
                dropped.append((task.id, f"{vote.place}: the answer is not in the passage"))
            elif id_ in made:
                dropped.append((task.id, f"{vote.place}: the question was asked already"))
            else:
                answers = {vote.answer: task.passage.index(vote.answer)}
                made[id_] = Task(
                    id_, Kind.CONFIRM, task.source, task.passage, vote.question, answers, writer=_person(vote.worker)
                )
    return list(made.values()), dropped


def _person(worker: str) -> str:
    """A writer's number in Label Studio is taken to be the same when the question is confirmed, to be safe."""
    return fold(worker.partition(OF_INSTALLATION)[0])


def _by_task(tasks: Sequence[Task], votes: Iterable[Vote]) -> list[tuple[Task, list[Vote]]]:
    groups: dict[str, list[Vote]] = {task.id: [] for task in tasks}
    for vote in votes:
        if vote.task not in groups:
            raise ZpError(f"{vote.place}: there is no task {vote.task!r}. Give the folder that these votes are for.")
        groups[vote.task].append(vote)
    return [(task, groups[task.id]) for task in tasks]


def _chosen(task: Task, vote: Vote) -> list[str]:
    """Read a cell of labels such as 【2】車, or of choices or their numbers with separators between them."""
    answer = fold(vote.answer)
    by_number = {str(number): choice for number, choice in enumerate(task.choices, 1)}
    by_text = {fold(choice): choice for choice in task.choices}
    if not re.match(r"【\d+】", answer) and re.search(r"【\d+】", answer) and answer not in by_text:
        parts, known = [answer], by_text
    elif labels := re.findall(r"(?s)(【(\d+)】(.*?))[\s|;,、]*(?=【\d+】|$)", answer):
        parts = [whole for whole, _, _ in labels]
        known = {whole: by_number[n] for whole, n, words in labels if n in by_number and _spells(words, by_number[n])}
    else:
        parts = (
            [answer]
            if answer in by_text
            else [part.strip() for part in re.split("[|;,、\r\n]", answer) if part.strip()]
        )
        known = {
            part: choice for part, choice in (by_number | by_text).items() if by_number.get(part, choice) == choice
        }
    for part in parts:
        if part not in known:
            raise ZpError(
                f"{vote.place}: {part!r} names no one choice of the task {task.id}. Write it as in tasks.csv."
            )
    return [known[part] for part in parts]


def _spells(words: str, choice: str) -> bool:
    """Whether the words after a number, if any, are its choice's. Saving as Shift_JIS turns rare characters into ?."""
    return not words or bool(re.fullmatch(re.sub(r"(\\\?)+", ".+", re.escape(words.strip())), fold(choice), re.DOTALL))


def _row(task: Task, answers: Sequence[str]) -> Row:
    preface = AUTHOR_PREFACE if task.kind == Kind.CHOOSE else ""
    starts = [0 if preface and answer == AUTHOR else len(preface) + task.answers[answer] for answer in answers]
    return {
        "id": task.id,
        "title": task.source,
        "context": preface + task.passage,
        "question": task.question,
        "answers": {"text": list(answers), "answer_start": starts},
        "case": task.case,
    }
