"""Run a model of either architecture, from torch or from an export, over Documents."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from zp_hf.decoding.codec import Codec
from zp_hf.document import Document
from zp_hf.encoding.batching import Batch, within_budget
from zp_hf.errors import ZpError

CPU_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Annotator:
    """`run` takes a batch from the codec, and gives each window's reduced numbers. `workers` threads call it."""

    codec: Codec[Any]
    run: Callable[[Batch], list[Any]]
    batch_tokens: int = CPU_BATCH_TOKENS
    workers: int = 1

    def __call__(self, documents: Sequence[Document], given: bool) -> list[Document]:
        """Answer for the documents' own predicates if they are `given`, or else find them."""
        if not given and "predicates" not in self.codec.layers:
            raise ZpError(
                "this model answers only for given predicates. Pass predicates=[(start, end), …], or use an analyser "
                "that was trained on a treebank, such as --source @keyaki."
            )
        windows = self.codec.windows(documents)
        outputs = iter(self.outputs(list(chain.from_iterable(windows)), given))
        return [
            self.codec.annotate(document, own, list(islice(outputs, len(own))), given)
            for document, own in zip(documents, windows, strict=True)
        ]

    def outputs(self, windows: Sequence[Any], given: bool = True) -> list[Any]:
        """Run the windows in batches of like length, and give the outputs in the windows' order."""

        def run(batch: list[int]) -> list[Any]:
            chosen = [windows[index] for index in batch]
            return list(map(self.codec.decode, chosen, self.run(self.codec.collate(chosen, given, targets=False))))

        batches = list(within_budget([len(window) for window in windows], self.batch_tokens))[::-1]
        with ThreadPoolExecutor(self.workers) as pool:
            results = (pool.map if min(self.workers, len(batches)) > 1 else map)(run, batches)
            outputs = dict(zip(chain(*batches), chain(*results), strict=True))
        return [outputs[index] for index in range(len(windows))]
