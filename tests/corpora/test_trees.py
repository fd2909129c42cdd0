import pytest
from helpers import DIALECTS

import zp_hf
from zp_hf.corpora.brackets import parse_trees
from zp_hf.corpora.rows import to_rows
from zp_hf.corpora.trees import read_tree


def records(documents):
    return [(r["question"], r["context"][r["clause_start"] : r["clause_end"]], r["label"]) for r in to_rows(documents)]


def test_both_dialects_give_the_stated_records():
    expected = [
        ("焼い", "姉が焼いた", "T-OBJ"),
        ("食べ", "姉が焼いたパンを食べた。", "speaker-SBJ"),
        ("開け", "窓を開けて", "none"),
        ("見", "母は窓を開けて、外を見た。", "none"),
        ("送っ", "送ってください。", "hearer-SBJ+pro-OBJ"),
    ]
    assert records(zp_hf.read_treebank(DIALECTS)) == expected * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(IP-MAT (NP-SBJ *exp*) (ADJI 寒い))", [("寒い", "寒い", "etc-SBJ")]),
        ("(IP-REL (NP-LOC *T*) (NP-DOB1 *arb*) (VB 売る))", [("売る", "売る", "T-Other+etc-OBJ")]),
        ("(IP-MAT (NP-SBJ *pro*) (NP-OB1 *pro*) (NP-OB2 *pro*) (VB 渡す))", [("渡す", "渡す", "etc")]),
        ("(IP-MAT (NP;*SBJ* *pro*) (VB 来る))", [("来る", "来る", "pro-Other")]),
        ("(IP-MAT (NP-SBJ *ICH*-1) (P ***) (P *.e*) (VB;{GO} 行く) (AX *))", [("行く", "行く", "none")]),
        ("(IP-REL (PP (NP *T*) (P *に*)) (VB 住む))", [("住む", "住む", "none")]),
        ("(IP-MAT (FRAME 1_x) (SYM *) (-LRB- -LRB-) (VB 見る) (SENSE 2))", [("見る", "*(見る", "none")]),
        ("(CP-IMP (IP-SUB (NP-SBJ *hearer*) (VB 来い)) (PU 。))", [("来い", "来い。", "hearer-SBJ")]),
        ("(CP-IMP (NP-SBJ *hearer*) (VB 来い) (PU 。))", [("来い", "来い。", "hearer-SBJ")]),
        (
            "(IP-MAT (NP-SBJ *pro*) (NP-PRD (NUMCLP (NUM 八) (CL 歳)) (P くらい)) (AX だ))",
            [("八歳", "八歳くらいだ", "pro-SBJ")],
        ),
        (
            "(IP-MAT (NP-PRD (IP-REL (NP-SBJ *T*) (ADJI 赤い)) (PUL 「) (N 花) (PUR 」)) (AX だ))",
            [("赤い", "赤い", "T-SBJ"), ("花", "赤い「花」だ", "none")],
        ),
        ("(IP-MAT (NP-SBJ *pro*) (PP (N 東京) (P へ)) (VB *))", []),
    ],
)
def test_heads_clauses_and_labels(text, expected):
    assert records(read_tree(node, "1").document for node in parse_trees(text, "")) == expected
