"""Show tasks to workers: as a table for a crowdsourcing service, and as a Label Studio project.

Every cell of the table opens with 【 or a letter. So a spreadsheet reads none as a formula, a number or a date.
"""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

from zp_hf.crowd.tasks import OTHER, UNSURE, Kind, Task
from zp_hf.schema import Case

_ASKED = {
    Case.NOMINATIVE: "『{}』の主語は何ですか。",
    Case.ACCUSATIVE: "「〇〇を『{}』」の〇〇に入るものは何ですか。",
    Case.DATIVE: "「〇〇に『{}』」の〇〇に入るものは何ですか。",
}
_CHOICES = '<Choices name="answer" toName="passage" value="$choices" choice="{}" required="true"/>'
_CONTROLS = {
    Kind.CHOOSE: [_CHOICES.format("multiple")],
    Kind.CONFIRM: [_CHOICES.format("single")],
    Kind.WRITE: [
        f'<TextArea name="{name}" toName="passage" placeholder="{hint}" maxSubmissions="1" required="true"/>'
        for name, hint in (("question", "質問"), ("answer", "答え"))
    ],
}


def write_forms(folder: Path, tasks: Sequence[Task]) -> None:
    """Write tasks.csv, and Label Studio's configuration and tasks. The tasks are of one kind."""
    shown = [(task.id, f"【文章】{_marked(task)}", f"【問題】{_prompt(task)}", _labels(task)) for task in tasks]
    width = max(len(labels) for *_, labels in shown)
    with (folder / "tasks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["task_id", "passage", "prompt", *(f"choice_{number + 1}" for number in range(width))])
        table.writerows([*cells, *labels, *[""] * (width - len(labels))] for *cells, labels in shown)
    tags = [
        '<Text name="passage" value="$passage"/>',
        '<Text name="prompt" value="$prompt"/>',
        *_CONTROLS[tasks[0].kind],
    ]
    (folder / "label_studio.xml").write_text("\n  ".join(["<View>", *tags]) + "\n</View>\n", encoding="utf-8")
    data = [
        {"data": {"task_id": id_, "passage": passage, "prompt": prompt, "choices": [{"value": v} for v in labels]}}
        for id_, passage, prompt, labels in shown
    ]
    (folder / "label_studio.json").write_text(json.dumps(data, ensure_ascii=False, indent=1), encoding="utf-8")


def _labels(task: Task) -> list[str]:
    """The number also brings a choice back whole from a file whose encoding lacks its characters."""
    return [f"【{number}】{choice}" for number, choice in enumerate(task.choices, 1)]


def _marked(task: Task) -> str:
    if task.predicate is None:
        return task.passage
    start, end = task.predicate
    return f"{task.passage[:start]}『{task.passage[start:end]}』{task.passage[end:]}"


def _prompt(task: Task) -> str:
    if task.kind == Kind.WRITE:
        return "文章を読めば答えられる質問を一つ作ってください。答えは文章からそのまま抜き出してください。"
    if task.predicate is None:
        return f"文章だけを読んで、質問「{task.question}」に「{next(iter(task.answers))}」と答えられますか。"
    asked = _ASKED[Case(str(task.case))].format(task.passage[slice(*task.predicate)])
    return f"最後の文について、{asked}当てはまるものをすべて選んでください。" + (
        f"なければ「{OTHER}」、決められなければ「{UNSURE}」を選んでください。"
    )
