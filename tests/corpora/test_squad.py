import json
import tarfile

import datasets
import pytest
from helpers import DDQA_LIKE

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora.pas import to_documents
from zp_hf.corpora.prepare import prepare
from zp_hf.japanese.questions import parse_question


def squad(context, *questions):
    qas = [{"id": "q", "question": "何？", "answers": []} | question for question in questions]
    return json.dumps({"data": [{"title": "t", "paragraphs": [{"context": context, "qas": qas}]}]}, ensure_ascii=False)


def answer(text, start):
    return {"answers": [{"text": text, "answer_start": start}]}


@pytest.fixture
def ddqa_rows(tmp_path):
    (tmp_path / "x_train.json").write_bytes(DDQA_LIKE.read_bytes())
    return zp_hf.load_dataset("pas_qa", data_dir=tmp_path, split="train").to_list()


def test_the_driving_sets_quirks_are_repaired_and_reported(ddqa_rows, caplog):
    assert [(row["id"], row["case"], row["answers"]) for row in ddqa_rows] == [
        ("1_00", "ガ", {"text": ["私", "著者"], "answer_start": [15, 0]}),
        ("2_00", "ヲ", {"text": ["自転車"], "answer_start": [2]}),
        ("2_00#2", "ニ", {"text": ["自転車"], "answer_start": [2]}),
        ("2_01", "ニ", {"text": [], "answer_start": []}),
        ("2_02", "ニ", {"text": [], "answer_start": []}),
    ]
    report = caplog.get_records("setup")[-1].getMessage()
    assert all(line in report for line in ("offsets corrected: 1", "made distinct: 1", "emptied: 2"))


@pytest.mark.parametrize("start", [3, "3", 3.0, " ３"])
def test_an_offset_picks_its_occurrence_however_the_number_is_written(tmp_path, start):
    (tmp_path / "train.json").write_text(squad("馬だ。馬だ。", answer("馬", start)), encoding="utf-8")
    (row,) = zp_hf.load_dataset("rc_qa", data_dir=tmp_path, split="train")
    assert row["answers"] == {"text": ["馬"], "answer_start": [3]}


def test_a_partial_archive_gives_each_dataset_its_own_files_and_no_leak(tmp_path, checkout, capsys):
    files = {
        "PAS-QA-NOM_train": squad("著者は以下の文章を書きました。猫だ。", answer("著者", 0)),
        "PAS-QA-DAT_train": squad("犬だ。", answer("犬", 0), {"id": "lost", **answer("鳥", 0)}),
        "PAS-QA-ACC_test": squad("猫だ。", answer("猫", 0)),
        "RC-QA_dev": squad("馬だ。馬だ。", answer("馬", 4)),
    }
    with tarfile.open(archive := tmp_path / "DDQA-1.0.tar.gz", "w:gz") as tar:
        for name, text in files.items():
            (tmp_path / "file").write_text(text, encoding="utf-8")
            tar.add(tmp_path / "file", f"DDQA-1.0/{name.partition('_')[0]}/DDQA-1.0_{name}.json")
    for name in ("pas_qa", "rc_qa"):
        main(["prepare", name, "--source", str(archive)])
    assert {split: list(rows["context"]) for split, rows in datasets.load_dataset("zp_hf/pas_qa").items()} == {
        "train": ["犬だ。"],
        "test": ["猫だ。"],
    }
    assert datasets.load_dataset("zp_hf/rc_qa")["validation"][0]["answers"]["answer_start"] == [3]  # the nearer one
    report = capsys.readouterr().out
    assert "question lost: its answer '鳥' is not in the context" in report
    assert "a later split has their context: 1" in report
    with pytest.raises(zp_hf.ZpError, match="no validation split"):
        zp_hf.load_dataset("pas_qa", data_dir=archive, split="validation")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_file_in_any_encoding_gives_the_same_rows(ddqa_rows, tmp_path, encoding):
    (path := tmp_path / "TRAIN.JSON").write_text(DDQA_LIKE.read_text(encoding="utf-8"), encoding, newline="\r\n")
    assert zp_hf.load_dataset("pas_qa", data_dir=path, split="train").to_list() == ddqa_rows


@pytest.mark.parametrize(
    "text", ["", "[]", '{"data": [1]}', '{"data": [{"paragraphs": [{"qas": []}]}]}', '{"data": []}']
)
def test_other_json_is_refused_by_name(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(zp_hf.ZpError, match=r"bad\.json"):
        prepare("rc_qa", tmp_path / "bad.json")


def test_questions_become_documents_that_know_only_the_cases_asked(ddqa_rows):
    left_out = []
    bicycle, parking = to_documents([*ddqa_rows, ddqa_rows[0] | {"id": "free", "question": "誰？"}], left_out)
    assert left_out == ["question free: it follows none of the three templates"]
    assert parking.text == "私は駐車場に入った。空きを探した。"
    assert [(a.text, a.start, a.exophor) for a in parking.predicates[0].arguments] == [
        ("私", 0, None),
        (None, None, "author"),
    ]
    known = [
        (p.text, {case: [a.text for a in listed] for case, listed in p.by_case().items()}) for p in bicycle.predicates
    ]
    assert known == [("出し", {"ニ": []}), ("差し", {"ニ": ["自転車"]}), ("磨い", {"ヲ": ["自転車"], "ニ": []})]
    assert zp_hf.Document.from_dict(bicycle.to_dict()) == bicycle


@pytest.mark.parametrize(
    ("question", "parsed"),
    [
        ("『見た』の主語は何か?", ("ガ", "見た")),
        ("○○を『上っただけで』、の○に入るものは何か?", ("ヲ", "上っただけで")),
        ("〇〇に差した、の〇〇に入るものは何か？", ("ニ", "差した")),
        ("警察官は何に乗っていた？", None),
    ],
)
def test_the_papers_spelling_of_a_template_is_understood_too(question, parsed):
    assert parse_question(question) == parsed


@pytest.mark.usefixtures("corpora")
def test_rc_qa_holds_all_of_jaquad_and_jsquad():
    jaquad, jsquad = (zp_hf.load_dataset("rc_qa", config) for config in ("default", "jsquad"))
    assert (len(jaquad["train"]), len(jaquad["validation"]) + len(jaquad["test"])) == (31748, 3939)
    assert (len(jsquad["validation"]), len(jsquad["test"])) == (4442, 4420)
