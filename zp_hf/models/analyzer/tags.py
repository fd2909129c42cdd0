"""From the tagger's scores to predicates and nouns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

OUTSIDE, FIRST, INSIDE = range(3)
"""The tags that say whether a character is part of a predicate."""


def find_predicates(tag_logits: NDArray[Any], char_sentences: NDArray[Any], search: bool = True) -> NDArray[np.int64]:
    """Give the first and last position of each predicate, padded with -1.

    With `search`, the tags are the most probable in which every predicate opens with a first tag and stays in its
    sentence. Without, each character takes its best tag, and a stray inside tag opens a predicate.
    """
    tags = np.where(char_sentences < 0, OUTSIDE, tag_logits.argmax(axis=2))
    may_go_on = np.pad((tags[:, :-1] != OUTSIDE) & (char_sentences[:, 1:] == char_sentences[:, :-1]), ((0, 0), (1, 0)))
    broken = (tags == INSIDE) & ~may_go_on  # in the other sentences, each character's best tag will do
    tags[broken] = FIRST
    for window, number in set(zip(broken.nonzero()[0], char_sentences[broken], strict=True)) if search else ():
        sentence = char_sentences[window] == number
        tags[window, sentence] = _best_tags(tag_logits[window, sentence].tolist())
    goes_on = np.pad(tags[:, 1:] == INSIDE, ((0, 0), (0, 1)))
    edges = (tags == FIRST, (tags != OUTSIDE) & ~goes_on)
    return _padded(edges)


def find_mentions(logits: NDArray[Any], char_sentences: NDArray[Any], given: NDArray[Any] | None) -> NDArray[np.int64]:
    """Give the last position of each noun twice, padded with -1. A window with `given` ones keeps those."""
    ends = (logits[..., 1] > logits[..., 0]) & (char_sentences >= 0)
    for window, positions in enumerate(() if given is None else given[..., 1]):
        if positions[0] >= 0:
            ends[window] = np.isin(np.arange(ends.shape[1]), positions)
    return _padded((ends, ends))


def _padded(edges: tuple[NDArray[np.bool_], NDArray[np.bool_]]) -> NDArray[np.int64]:
    counts = edges[0].sum(axis=1)
    found = np.full((len(counts), max(1, counts.max()), 2), -1, np.int64)
    found[np.arange(found.shape[1]) < counts[:, None]] = np.stack([edge.nonzero()[1] for edge in edges], axis=1)
    return found


def _best_tags(logits: list[list[float]]) -> list[int]:
    """The Viterbi search of one sentence."""
    totals = [[0.0, -np.inf, -np.inf]]
    for outside, first, inside in logits:
        best = max(totals[-1])
        totals.append([best + outside, best + first, max(totals[-1][FIRST:]) + inside])
    tags = [OUTSIDE]
    for scores in totals[:0:-1]:
        tags.append(max(range(FIRST if tags[-1] == INSIDE else OUTSIDE, len(scores)), key=scores.__getitem__))
    return tags[:0:-1]
