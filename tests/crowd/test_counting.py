import csv
import io
import json

import pytest
from label_studio_sdk.label_interface import LabelInterface

from zp_hf import ZpError
from zp_hf.crowd.counting import confirming_tasks, count_votes
from zp_hf.crowd.forms import write_forms
from zp_hf.crowd.results import describe
from zp_hf.crowd.tasks import Kind, Task, read_tasks, write_tasks
from zp_hf.crowd.votes import Vote, read_votes

PASSAGE = "=1+1と𠮷田が2を書いた。消した。"
CHOOSE = Task("t1", Kind.CHOOSE, "-memo", PASSAGE, "消した、の主語は何か？", {"𠮷田": 5, "2": 8}, "ガ", [14, 17])
WRITE = Task("t1", Kind.WRITE, "memo", PASSAGE)


def votes(answers, task="t1"):
    return [Vote("here", task, worker, answer) for worker, answer in (entry.split(":") for entry in answers.split())]


@pytest.mark.parametrize(
    ("answers", "result"),
    [
        ("a:𠮷田 b:【1】?田 c:１ d:著者 e:その他", ["𠮷田"]),
        ("a:著者|𠮷田 b:【1】【3】 c:著者 c:𠮷田 d:著者 e:2", ["著者", "𠮷田"]),
        ("a:著者|その他 b:著者|その他 c:著者|その他", ["著者"]),
        ("a:著者 a:著者 a:著者 b:著者 c:2 d:2", "no agreement"),
        ("a:著者 b:著者 c:著者 d:2 e:2 f:𠮷田", "no agreement"),  # three of six
        ("a:その他 b:その他 c:その他 d:著者 e:著者", "the workers agreed on その他"),
        ("a:著者 b:著者 c:", "too few workers answered"),
    ],
)
def test_an_answer_needs_three_of_five_workers(answers, result):
    tally = count_votes([CHOOSE], votes(answers))
    assert (tally.rows[0]["answers"]["text"] if tally.rows else tally.dropped[0][1]) == result
    for row in tally.rows:
        assert all(row["context"].startswith(*answer) for answer in zip(*row["answers"].values(), strict=True))


def test_the_report_gives_agreement_and_shares():
    report = describe(count_votes([CHOOSE], votes("a:著者 b:著者 c:著者 d:2 e:2")))
    assert all(part in report for part in ("alike: 40.0%", "Answered by 著者: 1 (100.0%)", "ask for ガ: 1 (100.0%)"))


@pytest.mark.parametrize(("entries", "message"), [(votes("a:鈴木"), "no one choice"), (votes("a:1", "t9"), "no task")])
def test_a_vote_that_fits_nothing_is_named(entries, message):
    with pytest.raises(ZpError, match=f"here: .*{message}"):
        count_votes([CHOOSE], entries)


