import re
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from zp_hf.models.analyzer.tags import find_predicates


def test_a_run_of_tags_ends_at_a_new_first_tag_or_sentence():
    tags = np.array([[1, 2, 1, 0, 1, 2, 1], [0, 0, 0, 0, 0, 1, 2]])
    sentences = np.array([[0, 0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 0, 0, -1]])
    found = find_predicates(np.eye(3)[tags], sentences).tolist()
    assert found == [[[0, 1], [2, 2], [4, 5], [6, 6]], [[5, 5], [-1, -1], [-1, -1], [-1, -1]]]


def test_a_sure_inside_tag_brings_in_a_doubtful_first_one():
    probabilities = np.array([[[0.9, 0.05, 0.05], [0.5, 0.4, 0.1], [0.05, 0.05, 0.9]]])
    assert find_predicates(np.log(probabilities), np.zeros((1, 3), int)).tolist() == [[[1, 2]]]


@given(st.integers(0, 10**6), st.lists(st.integers(1, 5), min_size=1, max_size=3))
def test_each_sentence_gets_the_best_of_all_its_sound_sequences(seed, lengths):
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    logits = np.random.default_rng(seed).normal(size=(len(sentences), 3))
    best = ""
    for length in lengths:
        sound = [tags for tags in map("".join, product("012", repeat=length)) if re.fullmatch("(0|12*)*", tags)]
        scores = [sum(logits[len(best) + place, int(tag)] for place, tag in enumerate(tags)) for tags in sound]
        best += sound[np.argmax(scores)]
    expected = [[run.start(), run.end() - 1] for run in re.finditer("12*", best)]
    assert find_predicates(logits[None], sentences[None]).tolist() == [expected or [[-1, -1]]]
