import pytest

from zp_hf import ZpError
from zp_hf.answers import Answer
from zp_hf.document import Span
from zp_hf.evaluation.predictions import read_predictions, write_predictions

VERSION_1 = '{"format": "zp_hf predictions", "version": 1}\n["a:0","pro-SBJ",0,5]\n["b:3","none",null,null]\n'
ANSWERS = [Answer(Span(0, 5), "pro-SBJ"), Answer(None, "none")]


def test_version_1_is_written_and_read(tmp_path):
    path = tmp_path / "answers.jsonl"
    write_predictions(path, ["a:0", "b:3"], ANSWERS)
    assert path.read_text() == VERSION_1
    path.write_text(f"\n{VERSION_1}\n", encoding="utf-16", newline="\r\n")
    assert list(read_predictions(path, ["b:3", "a:0"]).values()) == ANSWERS[::-1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (": 1}", ": 2}", "newer zp_hf"),
        ("b:3", "a:0", "line 3: 'a:0' is answered twice"),
        ("b:3", "c:3", "2 rows, such as 'b:3'"),
        ("0,5]", "0", "line 2: this is not"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "answers.jsonl").write_text(VERSION_1.replace(old, new))
    with pytest.raises(ZpError, match=message):
        read_predictions(tmp_path / "answers.jsonl", ["a:0", "b:3"])
