"""Group windows into batches, and pad them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Arrays = dict[str, NDArray[Any]]

IGNORED = -100
"""The target that cross-entropy skips."""


def pad(
    examples: Sequence[Mapping[str, ArrayLike]], padding: Mapping[str, int], multiples: Mapping[str, int] | None = None
) -> Arrays:
    """Stack each field of the examples, padding every axis with its value in `padding`, or else with 0.

    A field's last axis is rounded up to its value in `multiples`.
    """
    batch = {}
    for name in examples[0]:
        arrays = [np.asarray(example[name]) for example in examples]
        shape = [max(1, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
        if multiples and name in multiples:
            shape[-1] += -shape[-1] % multiples[name]
        kind = arrays[0].dtype if arrays[0].dtype in (np.float32, np.bool_) else np.int64
        batch[name] = np.full((len(arrays), *shape), padding.get(name, 0), kind)
        for row, array in enumerate(arrays):
            corner: tuple[Any, ...] = (row, *map(slice, array.shape))
            batch[name][corner] = array
    return batch


def within_budget(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Deal indices into batches of like length that hold at most this many tokens, padding included, or one window."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