def test_written_questions_are_confirmed_by_other_workers():
    written = [Vote("line 2", "t1", "a", "𠮷田", "誰が書いた？"), Vote("line 3", "t1", "b", "鈴木", "誰？")]
    (task,), dropped = confirming_tasks([WRITE], [*written, written[0]])
    assert [reason for _, reason in dropped] == [
        "line 3: the answer is not in the passage",
        "line 2: the question was asked already",
    ]
    assert not count_votes([task], votes("a:1 b:1 c:1 d:2", task.id)).rows
    (row,) = count_votes([task], votes("b:1 c:答えられる d:1", task.id)).rows
    assert (row["context"], row["answers"]) == (PASSAGE, {"text": ["𠮷田"], "answer_start": [5]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize("delimiter", ",\t;")
def test_a_table_as_excel_saves_it_gives_the_same_votes(tmp_path, encoding, delimiter):
    rows = [
        ["集計結果, 1月"],
        [],
        ["回答", "memo", " Worker ID", "設問ＩＤ"],
        ["【3】著者\n【2】2", "", "a", "T1"],
        [""] * 4,
        ["著者", "x", "b", "t1"],
    ]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    (tmp_path / "votes.csv").write_bytes(text.getvalue().encode(encoding))
    assert [vote[1:4] for vote in read_votes(tmp_path / "votes.csv")] == [
        ("t1", "a", "【3】著者\n【2】2"),
        ("t1", "b", "著者"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task_id,answer\nt1,1", "no header row"),
        ("task_id,worker_id,answer\nt1,,1", "line 2: the task or the worker"),
        ("task_id,worker_id,answer\nt1,a,1,2", "line 2: it has more cells"),
        ('task_id,worker_id,answer\nt1,a,"1\nt1,b,2\nt1,c,2', "line 2: .*unclosed quote"),
        ("task_id,worker_id,answer,回答\n", "2 columns"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, message):
    (tmp_path / "votes.csv").write_text(text, "utf-8")
    with pytest.raises(ZpError, match=message):
        read_votes(tmp_path / "votes.csv")


CONFIRM = Task("t1", Kind.CONFIRM, "", PASSAGE, "@誰？", {"2": 8})


@pytest.mark.parametrize("task", [CHOOSE, WRITE, CONFIRM], ids=lambda task: task.kind)
def test_cells_stay_text_and_label_studio_accepts_the_project_and_gives_votes(task, tmp_path):
    write_forms(tmp_path, [task])
    _, cells = csv.reader(io.StringIO((tmp_path / "tasks.csv").read_text("utf-8-sig")))
    assert [cell[0] for cell in cells] == ["t", *"【" * (2 + len(task.choices))]
    interface = LabelInterface((tmp_path / "label_studio.xml").read_text("utf-8"))
    interface.validate()
    (shown,) = json.loads((tmp_path / "label_studio.json").read_text("utf-8"))
    assert interface.validate_task(shown)
    assert not interface.validate_task({"data": {"task_id": "t1"}})
    value = {"choices": [shown["data"]["choices"][0]["value"]]} if task.choices else {"text": ["2"]}
    annotation = {"completed_by": 7, "result": [{"from_name": "answer", "to_name": "passage", "value": value}]}
    (tmp_path / "export.json").write_text(
        json.dumps([shown | {"created_at": "today", "annotations": [annotation, annotation | {"was_cancelled": True}]}])
    )
    assert [vote[1:4] for vote in read_votes(tmp_path / "export.json")] == [
        ("t1", "7 of the import today", cells[3] if task.choices else "2")
    ]


def test_crowd_tasks_version_1(tmp_path):
    stored = (
        '{"format":"zp_hf crowd tasks","version":1}\n'
        f'{{"id":"t1","kind":"choose","source":"-memo","passage":"{PASSAGE}","question":"消した、の主語は何か？",'
        '"answers":{"𠮷田":5,"2":8},"case":"ガ","predicate":[14,17],"writer":null}\n'
    )
    write_tasks(tmp_path, [CHOOSE])
    assert (tmp_path / "tasks.jsonl").read_text("utf-8") == stored
    assert read_tasks(tmp_path) == [CHOOSE]
    (tmp_path / "tasks.jsonl").write_text(stored.replace('"version":1', '"version":2'), "utf-8")
    with pytest.raises(ZpError, match="newer zp_hf"):
        read_tasks(tmp_path)


def test_one_worker_in_three_spellings_has_one_vote(tmp_path):
    (tmp_path / "votes.csv").write_text("task_id,worker_id,answer\nt1,W1,1\nt1,w1,1\nt1,ｗ１,1", "utf-8")
    assert count_votes([CHOOSE], read_votes(tmp_path / "votes.csv")).dropped == [("t1", "too few workers answered")]


@pytest.mark.parametrize("answer", ["【1】パン", "【1】𠮷田|【2】著者", "パン【1】", "【9】"])
def test_a_number_that_its_words_contradict_is_refused(answer):
    with pytest.raises(ZpError, match="no one choice"):
        count_votes([CHOOSE], votes(f"a:{answer}"))


@pytest.mark.parametrize(
    ("exports", "workers"),
    [
        ([(1, "09:00"), (1, "09:30")], 2),
        ([(1, "09:00"), (1, "09:00")], 1),  # one project, exported twice
        ([({"id": 1, "email": "A@example.org"}, "09:00"), ({"id": 2, "email": "a@example.org"}, "09:30")], 1),
    ],
)
def test_the_users_of_two_label_studios_are_told_apart(tmp_path, exports, workers):
    found = []
    for number, (user, time) in enumerate(exports):
        task = {"data": {"task_id": "t1"}, "created_at": time, "annotations": [{"completed_by": user, "result": []}]}
        (path := tmp_path / f"{number}.json").write_text(json.dumps([task]))
        found += read_votes(path)
    assert len({vote.worker for vote in found}) == workers
