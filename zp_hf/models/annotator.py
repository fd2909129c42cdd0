"""Run a model of any architecture, with torch or from an export, over Documents."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.encoding.batching import within_budget
from zp_hf.errors import ZpError
from zp_hf.models.processing import Processor, Runtime, Threshold


@dataclass(frozen=True)
class Annotator:
    """Turns Documents into Documents."""

    processor: Processor[Any]
    runtime: Runtime

    def __call__(self, documents: Sequence[Document], given: bool) -> list[Document]:
        """Answer for the documents' own predicates, nouns or questions if they are `given`, or else find them."""
        if not given and "predicates" not in self.processor.layers:
            raise ZpError(
                "this model answers only for given predicates. Pass predicates=[(start, end), …], or use an analyser "
                "that was trained on a treebank, such as --source @keyaki."
            )
        nouns = (document.mentions() if given else None for document in documents)
        asked = [document.unanswered() for document in documents]
        windows = self.processor.windows([replace(own, nouns=next(nouns)) for own in asked])
        outputs = self._outputs(list(chain.from_iterable(windows)), given)
        threshold = Threshold(self.processor.settings.null_threshold)
        return annotated(self.processor, asked, windows, outputs, given, threshold)

    def _outputs(self, windows: Sequence[Any], given: bool) -> list[Any]:
        """Run the windows in batches of like length, and give the outputs in the windows' order."""
        processor, runtime = self.processor, self.runtime

        def run(batch: list[int]) -> list[Any]:
            chosen = [windows[index] for index in batch]
            return processor.decode_batch(
                chosen, processor.run(runtime, processor.collate(chosen, given, targets=False))
            )

        batches = list(within_budget([len(window) for window in windows], runtime.batch_tokens))[::-1]
        with ThreadPoolExecutor(runtime.workers) as pool:
            results = (pool.map if min(runtime.workers, len(batches)) > 1 else map)(run, batches)
            outputs = dict(zip(chain(*batches), chain(*results), strict=True))
        return [outputs[index] for index in range(len(windows))]


def annotated(
    processor: Processor[Any],
    documents: Sequence[Document],
    windows: Sequence[Sequence[Any]],
    outputs: Iterable[Any],
    given: bool,
    threshold: Threshold,
) -> list[Document]:
    """Give each document the outputs of its own windows."""
    waiting = iter(outputs)
    pairs = zip(documents, windows, strict=True)
    return [processor.annotate(document, list(islice(waiting, len(own))), given, threshold) for document, own in pairs]
