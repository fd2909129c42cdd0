import shutil
from dataclasses import replace

import pytest
from helpers import FAST_FLAGS
from hypothesis import given
from hypothesis import strategies as st

import zp_hf
from zp_hf.document import Argument, Case, Document, Exophor, Predicate, Sentence, Span
from zp_hf.labels import PronounType, Role, ZeroPronoun
from zp_hf.training import teacher
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES
from zp_hf.training.run import main
from zp_hf.training.teacher import Teacher, fill_in

TEXT = "本を買って読んだ。"
WHOLE = Span(0, len(TEXT))
PRO, SPEAKER = ([ZeroPronoun(PronounType(name), Role("SBJ"))] for name in ("pro", "speaker"))
AUTHOR, READER = ([Argument(Case.NOMINATIVE, True, exophor=Exophor(name))] for name in ("author", "reader"))


def predicate(start, end, *layers, **others):
    return Predicate(start, end, TEXT[start:end], *layers, **others)


def document(*predicates, partial=False):
    return Document("d", TEXT, [Sentence(0, len(TEXT))], list(predicates), partial)


FOUND = document(predicate(2, 4, Span(0, 5), PRO, READER), predicate(5, 7, WHOLE, PRO, READER))


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        pytest.param(
            document(predicate(5, 7, Span(5, 9), [])),
            document(predicate(5, 7, Span(5, 9), [], READER)),
            id="a tree gains arguments and no predicate",
        ),
        pytest.param(
            document(predicate(5, 7, arguments=AUTHOR), partial=True),
            document(FOUND.predicates[0], predicate(5, 7, WHOLE, PRO, AUTHOR)),
            id="a partial document gains the other predicates",
        ),
        pytest.param(
            document(predicate(5, 6, arguments=AUTHOR), partial=True),
            document(FOUND.predicates[0], predicate(5, 6, arguments=AUTHOR), partial=True),
            id="a predicate with other edges gains nothing",
        ),
        pytest.param(
            document(predicate(5, 7, None, SPEAKER, [], known_cases=[Case.ACCUSATIVE])),
            document(predicate(5, 7, WHOLE, SPEAKER, [], known_cases=[Case.ACCUSATIVE])),
            id="an empty list is a label",
        ),
    ],
)
def test_only_what_is_missing_is_filled_in(own, expected):
    assert fill_in(own, FOUND) == expected


@st.composite
def documents(draw):
    edges = sorted(draw(st.sets(st.integers(0, len(TEXT)))))
    layers = st.tuples(*map(st.sampled_from, ([None, WHOLE], [None, [], PRO, SPEAKER], [None, [], AUTHOR, READER])))
    spans = zip(edges[::2], edges[1::2], strict=False)
    return document(*(predicate(*span, *draw(layers)) for span in spans), partial=draw(st.booleans()))


@given(documents(), documents())
def test_no_label_changes_and_no_predicates_overlap(own, found):
    filled = fill_in(own, found)
    filled.check()
    at = {(p.start, p.end): p for p in filled.predicates}
    for before in own.predicates:
        labels = {name: getattr(before, name) for name in ("clause", "zero_pronouns", "arguments")}
        after = at[before.start, before.end]
        assert after == replace(after, **{name: value for name, value in labels.items() if value is not None})
    characters = [offset for p in filled.predicates for offset in range(p.start, p.end)]
    assert len(characters) == len(set(characters))


def load(*flags):
    recipe = RECIPES["analyzer"]
    return recipe.load(*parse_settings(recipe, [*FAST_FLAGS, *map(str, flags)])[:2])


@pytest.mark.parametrize("model", ["trained_analyzer", "exported_analyzer"])
def test_a_teacher_labels_the_training_split_alone(model, request):
    plain, taught = load(), load("--teacher", request.getfixturevalue(model))

    def with_both_tasks(data):
        return sum(p.is_labelled and p.arguments is not None for d in data.train for p in d.predicates)

    assert with_both_tasks(plain) == 0
    assert with_both_tasks(taught) > sum(len(d.predicates) for d in plain.train) / 2
    assert (taught.validation, taught.test) == (plain.validation, plain.test)
    assert taught.key != plain.key


def test_labels_are_kept_for_the_same_weights_and_data_only(trained_analyzer, tmp_path, monkeypatch):
    first = load("--teacher", trained_analyzer)
    moved = shutil.copytree(trained_analyzer, tmp_path / "moved")
    with monkeypatch.context() as patch:
        patch.setattr(teacher, "load_annotator", None)
        again = load("--teacher", moved)
    assert (again.train, again.key) == (first.train, first.key)
    assert len(load("--teacher", moved, "--max_train_samples", 2).train) == 4
    model = zp_hf.ZeroPronounAnalyzer.from_pretrained(trained_analyzer)
    model.tagger.bias.data[0] = 1e4  # so that it finds no predicate
    model.save_pretrained(moved)
    changed = load("--teacher", moved)
    assert changed.key != first.key
    assert changed.train == load().train


def test_a_teacher_may_be_on_the_hub(trained_analyzer, monkeypatch):
    monkeypatch.setattr(teacher, "find_export", lambda name: None)
    monkeypatch.setattr(teacher, "snapshot_download", lambda name, allow_patterns: trained_analyzer)
    remote = Teacher("me/accurate")
    assert (remote.title, remote.digest) == ("me/accurate", Teacher(str(trained_analyzer)).digest)


def test_a_student_of_trees_learns_arguments_and_its_card_says_from_whom(encoder, exported_analyzer, tmp_path):
    flags = ["--model_name_or_path", encoder(), "--source", "@sample", "--max_steps", "4"]
    main("analyzer", [*FAST_FLAGS, *flags, "--teacher", str(exported_analyzer), "--output_dir", str(tmp_path)])
    assert "arguments" in zp_hf.ZeroPronounAnalyzer.from_pretrained(tmp_path).config.trained_layers
    card = (tmp_path / "README.md").read_text()
    assert "model-labelled by `analyzer`" in card and str(exported_analyzer) not in card


def test_what_cannot_teach_is_refused(trained, encoder, hub, tmp_path):
    hub.unreachable = True
    for name, message in (
        (trained, "cannot find predicates"),
        (encoder(), "this is a plain"),
        (tmp_path / "missing", "cannot load this model"),
        ("me/missing", "cannot load this model"),
    ):
        with pytest.raises(zp_hf.ZpError, match=message):
            load("--teacher", name)
