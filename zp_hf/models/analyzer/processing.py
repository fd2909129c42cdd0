"""Encode Documents for the analyser, and decode its answers. Each head does so for its own layer."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence, Set
from typing import Any

from msgspec.structs import replace

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED, Arrays, pad
from zp_hf.encoding.window_maker import WindowMaker
from zp_hf.encoding.windows import Window
from zp_hf.errors import ZpError
from zp_hf.models.analyzer.heads.arguments_processing import ArgumentProcessor, NounProcessor
from zp_hf.models.analyzer.heads.clause_processing import ClauseProcessor
from zp_hf.models.analyzer.heads.mentions_processing import EntityProcessor, MentionProcessor
from zp_hf.models.analyzer.heads.predicates_processing import PredicateProcessor
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.heads.pronouns_processing import PronounProcessor
from zp_hf.models.analyzer.lessons import Lesson
from zp_hf.models.analyzer.tags import find_mentions, find_predicates
from zp_hf.models.processing import Runtime, SentenceProcessor, Threshold
from zp_hf.models.settings import AnalyzerSettings
from zp_hf.schema import BASIC
from zp_hf.spans import Predicate, Span

HEAD_PROCESSORS: dict[str, type[HeadProcessor]] = {
    head.layer: head
    for head in (
        PredicateProcessor,
        ClauseProcessor,
        MentionProcessor,
        EntityProcessor,
        NounProcessor,
        ArgumentProcessor,
        PronounProcessor,
    )
}
"""By layer, in the order in which the heads run."""
ANCHORS = ("predicates", "mentions")


def heads_of(settings: AnalyzerSettings) -> list[str]:
    """Name a model's heads in the order in which they run."""
    if unknown := set(settings.heads) - set(HEAD_PROCESSORS):
        raise ZpError(
            f"there is no head {min(unknown)!r}. Choose among {', '.join(HEAD_PROCESSORS)}, or upgrade zp_hf."
        )
    return [name for name in HEAD_PROCESSORS if name in settings.heads]


def heads_for(documents: Sequence[Document], wanted: Iterable[str]) -> list[str]:
    """Name the heads for a model of these documents: those of identification, and the wanted ones that they teach."""
    settings = AnalyzerSettings(heads=list(wanted))
    heads = {"predicates", "clause", "zero_pronouns"}
    heads.update(
        name for name in heads_of(settings) if any(map(HEAD_PROCESSORS[name](settings).is_taught_by, documents))
    )
    heads.update(HEAD_PROCESSORS[name].anchors for name in list(heads))
    return [name for name in HEAD_PROCESSORS if name in heads]


class AnalyzerProcessor(SentenceProcessor):
    """A window's output is each head's values, by layer."""

    settings: AnalyzerSettings

    def __init__(self, tokenizer: Any, settings: AnalyzerSettings) -> None:
        super().__init__(tokenizer, settings)
        self.labels = BASIC.plus(*settings.labels)
        lengths = settings.max_seq_length, settings.context_length, settings.overlap
        self.maker = WindowMaker(self.tokenize, *lengths, settings.reach)
        self._heads = {name: HEAD_PROCESSORS[name](settings) for name in heads_of(settings)}
        # On a CPU, each new shape of a bf16 product compiles and caches a kernel, which costs training time and memory.
        by_character = ["char_tokens", "char_ids", "char_places", "char_sentences"]
        by_character += (name for head in self._heads.values() for name in head.by_character)
        self._multiples = dict.fromkeys(("input_ids", "attention_mask"), 8) | dict.fromkeys(by_character, 32)

    @property
    def layers(self) -> Set[str]:
        trained = self.settings.trained_layers
        return {name for name in self._heads if trained is None or name in trained}

    @property
    def knows_speakers(self) -> bool:
        return self.settings.trained_layers is None or "turns" in self.settings.trained_layers

    def prepare_to_learn(self, documents: Sequence[Document]) -> None:
        taught = {name for name, head in self._heads.items() if any(map(head.is_taught_by, documents))}
        taught |= {"turns"} if any(document.turns for document in documents) else set()
        argued = {a.case for document in documents for p in document.predicates for a in p.arguments or ()}
        known, unseen = self.settings.trained_layers or (), set(self.labels.cases) - argued - set(BASIC.cases)
        if unseen and "arguments" in taught and "arguments" not in known:
            raise ZpError(f"no training document has the case {min(unseen)}. Leave it out of the cases, or add data.")
        self.settings.trained_layers = sorted(taught.union(known))

    def count(self, documents: Iterable[Document]) -> int:
        names = [name for name in self._heads if name in Predicate.__struct_fields__]
        return sum(any(getattr(p, name) is not None for name in names) for d in documents for p in d.predicates)

    def collate(self, windows: Sequence[Window], given: bool = True, targets: bool = True) -> Arrays:
        examples = [self.maker.inputs(window) for window in windows]
        padding = {"input_ids": self.tokenize.padding, "char_sentences": -1, "predicates": -1, "mentions": -1}
        for window, example in zip(windows, examples, strict=True) if given else ():
            example["predicates"] = window.predicate_positions()
            example |= {"mentions": window.mention_positions()} if "mentions" in self._heads else {}
            for head in self._heads.values() if targets else ():
                example |= (own := head.targets(window))
                padding |= dict.fromkeys(own, IGNORED)
        return pad(examples, padding, self._multiples if given and targets else None)

    def run(self, runtime: Runtime, batch: Arrays) -> Arrays:
        """Read the text, find its predicates and nouns unless they are given, and then answer for each."""
        batch = batch | runtime.run("read", batch)
        if "predicates" not in batch:
            batch["predicates"] = find_predicates(
                batch["tag_logits"], batch["char_sentences"], self.settings.search_tags
            )
        if "mentions" in self._heads:
            batch["mentions"] = find_mentions(batch["mention_logits"], batch["char_sentences"], batch.get("mentions"))
        return {name: batch[name] for name in ANCHORS if name in batch} | runtime.run("answer", batch)

    def decode(self, window: Window, arrays: Arrays) -> dict[str, list[Any]]:
        document, offsets = window.excerpts[0].document, window.excerpts[0].offsets().tolist()
        values: dict[str, list[Any]] = {name: [] for name in self.layers}
        for anchors in (name for name in ANCHORS if name in arrays):
            firsts, lasts = arrays[anchors][arrays[anchors][:, 0] >= 0].T.tolist()
            starts = arrays["mention_starts"].tolist() if anchors == "mentions" else firsts
            for _, piece, position in window.placed():
                low, high = (bisect_left(firsts, position + size) for size in (0, piece.span.end - piece.span.start))
                if low < high and not piece.is_context:
                    spans = [Span(offsets[starts[n]], offsets[lasts[n]] + 1) for n in range(low, high)]
                    own = {name: array[low:high] for name, array in arrays.items()}
                    found = Found(document.text, offsets, piece.sentence, spans, own, isinstance(document, Lesson))
                    for name in (name for name in values if self._heads[name].anchors == anchors):
                        values[name] += self._heads[name].decode(found)
        return values

    def annotate(self, document: Document, outputs: Sequence[Any], given: bool, threshold: Threshold) -> Document:
        layers = self.layers - {"predicates"} if given else self.layers
        for name, head in self._heads.items():
            if name in layers:
                document = head.annotate(document, [value for output in outputs for value in output[name]], threshold)
        prose, conversation = (self.settings.thresholds.get(name, {}) for name in ("prose", "conversation"))
        return replace(document, thresholds=prose | (conversation if document.turns else {}) or None)
