import pytest
from helpers import tree
from hypothesis import given
from hypothesis import strategies as st

from zp_hf import ZpError
from zp_hf.corpora.brackets import Node, parse_trees
from zp_hf.corpora.trees import read_tree


def parse(text):
    return list(parse_trees(text, "a.psd"))


def test_comments_may_hold_brackets():
    assert parse(";; (note\n(TOP (COMMENT {a ) b}) (N 本)) ;; )\n") == [Node("TOP", [Node("N", ["本"])])]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (tree(2).replace("た))", "た)"), "line 2: the tree that starts here lacks 1 closing"),
        (tree(2).replace("JP))", "JP)"), "line 2: the tree that starts here lacks 1 closing"),
        ("( (IP-MAT (VB 走る\n", "line 2: the tree that starts here lacks 3 closing"),
        (tree(2).replace("(VB", "\n)(VB"), r"line 3: the tree that starts on line 2 has one '\)' too many"),
        (tree(2) + ")", r"line 3: the tree that starts on line 2 has one '\)' too many"),
        (tree(2)[1:], r"line 2: the tree that starts on line 2 has one '\)' too many"),
        ("My treebank\n", "line 2: 'My' stands outside any tree"),
        ("(X " * 201, "line 2: this tree is over 200 levels deep"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_unbalanced_tree_gives_file_line_and_cause(second, message, newline):
    with pytest.raises(ZpError, match=f"a.psd, {message}"):
        parse((tree(1) + second + tree(3)).replace("\n", newline))


def test_faults_in_two_trees_do_not_cancel_out():
    with pytest.raises(ZpError, match="line 1"):
        parse(tree(1).replace("た))", "た)") + tree(2) + ")")


@given(
    st.lists(
        st.sampled_from(["(", ")", "(IP-MAT", "(CP-IMP", "(NP-PRD", "(VB", "(ID", "(NP-SBJ", "*pro*", "見", ";;", "\n"])
    )
)
def test_any_text_gives_sound_documents_or_a_message(tokens):
    text = " ".join(tokens)
    try:
        nodes = parse(text + ")" * (text.count("(") - text.count(")")))
    except ZpError as error:
        assert str(error).startswith("a.psd, line ")
    else:
        for node in nodes:
            read_tree(node, "id").document.check()
