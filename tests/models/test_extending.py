"""A new case is a setting, and a new layer is one head. Each trains, exports and predicts."""

import json
import re

import pytest
from helpers import FAST_FLAGS, facts, knp_corpus
from kind_head import KindHead, KindProcessor

import zp_hf
from zp_hf.cli import main
from zp_hf.models.analyzer.modeling import HEADS
from zp_hf.models.analyzer.processing import HEAD_PROCESSORS
from zp_hf.models.loading import load_for_training
from zp_hf.schema import BASIC

pytestmark = pytest.mark.slow


def train(start, folder, *flags):
    settings = ["--model_name_or_path", str(start), "--output_dir", str(folder), "--load_best_model_at_end", "false"]
    main(["train", "analyzer", *flags, *FAST_FLAGS, *settings])
    return folder


def analysed(folder, gold):
    """Give the answers, which the model and its export agree on."""
    main(["export", str(folder), f"{folder}-export", "--fp32"])
    asked = [d.text for d in gold], [[(p.start, p.end) for p in d.predicates] for d in gold]
    found, exported = (zp_hf.pipeline(name, "cpu")(*asked) for name in (folder, f"{folder}-export"))
    assert list(map(facts, found)) == list(map(facts, exported))
    return found


def test_a_case_and_an_exophor_are_added_by_a_config_alone(encoder, tmp_path, capsys):
    place = '<rel type="デ" target="大学" sid="\\1" id="2"/>'
    corpus = knp_corpus(
        tmp_path / "corpus", lambda text: re.sub(r'(?=<rel type="ガ" target="姉" sid="(.*?)")', place, text)
    )
    (settings := tmp_path / "run.yaml").write_text(
        f"cases: [ガ, ヲ, ニ, ガ２, デ]\nexophors: [author, reader, unspecified, unspecified_thing]\nsource: {corpus}",
        "utf-8",
    )
    folder = train(encoder(), tmp_path / "model", str(settings), "--max_steps", "120", "--context_length", "128")
    (document,) = analysed(folder, zp_hf.load_documents("train", data_dir=corpus))
    assert document.predicates[0].by_case()["デ"][0].text == "京都大学"
    assert document.predicates[-1].by_case()["ヲ"][0].exophor == "unspecified_thing"
    assert zp_hf.Document.from_dict(json.loads(json.dumps(document.to_dict()))) == document

    capsys.readouterr()
    main(["evaluate", "--predictions", str(folder / "_test_user_1_predictions.jsonl"), "--source", corpus, "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert {"omitted_f1", "direct_デ_f1", "omitted+デ+unspecified_thing_f1"} <= set(scores)
    assert scores.items() <= json.loads((folder / "results.json").read_text())["test_user_1"].items()
    with pytest.raises(SystemExit, match="its cases are ガ ヲ ニ ガ２ デ"):
        train(folder, tmp_path / "other", "--cases", "ガ")


def test_data_that_knows_the_basic_labels_teaches_nothing_of_the_others(encoder, tmp_path):
    labels = BASIC.plus(["デ"], ["unspecified_thing"])._asdict()
    model, tokenizer = load_for_training(
        encoder(), [], zp_hf.ZeroPronounAnalyzer, **{k: [*v] for k, v in labels.items()}
    )
    processor = model.processor(tokenizer)
    batch = processor.collate(processor.windows(zp_hf.load_documents("train", data_dir=knp_corpus(tmp_path / "c")))[0])
    _, _, dative, _, place = (row[row >= 0].tolist() for row in batch["argument_right"][0, 0])
    assert (dative, place) == ([0, 4], [])  # nothing, or the exophor that the data does not know


def test_a_head_is_added_in_one_file(encoder, tmp_path, monkeypatch):
    monkeypatch.setitem(HEADS, "kind", KindHead)
    monkeypatch.setitem(HEAD_PROCESSORS, "kind", KindProcessor)
    folder = train(encoder(), tmp_path / "model", "--num_train_epochs", "15", "--heads", "kind")
    gold = zp_hf.load_documents("train", "paper", "@sample")
    wanted, found = ([p.kind for d in documents for p in d.predicates] for documents in (gold, analysed(folder, gold)))
    assert sum(map(str.__ne__, wanted, found, strict=True)) < sum(kind != "verb" for kind in wanted) / 2


def test_a_model_remembers_its_sources_through_further_training_and_export(trained_analyzer, tmp_path):
    folder = train(
        trained_analyzer, tmp_path / "model", "--source", knp_corpus(tmp_path / "corpus"), "--max_steps", "1"
    )
    main(["export", str(folder), str(tmp_path / "export")])
    records = zp_hf.pipeline(tmp_path / "export").annotator.processor.settings.taught_by
    assert [(r["name"], r["split"]) for r in records] == [
        ("sample", "train"),
        ("sample-questions", "train"),
        ("user", "train"),
    ]
    assert all(record["terms"] in (tmp_path / "export" / "README.md").read_text("utf-8") for record in records)
