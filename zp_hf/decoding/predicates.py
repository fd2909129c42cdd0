"""From the tagger's scores to predicates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from zp_hf.encoding.targets import INSIDE, OUTSIDE


def find_predicates(tag_logits: NDArray[Any], char_sentences: NDArray[Any]) -> NDArray[np.int64]:
    """Give the first and last position of each run of predicate tags, padded with -1. No run leaves its sentence."""
    tags = np.where(char_sentences < 0, OUTSIDE, tag_logits.argmax(axis=2))
    tagged = tags != OUTSIDE
    joined = (tags[:, 1:] == INSIDE) & tagged[:, :-1] & (char_sentences[:, 1:] == char_sentences[:, :-1])
    edges = [tagged & ~np.pad(joined, ((0, 0), side)) for side in ((1, 0), (0, 1))]
    counts = edges[0].sum(axis=1)
    found = np.full((len(tags), max(1, counts.max()), 2), -1, np.int64)
    found[np.arange(found.shape[1]) < counts[:, None]] = np.stack([edge.nonzero()[1] for edge in edges], axis=1)
    return found
