import json
import math
from itertools import combinations

import pytest
import torch
from helpers import DIALECTS, FAST_FLAGS, tensors
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from tiny_encoders import KINDS
from torch.nn.functional import one_hot

import zp_hf
from zp_hf.cli import main
from zp_hf.evaluation.scoring import score
from zp_hf.models.analyzer.heads.pronouns_modeling import PronounHead
from zp_hf.models.analyzer.tags import find_predicates
from zp_hf.models.loading import load_for_training, load_trained
from zp_hf.models.processing import Threshold
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.schema import to_label

(PASSAGE,) = zp_hf.read_treebank(DIALECTS)
IDENTIFYING = ["predicates", "clause", "zero_pronouns"]


def load(folder, **settings):
    model, tokenizer = load_for_training(folder, architecture=zp_hf.ZeroPronounAnalyzer, **settings)
    return model.eval(), model.processor(tokenizer)


def facts(document):
    return [(p.start, p.end, p.clause, to_label(p.zero_pronouns)) for p in document.predicates]


@pytest.fixture(scope="module")
def analyze(trained_analyzer):
    return zp_hf.pipeline(trained_analyzer, device="cpu")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("context_length", [0, 30, 128])
def test_gold_comes_back_from_a_model_that_is_sure_of_its_targets(encoder, kind, context_length):
    model, processor = load(encoder(kind), context_length=context_length, overlap=8, heads=IDENTIFYING)
    windows = processor.windows([PASSAGE])[0]
    batch = tensors(processor, windows)

    def sure(name, classes=batch["tags"].size(1)):  # noqa: B008
        return 2000.0 * one_hot(batch[name].clamp(min=0), classes)

    found = torch.from_numpy(find_predicates(sure("tags", 3).numpy(), batch["char_sentences"].numpy()))
    logits = {
        "start_logits": sure("start_positions"),
        "end_logits": sure("end_positions"),
        "class_logits": sure("labels", 6),
    }
    arrays = {name: own.numpy() for name, own in model.reduce({"predicates": found} | logits).items()}
    outputs = processor.decode_batch(windows, arrays)
    annotated = processor.annotate(replace(PASSAGE, predicates=[]), outputs, False, Threshold(0))
    assert facts(annotated) == facts(PASSAGE)


@pytest.mark.parametrize("kind", KINDS)
def test_any_encoder_can_be_cut_saved_and_loaded_and_every_weight_trains(encoder, kind, tmp_path):
    model, processor = load(encoder(kind), encoder_layers=1, context_length=0)
    windows = processor.windows([PASSAGE])[0]
    together = model(**tensors(processor, windows))
    together["loss"].backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []
    model.save_pretrained(tmp_path)
    loaded = zp_hf.ZeroPronounAnalyzer.from_pretrained(tmp_path)
    assert loaded.config.encoder_config.num_hidden_layers == 1
    torch.testing.assert_close(
        loaded(**tensors(processor, windows[2:3]))["class_logits"][0], together["class_logits"][2, :1]
    )


def test_the_loss_is_for_one_predicate_and_skips_null_layers(encoder):
    model, processor = load(encoder(), alpha=0.5, heads=IDENTIFYING)
    for head in (model.heads["predicates"].tagger, model.query):
        torch.nn.init.zeros_(head.weight)
    burn, eat = PASSAGE.predicates[:2]  # 姉が焼いたパンを食べた。 has 12 characters, with 焼い at 2 and 食べ at 8
    sentence = replace(PASSAGE, sentences=PASSAGE.sentences[:1], predicates=[burn, replace(eat, zero_pronouns=None)])
    output = model(**tensors(processor, processor.windows([sentence])[0]))
    span, classes, tags = math.log(3 * 9 * 9 * 3), 4 * math.log(6), 12 * math.log(3)
    assert output["loss"].item() == pytest.approx((0.5 * span + 1.5 * classes + tags) / 2)


