"""Held-out data stays held out, and no data is dropped without a word."""

import json
import shutil

import pytest
from helpers import DDQA_LIKE, FAST_FLAGS, KNP, knp_text, tree

import zp_hf
from zp_hf.corpora.corpus import Corpus
from zp_hf.corpora.splits import SPLITS, split_documents, split_of
from zp_hf.spans import Argument, Predicate, Sentence
from zp_hf.training.parsing import parse_settings
from zp_hf.training.recipes import RECIPES


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def squad(numbers):
    asked = {"question": "走った、の主語は何か？", "answers": []}
    paragraphs = [{"context": f"{n}走った", "qas": [asked | {"id": str(n)}]} for n in numbers]
    return json.dumps({"data": [{"paragraphs": paragraphs}]})


def documents(numbers, name="a"):
    lines = (
        zp_hf.Document(
            f"{name}{n}",
            text := f"{n}走った",
            [Sentence(0, len(text))],
            [Predicate(len(text) - 3, len(text) - 1, "走っ", zero_pronouns=[])],
        )
        for n in numbers
    )
    return "\n".join(json.dumps(document.to_dict()) for document in lines)


def sizes(source):
    return [len(Corpus.open(source).documents(split, required=False)) for split in SPLITS]


def texts(data):
    return {document.text_of(sentence) for document in data for sentence in document.sentences}


