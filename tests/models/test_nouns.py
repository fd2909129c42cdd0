"""Event nouns, bridging and coreference, from a KNP corpus to a model's answers and back to KNP."""

import json
from random import Random

import pytest
import rhoknp
from cohesion_oracle import count_nouns_with_cohesion
from helpers import CHECKOUT, FAST_FLAGS, facts
from msgspec.structs import replace

import zp_hf
from zp_hf.cli import main
from zp_hf.corpora.catalog import KWDLC
from zp_hf.corpora.knp_files import KnpSource, split_knp
from zp_hf.evaluation.predictions import PredictionFile, write_predictions
from zp_hf.evaluation.scoring import score
from zp_hf.inference.conversations import read_conversation
from zp_hf.inference.inputs import TextFiles
from zp_hf.inference.knp_output import as_knp
from zp_hf.inference.texts import analyze_texts
from zp_hf.japanese.sentences import split_sentences
from zp_hf.models.analyzer.heads.arguments_processing import ArgumentProcessor, Choices
from zp_hf.models.analyzer.heads.mentions_processing import EntityProcessor
from zp_hf.models.processing import Threshold
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.spans import Argument, Entity, Mention, Span

TEXT = (CHECKOUT / "tests/data/fridge.knp").read_text(encoding="utf-8")
SOURCE = KnpSource("fridge", "fridge.knp", TEXT.strip())
GOLD = SOURCE.parse().document()
TASKS = ("event_nouns", "bridging", "coreference")


def spelt(document):
    nouns = {n.text: {(a.case, a.exophor or a.text) for a in n.arguments} for n in document.nouns if n.arguments}
    return nouns, [([*map(document.text_of, entity.mentions)], entity.exophor) for entity in document.entities]


def test_a_corpus_gives_nouns_entities_and_whole_coordinated_arguments():
    GOLD.check()
    assert [(noun.text, noun.event) for noun in GOLD.nouns][2:] == [
        ("冷蔵庫", False), ("それ", False), ("値段", False), ("私", False), ("配送", True)
    ]  # fmt: skip
    assert spelt(GOLD) == (
        {
            "母": {("ノ", "author")},
            "値段": {("ノ", "それ"), ("ノ", "冷蔵庫")},
            "配送": {("ガ", "reader"), ("ヲ", "冷蔵庫"), ("ヲ", "それ")},
        },
        [(["冷蔵庫", "それ"], None), (["私"], "author")],
    )
    assert [(a.case, a.text, a.part, a.optional) for a in GOLD.predicates[0].arguments] == [
        ("ガ", "姉と母", False, True), ("ガ", "姉", True, False), ("ヲ", "冷蔵庫", False, True)
    ]  # fmt: skip
    assert zp_hf.Document.from_dict(GOLD.to_dict()) == GOLD


def test_the_mentions_of_one_entity_together_beat_a_likelier_single_choice():
    text, sentence = GOLD.text, GOLD.sentences[2]
    rivals = [(text.index("段") + 1, 0.3), (text.index("れ") + 1, 0.25), (text.index("庫") + 1, 0.15)]
    own = Choices(Argument("ヲ", True, rivals[0][0] - 2, rivals[0][0], "値段", score=0.3), rivals, 0.28, True, sentence)

    def answer(document):
        head, asked = ArgumentProcessor(AnalyzerSettings()), replace(document, predicates=document.predicates[-1:])
        return [(a.text, a.score) for a in head.annotate(asked, [[own]], Threshold(0)).predicates[0].arguments]

    assert (answer(GOLD), answer(replace(GOLD, entities=None))) == ([("それ", 0.4)], [("値段", 0.3)])


def test_of_two_cases_that_take_one_phrase_the_surer_keeps_it():
    def choice(case, target, score):
        best = Argument(case, True, exophor=target) if target == "author" else Argument(case, True, 0, target)
        return Choices(best, [(target, score)], 0.1, True, GOLD.sentences[2])

    values = [choice("ガ", 1, 0.6), choice("ヲ", 1, 0.8), choice("ニ", "author", 0.5), choice("ガ２", "author", 0.7)]
    asked = replace(GOLD, predicates=GOLD.predicates[-1:], entities=None)
    (found,) = ArgumentProcessor(AnalyzerSettings()).annotate(asked, [values], Threshold(0)).predicates
    assert [own.case for own in found.arguments] == ["ヲ", "ニ", "ガ２"]


def test_one_speakers_i_and_the_others_you_are_one_entity():
    document = read_conversation([{"role": "a", "content": "私と君"}, {"role": "b", "content": "君と僕"}])
    links = [
        (Span(at, at + 1), 0, [(who, 1.0)]) for at, who in ((0, "author"), (2, "reader"), (4, "reader"), (6, "author"))
    ]
    entities = EntityProcessor(AnalyzerSettings()).annotate(document, links, Threshold(0)).entities
    assert [([m.start for m in e.mentions], e.exophor) for e in entities] == [([0, 4], "author"), ([2, 6], "reader")]


def test_the_i_of_a_quotation_is_not_the_narrator():
    document = zp_hf.Document(None, "私は「私と私」と聞き、私も")
    links = [(Span(at, at + 1), 0, [("author", 1.0)]) for at in (0, 3, 5, 11)]
    entities = EntityProcessor(AnalyzerSettings()).annotate(document, links, Threshold(0)).entities
    assert [[mention.start for mention in entity.mentions] for entity in entities] == [[0, 11], [3, 5]]


