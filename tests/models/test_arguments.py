import json
import math

import pytest
import torch
from helpers import FAST_FLAGS, KNP, knp_corpus, tensors
from msgspec.structs import replace

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora.knp_files import KnpSource
from zp_hf.evaluation.scoring import score
from zp_hf.models.loading import load_for_training

GOLD = KnpSource("shop", "shop.knp", KNP.read_text(encoding="utf-8")).parse().document()


def load(folder, **settings):
    model, tokenizer = load_for_training(folder, architecture=zp_hf.ZeroPronounAnalyzer, **settings)
    return model.eval(), model.processor(tokenizer)


def targets(processor, documents, training=False):
    """Spell out what each predicate is taught for ガ, ヲ and ニ."""
    for window in processor.training_windows(documents) if training else processor.windows(documents)[0]:
        batch = {name: array[0] for name, array in processor.collate([window]).items()}
        text = "".join(e.document.text_of(piece.span) for e in window.excerpts for piece in e.pieces)
        outside = ["none", "author", "reader", "unspecified"]
        names = outside + [text[start : end + 1] for end, start in enumerate(batch["argument_phrase_starts"])]
        for (first, last), cases in zip(batch["predicates"], batch["argument_right"], strict=True):
            if first >= 0:
                yield text[first : last + 1], [[names[i] for i in sorted(row[row >= 0])] for row in cases[:3]]


TAUGHT = {
    "買っ": [["姉"], ["パン"], ["none"]],
    "食べ": [["彼女"], ["パン"], ["none"]],
    "入学": [["姉", "彼女"], ["none"], ["京都大学"]],
    "静か": [["店"], ["none"], ["none"]],
    "勧める": [["author"], ["店"], ["reader"]],
    "作れる": [["unspecified"], ["none"], ["none"]],
}


def test_packed_documents_each_point_into_their_own_text(encoder):
    _, processor = load(encoder())
    documents = [GOLD, replace(GOLD, id="again")]
    assert len(processor.training_windows(documents)) == 1
    assert list(targets(processor, documents, training=True)) == list(TAUGHT.items()) * 2


def test_an_antecedent_across_a_windows_edge_is_in_reach_through_the_overlap(encoder):
    assert dict(targets(load(encoder(), context_length=20, overlap=1)[1], [GOLD])) == TAUGHT
    apart = dict(targets(load(encoder(), context_length=20, overlap=0)[1], [GOLD]))
    assert apart["食べ"] == [["彼女"], [], ["none"]]  # not taught, rather than taught as "none"


def test_the_loss_sums_the_probability_of_all_right_mentions_and_skips_other_layers(encoder):
    model, processor = load(encoder())
    for weight in model.heads["arguments"].parameters():
        torch.nn.init.zeros_(weight)
    enter = replace(GOLD.predicates[2], arguments=GOLD.predicates[2].arguments[:2], known_cases=["ガ"])
    document = replace(GOLD, predicates=[enter])
    output = model(**tensors(processor, processor.windows([document])[0]))
    # 4 choices and 16 + 12 characters, less the predicate's 2. 姉 can start in 1 place, and 彼女 in 2.
    assert output["loss"].item() == pytest.approx(math.log(30 / 2) + 0.3 * (math.log(2) + math.log(1 * 2)))


def test_a_trained_analyser_recovers_the_arguments_it_was_asked_about(trained_analyzer):
    analyze, gold = zp_hf.pipeline(trained_analyzer), zp_hf.load_documents("train", data_dir="@sample-questions")
    found = analyze([d.text for d in gold], predicates=[[(p.start, p.end) for p in d.predicates] for d in gold])
    scores = score(gold, found)
    assert min(scores["omitted_f1"], scores["exact_phrases"]) > 0.9


def test_each_source_teaches_only_its_layers_and_a_model_can_gain_the_others(encoder, tmp_path, capsys):
    def train(start, source, name):
        flags = [
            "--model_name_or_path",
            start,
            "--source",
            source,
            "--max_steps",
            "1",
            "--output_dir",
            str(tmp_path / name),
        ]
        main(["train", "analyzer", *FAST_FLAGS, *flags])
        analyze = zp_hf.pipeline(tmp_path / name)
        (predicate,) = analyze("すぐ食べた。", predicates=[(2, 4)]).predicates
        return [getattr(predicate, layer) is not None for layer in ("clause", "zero_pronouns", "arguments")], analyze

    corpus = knp_corpus(tmp_path / "corpus")
    layers, analyze = train(encoder(), str(corpus), "arguments")
    assert layers == [False, False, True]
    with pytest.raises(zp_hf.ZpError, match="only for given predicates"):
        analyze("すぐ食べた。")
    assert train(encoder(), "@sample", "trees")[0] == [True, True, False]
    assert train(str(tmp_path / "trees"), str(corpus), "both")[0] == [True, True, True]

    capsys.readouterr()
    saved = str(tmp_path / "both" / "_test_user_1_predictions.jsonl")
    main(["evaluate", "--predictions", saved, "--source", str(corpus), "--json"])
    results = json.loads((tmp_path / "both/results.json").read_text())
    assert json.loads(capsys.readouterr().out).items() <= results["test_user_1"].items()
