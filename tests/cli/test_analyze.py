import csv
import json
import shlex
import subprocess
import sys

import pytest

from zp_hf.cli import main

TEXT = "姉がパンを買った。\r\n\r\nすぐ食べた。"


@pytest.fixture
def analyze(exported_analyzer, tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def run(*flags):
        main(["analyze", str(exported_analyzer), *flags])
        return capsysbinary.readouterr().out.decode()

    return run


def records(output):
    return [(record["id"], record["text"]) for record in map(json.loads, output.splitlines())]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "iso2022_jp"])
def test_a_file_in_any_encoding_is_one_document_or_one_a_line(analyze, tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    assert records(analyze("a.txt")) == records(analyze("a.txt", "--encoding", encoding)) == [("a.txt", TEXT)]
    assert records(analyze("a.txt", "--input", "lines")) == [
        ("a.txt:1", "姉がパンを買った。"),
        ("a.txt:2", ""),
        ("a.txt:3", "すぐ食べた。"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc-jp"])
@pytest.mark.parametrize("shift", range(3))
def test_the_encoding_is_told_from_a_head_that_ends_inside_a_character(analyze, tmp_path, encoding, shift):
    (tmp_path / "a.txt").write_bytes((text := "姉" + "a" * shift + "がパンを買った。" * 60).encode(encoding))
    assert records(analyze("a.txt")) == [("a.txt", text)]


def test_a_folder_gives_its_texts_in_order_and_jsonl_keeps_its_ids(analyze, tmp_path):
    (folder := tmp_path / "in" / "sub").mkdir(parents=True)
    (folder / "b.JSONL").write_text('{"key": 7, "body": "見た。"}\r\r{"key": "x", "body": "来た。"}\n', "utf-8")
    (folder / "c.png").write_bytes(b"\x89PNG")
    (folder.parent / "a.txt").write_text("寝た。", "utf-8")
    output = analyze("in", "--field", "body", "--id_field", "key")
    assert records(output) == [("in/a.txt", "寝た。"), (7, "見た。"), ("x", "来た。")]


def test_bad_lines_are_named_the_others_are_kept_and_the_status_says_so(analyze, tmp_path, capsysbinary):
    lines = [
        '{"text": "見た。"}',
        "{oops",
        '{"body": "x"}',
        '{"text": "\udcff"}',
        '{"text": "\\ud800"}',
        '{"text": "来た。"}',
    ]
    (tmp_path / "a.jsonl").write_bytes("\n".join(lines).encode(errors="surrogateescape"))
    with pytest.raises(SystemExit, match="4 of the inputs"):
        analyze("a.jsonl", "-o", "out.jsonl", "--encoding", "utf-8")
    assert records((tmp_path / "out.jsonl").read_text("utf-8")) == [("a.jsonl:1", "見た。"), ("a.jsonl:6", "来た。")]
    errors = capsysbinary.readouterr().err.decode().splitlines()
    assert [line.split(":")[1] for line in errors] == [f" a.jsonl, line {number}" for number in (2, 3, 4, 5)]


def test_every_format_shows_the_same_analysis(analyze, tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())
    record = json.loads(analyze("a.txt", "--with_restored", "--threshold", "0"))
    assert len(record["restored"]) == len(TEXT) + sum(len(insertion["text"]) for insertion in record["insertions"])
    assert analyze("a.txt", "--format", "restored", "--threshold", "0") == record["restored"] + "\n"
    assert analyze("a.txt", "--format", "text").startswith("# a.txt\n姉がパンを買った。\n")
    assert analyze("a.txt", "--format", "html").count("<p>") == len(record["sentences"]) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.txt"], "no such file"),
        (["a.txt", "-o", "a.txt"], "already exists"),
        (["a.txt", "--encoding", "klingon"], "no encoding"),
        (["a.txt", "--field", "body"], "are for JSON lines"),
        (["t.json"], "no plain text"),
        (["t.csv", "--field", "body", "--format", "restored"], "no column is named"),
        (["t.csv", "--field", "x", "--format", "restored", "-o", "t.xlsx"], "a new .csv file"),
        (["a.txt", "--author", "私"], "for restoring"),
    ],
)
def test_a_mistake_gets_one_line(analyze, tmp_path, flags, message):
    for name in ("a.txt", "t.csv", "t.json"):
        (tmp_path / name).write_text("x")
    with pytest.raises(SystemExit, match=message):
        analyze(*flags)


def test_a_table_gives_documents_events_or_itself_with_the_restored_text(analyze, tmp_path):
    (tmp_path / "t.csv").write_text("no,body\n7,姉がパンを買った。すぐ食べた。\n\n8,\n", "cp932")
    flags = ["t.csv", "--field", "body", "--id_field", "no"]
    first, second = map(json.loads, analyze(*flags, "--with_restored", "--threshold", "0").splitlines())
    assert (first["id"], second["text"]) == ("7", "")
    restored = f"\ufeffno,body,restored\r\n7,{first['text']},{first['restored']}\r\n\r\n8,,\r\n"
    assert analyze(*flags, "--format", "restored", "--threshold", "0") == restored
    events = csv.DictReader(analyze(*flags, "--format", "csv").removeprefix("\ufeff").splitlines())
    assert [(row["id"], int(row["start"])) for row in events][:1] == [("7", first["predicates"][0]["start"])]


def test_the_suffix_chooses_the_markup_and_faulty_subtitles_are_named(analyze, tmp_path, capsysbinary):
    for name in ("a.MD", "a.txt", "a.srt"):
        (tmp_path / name).write_text("    すぐ食べた。", "utf-8")
    outputs = analyze("a.MD"), analyze("a.txt"), analyze("a.MD", "--markup", "plain")
    assert [len(json.loads(output)["sentences"]) for output in outputs] == [0, 1, 1]
    with pytest.raises(SystemExit, match="1 of the inputs"):
        analyze("a.srt")
    assert b"a.srt: these are no SRT" in capsysbinary.readouterr().err


def test_a_qa_model_says_that_it_needs_given_predicates(trained):
    with pytest.raises(SystemExit, match="only for given predicates"):
        main(["analyze", str(trained)])


def test_a_bad_byte_loses_only_its_line(analyze, tmp_path):
    (tmp_path / "a.txt").write_bytes("見た。\n".encode() + b"\xff\n" + "来た。\n".encode())
    with pytest.raises(SystemExit, match="1 of the inputs"):
        analyze("a.txt", "--input", "lines", "-o", "out.jsonl")
    assert records((tmp_path / "out.jsonl").read_text("utf-8")) == [("a.txt:1", "見た。"), ("a.txt:3", "来た。")]


def test_other_fields_come_back_in_valid_json(analyze, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": NaN, "body": "見た。", "text": 1, "tags": ["\\ud800"]}', "utf-8")
    record = json.loads(analyze("a.jsonl", "--field", "body"), parse_constant=pytest.fail)
    assert [record[name] for name in ("id", "text", "input_text", "tags")] == [None, "見た。", 1, ["\ud800"]]


def test_analysing_an_analysis_replaces_it(analyze, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "すぐ食べた。", "by": "me"}', "utf-8")
    analyze("a.jsonl", "--with_restored", "-o", "b.jsonl")
    assert analyze("b.jsonl") == analyze("a.jsonl")


@pytest.mark.parametrize("redirection", ["> notes/out.jsonl", "| tee notes/out.jsonl > /dev/null"])
def test_the_command_never_reads_its_own_output(exported_analyzer, tmp_path, redirection):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.jsonl").write_text('{"text": "すぐ食べた。"}\n' * 200, "utf-8")
    command = shlex.join(
        [sys.executable, "-c", "from zp_hf.cli import main; main()", "analyze", str(exported_analyzer)]
    )
    subprocess.run(f"{command} notes {redirection}", shell=True, cwd=tmp_path, check=True, timeout=60)
    assert len((tmp_path / "notes" / "out.jsonl").read_bytes().splitlines()) == 200


def test_a_device_that_is_not_there_is_named(trained_analyzer):
    with pytest.raises(SystemExit, match="no device 'gpu'"):
        main(["analyze", str(trained_analyzer), "--device", "gpu"])
