import json

import numpy as np
import pytest
import torch
from helpers import DIALECTS, FAST_FLAGS, row, tensors
from transformers import AutoModel, AutoTokenizer

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora.rows import to_rows
from zp_hf.models.baselines.bioes_modeling import ZeroPronounTagger
from zp_hf.models.baselines.bioes_processing import spell
from zp_hf.models.loading import load_for_training
from zp_hf.models.processing import Threshold
from zp_hf.schema import to_label
from zp_hf.training.new_bidaf import save_new_bidaf

(PASSAGE,) = zp_hf.read_treebank(DIALECTS)
LABELS = [entry["label"] for entry in to_rows([PASSAGE])]


def test_tags_are_bioes():
    assert [spell(1, 1), spell(2, 2), spell(2, 4), spell(0, 2)] == [[4], [5, 7], [5, 6, 6, 7], [0, 0]]


def test_the_tagger_is_read_at_the_predicates_and_needs_each_tag_right(encoder):
    model, tokenizer = load_for_training(encoder(), LABELS, ZeroPronounTagger)
    processor = model.processor(tokenizer)
    windows = processor.windows([PASSAGE])[0]
    tags = processor.collate(windows)["labels"].clip(min=0)

    def labels():
        outputs = processor.decode_batch(windows, {"tags": tags, "scores": np.ones(tags.shape)})
        return [to_label(p.zero_pronouns) for p in processor.annotate(PASSAGE, outputs, True, Threshold(0)).predicates]

    tags[0, 0] = 4  # 姉が焼いたパンを食べた。 has 焼い at 2
    assert labels() == LABELS
    tags[0, 3] = 0
    assert labels() == ["none", *LABELS[1:]] != LABELS


def test_the_tagger_learns_and_is_scored_on_identification_alone(encoder, tmp_path, capsys):
    flags = ["--model_name_or_path", encoder(), "--num_train_epochs", "100", "--load_best_model_at_end", "false"]
    main(["train", "bioes", *FAST_FLAGS, *flags, "--head_learning_rate", "1e-2", "--output_dir", str(tmp_path)])
    capsys.readouterr()
    main(["evaluate", str(tmp_path), "--source", "@sample", "--split", "train", "--json", "--report"])
    scores = json.loads(capsys.readouterr().out)
    assert scores["identification_f1"] > 0.7
    assert "detection_f1" not in scores
    (predicate,) = zp_hf.pipeline(tmp_path)("もう読みました。", predicates=[(2, 4)]).predicates
    assert predicate.clause is None and predicate.zero_pronouns is not None


def test_bidaf_starts_from_word_vectors_and_padding_changes_nothing(tmp_path):
    (tmp_path / "vectors.txt").write_text("2 3\nパン 1 2 3\nEV 4 5 6\n", "utf-8")
    save_new_bidaf(tmp_path / "new", ["姉がパンを買った。", "誰が買った？"], str(tmp_path / "vectors.txt"))
    ids = AutoTokenizer.from_pretrained(tmp_path / "new").convert_tokens_to_ids(["パン", "ＥＶ"])
    assert AutoModel.from_pretrained(tmp_path / "new").embeddings.words.weight[ids].tolist() == [[1, 2, 3], [4, 5, 6]]
    model, tokenizer = load_for_training(str(tmp_path / "new"), reading=True, detection_only=True, mark_predicate=False)
    processor = model.eval().processor(tokenizer)
    windows = processor.training_windows(
        processor.documents([row("姉が買った", "が", "姉"), row("姉がパンを買った。" * 3, "パンを買った", "姉")])
    )
    alone, padded = (model(**tensors(processor, w)) for w in (windows[:1], windows))
    torch.testing.assert_close(padded.end_logits[0, :6], alone.end_logits[0])
    padded.loss.backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


@pytest.mark.parametrize("text", ["パン 1 2 3\n", "1 2\nbread 1 2\n", "2 3\nパン 1 2 3\n"])
def test_other_vectors_are_refused_by_name(tmp_path, text):
    (tmp_path / "vectors.txt").write_text(text, "utf-8")
    with pytest.raises(zp_hf.ZpError, match=r"vectors\.txt"):
        save_new_bidaf(tmp_path / "new", ["パンだ"], str(tmp_path / "vectors.txt"))


@pytest.mark.parametrize(("mode", "epochs", "least"), [("single", 20, 0.7), ("joint", 1, 0), ("stepwise", 1, 0)])
def test_bidaf_trains_in_each_mode(mode, epochs, least, tmp_path, capsys):
    flags = ["--bidaf", "--mode", mode, "--num_train_epochs", str(epochs), "--eval_steps", "0.5", "--always_answer"]
    main(["train", "pas", *FAST_FLAGS, *flags, "--output_dir", str(tmp_path)])
    capsys.readouterr()
    main(["evaluate", str(tmp_path), "--source", "@sample", "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert scores.items() <= json.loads((tmp_path / "results.json").read_text())["test"].items()
    assert scores["character_f1"] >= least