def test_only_sentences_in_one_window_inform_each_other(encoder):
    def first_answer(context_length, sentences):
        torch.manual_seed(0)
        model, processor = load(encoder(), context_length=context_length)
        document = replace(PASSAGE, sentences=PASSAGE.sentences[:sentences], predicates=PASSAGE.predicates[:1])
        return model(**tensors(processor, processor.windows([document])[0][:1]))["class_logits"]

    assert torch.equal(first_answer(0, 1), first_answer(0, 2))
    assert not torch.equal(first_answer(128, 1), first_answer(128, 2))


def test_the_best_pronouns_fill_at_least_one_slot():
    unlikely, likely = [0.6, 0.1, 0.3], [0.2, 0.7, 0.1]
    logits = torch.tensor([[unlikely, [0.9, 0.06, 0.04]], [likely, unlikely]]).log()
    arrays = PronounHead(AnalyzerSettings()).reduce({"class_logits": logits})
    assert arrays["pronoun_margins"].tolist() == pytest.approx([math.log(0.3 / 0.6), math.log(0.7 / 0.2)])
    assert arrays["pronoun_types"].tolist() == [[2, 0], [1, 0]]
    assert arrays["pronoun_scores"][:, 0].tolist() == pytest.approx([0.3, 0.7])


def test_a_trained_analyser_recovers_its_training_data_from_raw_text(analyze):
    gold = zp_hf.load_documents("train", "paper", "@sample")
    scores = score(gold, [analyze(document.text) for document in gold], from_text=True)
    assert min(scores[f"{task}_f1"] for task in ("predicates", "strict_detection", "identification")) > 0.85


def test_given_predicates_get_the_answers_of_found_ones(analyze):
    found = analyze("顔を洗って、服を着替えました。\r\n　もう読みました。")
    assert found.predicates
    assert facts(analyze(found.text, predicates=[(p.start, p.end) for p in found.predicates])) == facts(found)
    assert analyze(found.text, predicates=[]).predicates == []


def test_an_endless_sentence_is_analysed_to_its_end(analyze):
    spans = [(start, start + 2) for start in range(2, 3000, 5)]
    document = analyze("雨が降り、" * 600, predicates=spans)
    document.check()
    assert [(p.start, p.end) for p in document.predicates] == spans


def test_any_text_gives_a_sound_document_whose_clauses_never_cross(analyze):
    @given(
        st.lists(st.sampled_from(["顔を洗って", "読みました", "。", "「", "」", " ", "\n", "ｶﾞ…"]) | st.text(max_size=3))
    )
    def check(parts):
        document = analyze("".join(parts))
        document.check()
        for a, b in combinations([predicate.clause for predicate in document.predicates], 2):
            assert not (a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end)

    check()


def test_an_analyser_trains_further_on_its_own_output(analyze, trained_analyzer, sample, tmp_path):
    lines = (json.dumps(analyze(text).to_dict()) for text in sorted(set(sample["train"]["context"])))
    (tmp_path / "mine.jsonl").write_text("\n".join(lines))
    flags = [
        "--model_name_or_path",
        str(trained_analyzer),
        "--source",
        str(tmp_path / "mine.jsonl"),
        "--max_steps",
        "1",
    ]
    flags += ["--dataset_config", "default", "--learning_rate", "1e-6", "--head_learning_rate", "0"]
    main(["train", "analyzer", *FAST_FLAGS, *flags, "--output_dir", str(tmp_path / "further")])
    assert json.loads((tmp_path / "further" / "results.json").read_text())["test"]["identification_f1"] > 0.8
    assert isinstance(load_trained(str(tmp_path / "further"))[0], zp_hf.ZeroPronounAnalyzer)


def test_a_trained_model_keeps_its_layers(trained_analyzer):
    with pytest.raises(zp_hf.ZpError, match="Leave out --encoder_layers"):
        load(str(trained_analyzer), encoder_layers=1)


def test_one_architecture_is_not_trained_as_the_other(trained):
    with pytest.raises(zp_hf.ZpError, match="no ZeroPronounAnalyzer"):
        load(str(trained))


def test_evaluate_also_scores_an_analyser_from_raw_text(trained_analyzer, capsys):
    main(["evaluate", str(trained_analyzer), "--source", "@sample"])
    assert "predicate finding" in capsys.readouterr().out.partition("From raw text")[2]
