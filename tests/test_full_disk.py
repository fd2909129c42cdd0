"""A full disk gets one line, and leaves nothing that could be taken for a whole result."""

import json
import sys

import pytest
from helpers import no_file_over, tree

import zp_hf
from zp_hf.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX limit")
NO_ROOM = "^error: [^\n]*: there is no room[^\n]*$"


@pytest.fixture
def trees(tmp_path):
    (path := tmp_path / "a.psd").write_text("".join(map(tree, range(3000))), encoding="utf-8")
    return path


def test_preparing_and_loading(trees, checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("ZP_HF_CACHE", str(tmp_path / "cache"))
    with no_file_over(30_000), pytest.raises(SystemExit, match=NO_ROOM):
        main(["prepare", "--source", str(trees)])
    assert [path.suffix for path in (tmp_path / "cache").iterdir()] in ([], [".lock"])
    main(["prepare", "--source", str(trees)])
    with no_file_over(30_000), pytest.raises(zp_hf.ZpError, match="there is no room"):
        zp_hf.load_dataset("npcmj_zp", data_dir=trees)
    assert sum(map(len, zp_hf.load_dataset("npcmj_zp", data_dir=trees).values())) == 3000


@pytest.mark.parametrize("flag", ["--save_predictions", "--html"])
def test_evaluating(trained_analyzer, trees, tmp_path, flag):
    zp_hf.load_documents("test", "paper", trees)
    with no_file_over(1000), pytest.raises(SystemExit, match=NO_ROOM):
        main(["evaluate", str(trained_analyzer), "--source", str(trees), flag, str(tmp_path / "out")])
    assert list(tmp_path.iterdir()) == [trees]


def test_analysing_keeps_its_results_so_far_under_another_name(trained_analyzer, tmp_path):
    (texts := tmp_path / "a.txt").write_text("姉がパンを買った。\n" * 500, encoding="utf-8")
    command = ["analyze", str(trained_analyzer), str(texts), "--input", "lines", "-o", str(tmp_path / "out.jsonl")]
    with no_file_over(30_000), pytest.raises(SystemExit, match=NO_ROOM):
        main(command)
    assert not (tmp_path / "out.jsonl").exists()
    with (tmp_path / "out.jsonl.partial").open("rb") as partial:
        assert json.loads(partial.readline())["id"] == f"{texts}:1"
    with pytest.raises(SystemExit, match=r"out\.jsonl\.partial already exists"):
        main(command)
