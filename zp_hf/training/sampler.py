"""Order training examples so that little padding is needed."""

from collections.abc import Iterator, Sequence

import numpy as np
from torch.utils.data import Sampler

_BATCHES_SORTED_TOGETHER = 100


class LengthBatchSampler(Sampler[int]):
    """Shuffles, but puts examples of about one length into each run of `batch_size`.

    The order depends only on the seed and the epoch, not on torch's global random state as that of transformers'
    `LengthGroupedSampler` does. So a resumed run sees the batches that the broken one had left.
    """

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self._lengths = np.array(lengths)
        self._batch_size = batch_size
        self._seed = seed
        self._epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __len__(self) -> int:
        return len(self._lengths)

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self._seed, self._epoch])
        order = random.permutation(len(self))
        whole = len(self) - len(self) % self._batch_size
        pools = np.arange(whole) // (self._batch_size * _BATCHES_SORTED_TOGETHER)
        by_length = order[np.lexsort((self._lengths[order[:whole]], pools))]
        yield from random.permutation(by_length.reshape(-1, self._batch_size)).ravel().tolist()
        yield from order[whole:].tolist()
