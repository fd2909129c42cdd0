from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import datasets
import pytest
from helpers import DIALECTS, tree

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora import cache
from zp_hf.corpora import prepare as preparing


def all_rows(splits):
    return [row for rows in splits.values() for row in rows]


def test_a_row_is_squad_v2_with_five_more_columns():
    assert all_rows(zp_hf.load_dataset("zp_hf/npcmj_zp", data_dir=DIALECTS))[2:5:2] == [
        {
            "id": "2_keyaki;JP:4",
            "title": "treebank-dialects/1",
            "context": "母は窓を開けて、外を見た。",
            "question": "開け",
            "answers": {"text": [], "answer_start": []},
            "sentence_id": "2_keyaki;JP",
            "predicate_start": 4,
            "clause_start": 2,
            "clause_end": 7,
            "label": "none",
        },
        {
            "id": "3_keyaki;JP:0",
            "title": "treebank-dialects/1",
            "context": "送ってください。",
            "question": "送っ",
            "answers": {"text": ["送ってください。"], "answer_start": [0]},
            "sentence_id": "3_keyaki;JP",
            "predicate_start": 0,
            "clause_start": 0,
            "clause_end": 8,
            "label": "hearer-SBJ+pro-OBJ",
        },
    ]


def test_the_paper_config_has_only_verbs_and_na_adjectives(tmp_path):
    heads = ["(VB 走る)", "(ADJN 静か)", "(ADJI 寒い)", "(NP-PRD (N 本))"]
    (tmp_path / "a.psd").write_text("".join(f"( (IP-MAT {head}) (ID same))" for head in heads), encoding="utf-8")
    default, paper = (all_rows(zp_hf.load_dataset("npcmj_zp", config, tmp_path)) for config in ("default", "paper"))
    assert [row["id"] for row in default] == ["same:0", "same#2:0", "same#3:0", "same#4:0"]
    assert {row["question"] for row in paper} == {"走る", "静か"}


def test_splits_slice_and_stream(sample):
    def load(**kwargs):
        return list(zp_hf.load_dataset("npcmj_zp", "paper", "@sample", **kwargs))

    assert load(split="test", streaming=True) == list(sample["test"])
    assert load(split="train[:3]") == list(sample["train"])[:3]


def test_a_changed_source_or_converter_never_gives_stale_rows(tmp_path, monkeypatch):
    for word in ("走っ", "歩い"):
        (tmp_path / "a.psd").write_text(tree(1, word), encoding="utf-8")
        assert all_rows(zp_hf.load_dataset("npcmj_zp", data_dir=tmp_path))[0]["question"] == word
    before = preparing.prepare("npcmj_zp", tmp_path)
    monkeypatch.setattr(cache, "CONVERTER_VERSION", cache.CONVERTER_VERSION + 1)
    assert preparing.prepare("npcmj_zp", tmp_path) != before


def test_a_broken_build_leaves_nothing_and_two_at_once_agree(tmp_path, monkeypatch):
    monkeypatch.setenv("ZP_HF_CACHE", str(tmp_path / "my cache"))
    with monkeypatch.context() as patch:
        patch.setattr(preparing.DatasetCard, "save", lambda *_: (_ for _ in ()).throw(OSError("disk full")))
        with pytest.raises(OSError, match="disk full"):
            preparing.prepare("npcmj_zp", DIALECTS)
    assert not list(tmp_path.rglob("*.parquet"))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(preparing.prepare, ["npcmj_zp"] * 2, [DIALECTS] * 2)
    assert first == second
    assert len(all_rows(first.load())) == 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "npcmj"}, "no dataset 'npcmj'"),
        ({"config": "papers"}, "no config 'papers'"),
        ({"data_dir": "missing"}, "missing: no such file"),
        ({"split": "test"}, "no test split: it is too small"),
    ],
)
def test_what_cannot_be_loaded_is_explained(arguments, message):
    with pytest.raises(zp_hf.ZpError, match=message):
        zp_hf.load_dataset(**{"name": "npcmj_zp", "data_dir": DIALECTS} | arguments)


def test_a_pushed_dataset_is_private_and_loads(checkout, hub, tmp_path, sample):
    main(["prepare", "--source", "@sample", "--push_to_hub", "me/zp"])
    assert hub.private == {"me/zp": True}
    assert list(datasets.load_dataset(hub.save(tmp_path / "pushed"), "paper", split="test")) == list(sample["test"])
    assert "model-labelled" in hub.files["README.md"].decode()


def test_an_existing_public_repository_gets_data_only_when_asked(checkout, hub):
    hub.private["me/zp"] = False
    with pytest.raises(SystemExit, match="exists and is public"):
        main(["prepare", "--source", "@sample", "--push_to_hub", "me/zp"])
    assert not hub.files
    main(["prepare", "--source", "@sample", "--push_to_hub", "me/zp", "--public"])
    assert "paper/train.parquet" in hub.files


@pytest.mark.parametrize(("config", "unit"), [("default", "title"), ("paper", "sentence_id")])
def test_keyaki_splits_share_no_passage_and_no_sentence(corpora, config, unit):
    splits = zp_hf.load_dataset("npcmj_zp", config)
    assert "Keyaki" in preparing.prepare("npcmj_zp").describe()
    assert 0.77 < len(splits["train"]) / sum(map(len, splits.values())) < 0.83
    for column in ("id", "context", unit):
        for one, other in combinations(splits.values(), 2):
            assert set(one.unique(column)).isdisjoint(other.unique(column))