FORMATS = {
    "a.json": squad(range(20)),
    "a.jsonl": documents(range(20)),
    "a.knp": "".join(knp_text(f"d{n}") for n in range(20)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_nearest_name_that_states_a_split_decides_from_wherever_the_source_starts(tmp_path, name):
    write(tmp_path, {f"train/b/test/news/{name}": FORMATS[name], f"Test/{name}": FORMATS[name]})
    archive = shutil.make_archive(str(tmp_path / "test"), "zip", tmp_path / "train/b/test/news")
    for source in ("train", "train/b", "train/b/test", "Test", f"Test/{name}", archive):
        assert sizes(tmp_path / source) == [0, 0, 20]


def test_moving_files_between_splits_is_seen_by_the_cache(tmp_path):
    for first, second in (("a.json", "test/z.json"), ("test/a.json", "z.json")):
        shutil.rmtree(tmp_path / "data", ignore_errors=True)
        folder = write(tmp_path / "data", {first: squad([1]), second: squad([2])})
        held_out = "1走った" if "test" in first else "2走った"
        assert held_out in texts(zp_hf.load_documents("test", data_dir=folder))
        assert held_out in zp_hf.load_dataset("pas_qa", data_dir=folder, split="test")["context"]


def test_a_stated_test_file_stays_whole(tmp_path):
    write(tmp_path, {"train.jsonl": documents(range(10)), "test.jsonl": documents(range(7, 12), "b")})
    assert sizes(tmp_path) == [7, 0, 5]


def test_the_same_texts_under_other_ids_in_two_sources_are_not_trained_on(tmp_path, encoder):
    write(tmp_path, {f"{name}.jsonl": documents(range(150), name) for name in "ab"})
    flags = ["--source", f"{tmp_path}/a.jsonl", "--source", f"{tmp_path}/b.jsonl", "--dataset_config", "default"]
    data = RECIPES["analyzer"].load(
        *parse_settings(RECIPES["analyzer"], [*FAST_FLAGS, *flags, "--model_name_or_path", encoder()])[:2]
    )
    train, validation, test = map(texts, (data.train, data.validation, data.tests["test"]))
    assert test == {f"{n}走った" for n in range(150) for name in "ab" if split_of(f"{name}{n}") == "test"}
    assert len(train) + len(validation) + len(test) == len(train | validation | test) == 150
    assert "left out" in data.notes[0]


def test_reading_comprehension_does_not_teach_the_held_out_contexts(tmp_path):
    files = {f"pas/{split}.json": squad([n]) for n, split in enumerate(SPLITS)} | {"rc/train.json": squad(range(5))}
    flags = ["--source", str(write(tmp_path, files) / "pas"), "--rc_source", str(tmp_path / "rc"), "--mode", "joint"]
    data = RECIPES["pas"].load(*parse_settings(RECIPES["pas"], flags)[:2])
    assert [row["context"][0] for row in data.train] == ["0", "0", "3", "4"]


def test_an_argument_in_a_removed_sentence_makes_its_case_unknown():
    arguments = [
        Argument("ガ", True, 0, 1, "姉"),
        Argument("ヲ", True, 0, 1, "姉"),
        Argument("ヲ", True, exophor="reader"),
    ]
    test = zp_hf.Document(
        "d", "姉だ。見た。", [Sentence(0, 3), Sentence(3, 6)], [Predicate(3, 4, "見", arguments=arguments)]
    )
    (kept,) = split_documents([zp_hf.Document("h", "姉だ。", [Sentence(0, 3)]), test], "default")["test"]
    assert kept.predicates[0].by_case() == {"ヲ": [arguments[2]], "ニ": [], "ガ２": []}


def test_a_knp_id_in_two_lists_is_held_out(tmp_path):
    write(tmp_path, {"a.knp": knp_text("a") + knp_text("b"), "id/test.id": "a", "id/train.id": "a\nb"})
    assert sizes(tmp_path) == [1, 0, 1]


def test_the_kyoto_text_corpus_gives_its_annotated_copies_in_their_own_splits(tmp_path, caplog):
    annotated = "".join(map(knp_text, "abc"))
    bare = "\n".join(line.partition(" <rel")[0] for line in (annotated + knp_text("d")).splitlines())
    lists = {
        "id/train.id": "a b c",
        "id/test.id": "d",
        "id/full/train.id": "a",
        "id/full/dev.id": "b",
        "id/full/test.id": "c",
    }
    write(tmp_path, {"dat/rel/950101.knp": annotated, "dat/syn/950101.knp": bare} | lists)
    assert sizes(tmp_path) == [1, 1, 1]
    assert zp_hf.load_documents("test", data_dir=tmp_path)[0].predicates[0].arguments
    assert "they have no relations: 1" in caplog.text


def test_each_kind_of_file_in_one_folder_is_read_and_the_others_are_counted(tmp_path, caplog):
    files = {"a.ndjson": documents([1]), "b.txt": tree(2), "c.json": squad([3]), "d.txt": knp_text("d")}
    write(tmp_path / "train", files | {"e.json": '{"note": 1}', "f.png": ""})
    found = texts(zp_hf.load_documents("train", data_dir=tmp_path))
    assert {"1走った", "2走った", "3走った", "d作れる。"} <= found
    assert "no data of this kind: 2, such as train/e.json" in caplog.text


def test_questions_beside_a_knp_corpus_are_rows_too(tmp_path):
    write(tmp_path / "train", {"a.knp": knp_text("a"), "b.json": DDQA_LIKE.read_text(encoding="utf-8")})
    assert len(zp_hf.load_dataset("pas_qa", data_dir=tmp_path, split="train")) == 13 + 5


@pytest.mark.parametrize("form", ["tar", "gztar"])
def test_an_archive_that_is_cut_anywhere_is_refused(tmp_path, form):
    folder = write(tmp_path / "in", {f"{n}.psd": tree(n) for n in range(3)})
    whole = (path := tmp_path / shutil.make_archive(str(tmp_path / "a"), form, folder)).read_bytes()
    end = len(whole.rstrip(b"\0")) if form == "tar" else len(whole)
    for size in range(0, end, 256 if form == "tar" else 23):
        path.write_bytes(whole[:size])
        with pytest.raises(zp_hf.ZpError, match="cannot read the archive"):
            zp_hf.read_treebank(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('sid="shop-1" id="3"', 'sid="shop-9" id="3"', "shop-9.* points at no phrase"),
        ('sid="shop-1" id="3"', 'sid="shop-1" id="30"', "points at no phrase"),
        ("EOS\n# S-ID:shop-2", "# S-ID:shop-2", "line 22: the sentence before has no EOS"),
        ("S-ID:shop-4", "S-ID:shop-3", "shop-3 stands twice"),
        ("# S-ID:shop-4\n", "", "no `# S-ID:` line"),
    ],
)
def test_a_knp_file_that_would_teach_something_else_is_refused(tmp_path, old, new, message):
    write(tmp_path, {"train.knp": KNP.read_text(encoding="utf-8").replace(old, new)})
    with pytest.raises(zp_hf.ZpError, match=rf"train\.knp.*{message}"):
        zp_hf.load_documents("train", data_dir=tmp_path)


def test_documents_whose_sentences_are_only_numbered_are_named_after_their_files(tmp_path):
    write(tmp_path / "train", {f"{name}/x.knp": knp_text(name).replace(f"{name}-", "") for name in "ab"})
    assert [document.id for document in zp_hf.load_documents("train", data_dir=tmp_path)] == ["x", "x#2"]
    assert len(set(zp_hf.load_dataset("pas_qa", data_dir=tmp_path, split="train")["id"])) == 2 * 13
