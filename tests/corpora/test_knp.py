import pytest
from helpers import KNP, knp_text

import zp_hf
from zp_hf.corpora.catalog import KWDLC, WIKIPEDIA
from zp_hf.corpora.knp_files import KnpSource, split_knp
from zp_hf.corpora.pas import to_questions
from zp_hf.japanese.questions import PREFACE

TEXT = KNP.read_text(encoding="utf-8")


def parsed():
    return KnpSource("shop", "shop.knp", TEXT).parse()


def test_predicates_are_stems_and_arguments_are_whole_noun_phrases():
    document = parsed().document()
    document.check()
    assert document.text.split("\n")[:2] == ["姉が京都大学で「パン」を買った。", "彼女は食べて、入学した。"]
    assert document.partial
    assert [(p.text, [(a.case, a.text or a.exophor, a.omitted) for a in p.arguments]) for p in document.predicates] == [
        ("買っ", [("ガ", "姉", False), ("ヲ", "パン", False)]),  # 彼女 comes in a later sentence
        ("食べ", [("ガ", "彼女", False), ("ガ", "姉", True), ("ヲ", "パン", True)]),
        ("入学", [("ガ", "彼女", True), ("ガ", "姉", True), ("ニ", "京都大学", True)]),
        ("静か", [("ガ", "店", False)]),
        ("勧める", [("ガ", "author", True), ("ヲ", "店", False), ("ニ", "reader", True)]),
        ("作れる", [("ガ", "unspecified", True)]),
    ]


def test_questions_ask_about_every_case_that_is_not_direct():
    rows = list(to_questions(parsed()))
    assert [(row["question"], row["answers"]["text"]) for row in rows if row["answers"]["text"]] == [
        ("〇〇を食べて、の〇〇に入るものは何か？", ["パン"]),
        ("入学した、の主語は何か？", ["彼女", "姉"]),
        ("〇〇に入学した、の〇〇に入るものは何か？", ["京都大学"]),
        ("勧める、の主語は何か？", ["著者"]),
        ("〇〇に勧める、の〇〇に入るものは何か？", ["読者"]),
    ]
    assert len(rows) == 6 * 3 - 5  # five arguments are direct
    assert rows[0]["context"] == PREFACE + "姉が京都大学で「パン」を買った。"
    for row in rows:
        assert all(row["context"].startswith(*answer) for answer in zip(*row["answers"].values(), strict=True))


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("euc-jp", "\r"), ("cp932", "\r\n")])
def test_a_file_of_many_documents_follows_its_lists_in_any_encoding(tmp_path, encoding, line_end, caplog):
    text = "".join(map(knp_text, "abcd")).replace("\n", " \n")
    (tmp_path / "all.KNP").write_text(text, encoding=encoding, newline=line_end)
    for name, ids in {"train": "a\nb\n", "dev": "c"}.items():
        (tmp_path / f"{name}.id").write_text(ids, encoding=encoding, newline=line_end)
    train = zp_hf.load_documents("train", data_dir=tmp_path)
    assert train == [KnpSource(id_, "", knp_text(id_)).parse().document() for id_ in "ab"]
    assert {split: len(rows) for split, rows in zp_hf.load_dataset("pas_qa", data_dir=tmp_path).items()} == {
        "train": 6,  # the other contexts are those of its first three sentences, which validation has too
        "validation": 13,
    }
    assert "no split lists them: 1" in caplog.text


@pytest.mark.parametrize("text", ["猫が鳴く。\n", TEXT.replace("* 3D", "* what"), TEXT.replace("+ 4D\n", "", 1)])
def test_other_text_is_refused_by_name(tmp_path, text):
    (tmp_path / "bad.knp").write_text(text, encoding="utf-8")
    with pytest.raises(zp_hf.ZpError, match=r"bad\.knp.*KNP format"):
        zp_hf.load_dataset("pas_qa", data_dir=tmp_path)


@pytest.mark.usefixtures("corpora")
@pytest.mark.parametrize(("corpus", "sizes"), [(KWDLC, [3915 - 1, 512, 700]), (WIKIPEDIA, [3679, 100, 200])])
def test_the_public_corpora_have_their_official_splits(corpus, sizes):
    splits = split_knp(corpus.read(), [])  # one of KWDLC's training texts is held out too
    assert [len(documents) for documents in splits.values()] == sizes
    for source in splits["validation"]:
        source.parse().document().check()
