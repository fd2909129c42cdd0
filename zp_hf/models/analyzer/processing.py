"""Encode Documents for the analyser, and decode its answers. Each head does so for its own layer."""

from collections.abc import Iterable, Sequence, Set
from typing import Any

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED, Arrays, pad
from zp_hf.encoding.windows import Window, WindowMaker
from zp_hf.errors import ZpError
from zp_hf.models.analyzer.heads.arguments_processing import ArgumentProcessor
from zp_hf.models.analyzer.heads.clause_processing import ClauseProcessor
from zp_hf.models.analyzer.heads.predicates_processing import PredicateProcessor
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.heads.pronouns_processing import PronounProcessor
from zp_hf.models.analyzer.tags import find_predicates
from zp_hf.models.processing import Runtime, SentenceProcessor, Threshold
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.schema import BASIC
from zp_hf.spans import Span

HEAD_PROCESSORS: dict[str, type[HeadProcessor]] = {
    head.layer: head for head in (PredicateProcessor, ClauseProcessor, ArgumentProcessor, PronounProcessor)
}
"""By layer, in the order in which the heads run."""


def heads_of(settings: AnalyzerSettings) -> list[str]:
    """Name a model's heads in the order in which they run."""
    if unknown := set(settings.heads) - set(HEAD_PROCESSORS):
        raise ZpError(
            f"there is no head {min(unknown)!r}. Choose among {', '.join(HEAD_PROCESSORS)}, or upgrade zp_hf."
        )
    return [name for name in HEAD_PROCESSORS if name in settings.heads]


def heads_for(documents: Sequence[Document]) -> list[str]:
    """Name the heads for a model of these documents: those of identification, and any others that they teach."""
    heads = {name: head(AnalyzerSettings()) for name, head in HEAD_PROCESSORS.items()}
    always = ("predicates", "clause", "zero_pronouns")
    return [name for name, head in heads.items() if name in always or any(map(head.is_taught_by, documents))]


class AnalyzerProcessor(SentenceProcessor):
    """A window's output is each head's values, by layer."""

    settings: AnalyzerSettings

    def __init__(self, tokenizer: Any, settings: AnalyzerSettings) -> None:
        super().__init__(tokenizer, settings)
        self.labels = BASIC.plus(*settings.labels)
        self.maker = WindowMaker(self.tokenize, settings.max_seq_length, settings.context_length, settings.overlap)
        self._heads = {name: HEAD_PROCESSORS[name](settings) for name in heads_of(settings)}
        # On a CPU, each new shape of a bf16 product compiles and caches a kernel, which costs training time and memory.
        by_character = ["char_tokens", "char_ids", "char_places", "char_sentences"]
        by_character += (name for head in self._heads.values() for name in head.by_character)
        self._multiples = dict.fromkeys(("input_ids", "attention_mask"), 8) | dict.fromkeys(by_character, 32)

    @property
    def layers(self) -> Set[str]:
        trained = self.settings.trained_layers
        return {name for name in self._heads if trained is None or name in trained}

    def prepare_to_learn(self, documents: Sequence[Document]) -> None:
        taught = {name for name, head in self._heads.items() if any(map(head.is_taught_by, documents))}
        self.settings.trained_layers = sorted(taught.union(self.settings.trained_layers or ()))
        argued = {a.case for document in documents for p in document.predicates for a in p.arguments or ()}
        if "arguments" in taught and (unseen := set(self.labels.cases) - argued - set(BASIC.cases)):
            raise ZpError(f"no training document has the case {min(unseen)}. Leave it out of the cases, or add data.")

    def count(self, documents: Iterable[Document]) -> int:
        names = [name for name in self._heads if name != "predicates"]
        return sum(any(getattr(p, name) is not None for name in names) for d in documents for p in d.predicates)

    def collate(self, windows: Sequence[Window], given: bool = True, targets: bool = True) -> Arrays:
        examples = [self.maker.inputs(window) for window in windows]
        padding = {"input_ids": self.tokenize.padding, "char_sentences": -1, "predicates": -1}
        for window, example in zip(windows, examples, strict=True) if given else ():
            example["predicates"] = window.predicate_positions()
            for head in self._heads.values() if targets else ():
                example |= (own := head.targets(window))
                padding |= dict.fromkeys(own, IGNORED)
        return pad(examples, padding, self._multiples if given and targets else None)

    def run(self, runtime: Runtime, batch: Arrays) -> Arrays:
        """Read the text, find its predicates unless they are given, and then answer for each."""
        batch = batch | runtime.run("read", batch)
        if "predicates" not in batch:
            batch["predicates"] = find_predicates(
                batch["tag_logits"], batch["char_sentences"], self.settings.search_tags
            )
        return {"predicates": batch["predicates"]} | runtime.run("answer", batch)

    def decode(self, window: Window, arrays: Arrays) -> dict[str, list[Any]]:
        offsets = window.excerpts[0].offsets().tolist()
        firsts = arrays["predicates"][:, 0]
        firsts = firsts[firsts >= 0]
        entries = {name: array[: len(firsts)].tolist() for name, array in arrays.items()}
        values: dict[str, list[Any]] = {name: [] for name in self.layers}
        for excerpt, piece, position in window.placed():
            low, high = firsts.searchsorted([position, position + piece.span.end - piece.span.start]).tolist()
            if low < high and not piece.is_context:
                own = {name: entry[low:high] for name, entry in entries.items()}
                spans = [Span(offsets[first], offsets[last] + 1) for first, last in own["predicates"]]
                found = Found(excerpt.document.text, offsets, piece.sentence, spans, own)
                for name, decoded in values.items():
                    decoded += self._heads[name].decode(found)
        return values

    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        layers = self.layers - {"predicates"} if given else self.layers
        for name, head in self._heads.items():
            if name in layers:
                document = head.annotate(document, [value for output in outputs for value in output[name]], threshold)
        return document