def guessed(gold, random):
    """Keep most of gold's answers, and make up some others."""

    def other(case):
        noun = random.choice(gold.nouns)
        return random.choice([Argument(case, True, noun.start, noun.end), Argument(case, True, exophor="author")])

    def answers(noun):
        for case, right in noun.by_case().items():
            yield from random.sample([*right[:3], other(case)], random.random() < (0.9 if right else 0.05))

    free = {noun.end: Mention(noun.start, noun.end) for noun in gold.nouns}
    groups = [([m.end for m in e.mentions if random.random() < 0.8], e.exophor) for e in gold.entities]
    groups += [(sorted(random.sample(list(free), min(2, len(free)))), None)]
    entities = [
        Entity([free.pop(end) for end in ends if end in free], who if who != "unspecified" else None)
        for ends, who in groups
    ]
    nouns = [replace(noun, arguments=list(answers(noun))) for noun in gold.nouns]
    return replace(gold.with_layer("arguments", ([] for _ in gold.predicates)), nouns=nouns, entities=entities)


def assert_scored_as_by_cohesion_tools(sources, random):
    gold = [source.parse().document() for source in sources]
    predicted = [replace(guessed(d, random), extra={"knp": s.text}) for d, s in zip(gold, sources, strict=True)]
    scores = score(gold, predicted)
    ours = [scores[f"{task}_{measure}"] for task in TASKS for measure in ("precision", "recall")]
    assert ours == count_nouns_with_cohesion(sources, list(as_knp(predicted)))


@pytest.mark.parametrize("seed", range(10))
def test_what_is_written_as_knp_gets_our_scores_from_cohesion_tools(seed):
    assert_scored_as_by_cohesion_tools([SOURCE], Random(seed))


def test_a_prediction_file_keeps_the_scores_of_nouns_and_entities_but_no_text(tmp_path):
    predicted = [guessed(GOLD, Random(seed)) for seed in range(3)]
    write_predictions(path := tmp_path / "answers.jsonl", [GOLD] * 3, predicted)
    scores = score([GOLD] * 3, PredictionFile.read(path).answers_for([GOLD] * 3))
    assert scores == score([GOLD] * 3, predicted)
    assert all(0 < scores[f"{task}_f1"] < 1 for task in TASKS)
    assert "冷蔵庫" not in path.read_text("utf-8")


def test_so_it_does_on_kwdlc(corpora):
    assert_scored_as_by_cohesion_tools(split_knp(KWDLC.read(), [])["validation"][:100], Random(0))


def test_raw_text_is_written_as_knp_that_rhoknp_reads_back():
    document = replace(GOLD, predicates=[replace(p, arguments=p.arguments[:1]) for p in GOLD.predicates])
    text = GOLD.text + '\n# "EOS" * +'
    (written,) = as_knp([replace(document, text=text, sentences=split_sentences(text))])
    read = KnpSource("d1", "", written).parse().document()
    assert read.text.split("\n")[:3] == GOLD.text.split("\n")
    assert spelt(read) == spelt(GOLD)
    assert [[a.text[-1] for a in p.arguments[:1]] for p in read.predicates] == [["母"], ["段"], ["私"]]


@pytest.mark.slow
def test_a_model_learns_them_and_its_export_replaces_the_relations_of_knp_input(encoder, tmp_path, capsys):
    for name in ("train", "dev", "test"):
        text = TEXT.replace("fridge-", f"{name}-").replace(
            "高い 高い 高い", {"train": "高い"}.get(name, name) + " 高い 高い"
        )
        (tmp_path / f"{name}.knp").write_text(text, "utf-8")
    flags = ["--source", str(tmp_path), "--context_length", "128"]
    flags += ["--max_steps", "150", "--load_best_model_at_end", "false", "--model_name_or_path", encoder("modernbert")]
    main(["train", "analyzer", *FAST_FLAGS, *flags, "--output_dir", str(model := tmp_path / ".model")])
    main(["export", str(model), str(export := tmp_path / ".export"), "--fp32"])
    spans = [(p.start, p.end) for p in GOLD.predicates]
    found, exported = (zp_hf.pipeline(name, "cpu")(GOLD.text, spans) for name in (model, export))
    assert facts(found) == facts(exported)
    assert zp_hf.Document.from_dict(json.loads(json.dumps(found.to_dict()))) == found
    assert [score([GOLD], [found])[f"{task}_f1"] for task in TASKS] == [1, 1, 1]
    assert found.predicates[0].arguments[0].text == "姉と母"

    (written,) = as_knp(
        analyze_texts(
            zp_hf.pipeline(export).annotator, TextFiles([str(tmp_path / "train.knp")], *[None] * 4, pytest.fail)
        )
    )
    lines = (tmp_path / "train.knp").read_text("utf-8").splitlines()
    assert [line.partition(" <")[0] for line in written.splitlines()] == [line.partition(" <")[0] for line in lines]
    assert [mention.head.text for mention in rhoknp.Document.from_knp(written).base_phrases[4].get_coreferents()] == [
        "冷蔵庫"
    ]
