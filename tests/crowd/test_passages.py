import csv
import json
from itertools import product

import pytest
import transformers
from helpers import FAST_FLAGS

import zp_hf
from zp_hf.cli import main
from zp_hf.crowd.passages import Selector, choosing_tasks, load_classifier
from zp_hf.crowd.tasks import read_tasks
from zp_hf.japanese.sentences import split_sentences
from zp_hf.schema import Case, Exophor
from zp_hf.spans import Argument, Predicate

TEXT = "晴天。京都大学に行った。ＥＶを借りた。ＥＶは充電することにした。すぐ返した。寝た。"


def analysed():
    gap = [Argument(Case.NOMINATIVE, True, exophor=Exophor.AUTHOR)]
    words = {"行っ": [], "借り": gap, "充電": [], "返し": gap, "寝": gap}
    predicates = [Predicate(TEXT.index(w), TEXT.index(w) + len(w), w, arguments=gaps) for w, gaps in words.items()]
    return zp_hf.Document("blog", TEXT, split_sentences(TEXT), predicates)


def test_a_passage_has_four_predicates_a_last_gap_and_a_keyword_and_is_used_once():
    selector = Selector(["ev"])
    (passage,) = selector.select([analysed(), analysed()])
    assert passage.text == TEXT[3:-3]
    assert selector.passed_over.total() == 5
    (task,) = choosing_tasks(passage)
    assert (task.question, task.choices) == (
        "返した、の主語は何か？",
        ["京都大学", "ＥＶ", "著者", "その他", "分からない"],
    )
    assert task.answers["ＥＶ"] == passage.text.rindex("ＥＶ")
    assert not list(Selector(["船"]).select([analysed()]))
    assert not list(Selector(["ev"], cases=[Case.DATIVE]).select([analysed()]))


@pytest.mark.parametrize(("marks", "count"), [("Ｅ", 0), ("Ｅ返", 1)])
def test_a_classifier_must_accept_three_of_the_four(marks, count):
    selector = Selector(classify=lambda sentences: [any(mark in s for mark in marks) for s in sentences])
    assert len(list(selector.select([analysed()]))) == count


def test_any_sequence_classifier_serves(encoder, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        encoder("bert"), id2label={0: "x", 1: "car"}
    )
    model.classifier.bias.data[1] = 99
    model.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(encoder("bert")).save_pretrained(tmp_path)
    assert [load_classifier(str(tmp_path), label)(["走った。"]) for label in ("x", "car")] == [[False], [True]]
    with pytest.raises(zp_hf.ZpError, match="labels x, car"):
        load_classifier(str(tmp_path), "boat")


def test_raw_text_goes_through_tasks_and_simulated_votes_to_training(trained_analyzer, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenes = product("姉兄母父弟妹", ["パンを買いました", "本を読みました", "顔を洗いました"], range(3))
    texts = [
        f"{who}が{n}回{did}。" + "".join(f"{who}が{n}時{m}分に{did}。" for m in range(2)) + f"{who}と{n}人で{did}。"
        for who, did, n in scenes
    ]
    (tmp_path / "texts.txt").write_text("\n".join(texts), "utf-8")
    (tmp_path / "keywords.txt").write_text("パン\r\n本\r\n\r\n顔\r\n", "cp932")

    def vote(folder, output, answer, workers="abc"):
        with (tmp_path / f"{folder}.csv").open("w", encoding="cp932", newline="") as file:
            rows = (
                [t.id, worker, answer(t), "誰がした？"] for t in read_tasks(tmp_path / folder) for worker in workers
            )
            csv.writer(file).writerows([["task_id", "worker_id", "answer", "question"], *rows])
        main(["crowd", "count", folder, f"{folder}.csv", "-o", output])

    for kind in ("pas", "rc"):
        flags = ["--input", "lines", "--keywords", "keywords.txt", "--kind", kind, "-o", f"{kind}-tasks"]
        main(["crowd", "tasks", str(trained_analyzer), "texts.txt", *flags])
    vote("pas-tasks", "pas", lambda task: task.passage[0])
    vote("rc-tasks", "rc-confirm", lambda task: task.passage[0], workers="w")
    vote("rc-confirm", "rc", lambda _: "答えられる")
    pas, rc = (zp_hf.load_dataset(f"{name}_qa", data_dir=name) for name in ("pas", "rc"))
    assert sum(map(len, pas.values())) == len(read_tasks(tmp_path / "pas-tasks"))
    for split, rows in pas.items():
        assert {context.partition("。")[2] for context in rows["context"]} == set(rc[split]["context"])
    flags = ["--source", "pas", "--rc_source", "rc", "--mode", "joint", "--model_name_or_path", encoder()]
    main(["train", "pas", *FAST_FLAGS, *flags, "--num_train_epochs", "25", "--output_dir", "run"])
    assert json.loads((tmp_path / "run" / "results.json").read_text())["test"]["exact_match"] > 0.5
    with pytest.raises(SystemExit, match="already exists"):
        vote("pas-tasks", "pas", lambda _: "著者")
