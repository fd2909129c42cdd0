"""Score a model, or its saved predictions, on one split of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from zp_hf.corpora.corpus import Corpus, Format
from zp_hf.corpora.rows import to_rows
from zp_hf.decoding.analyzer import AnalyzerCodec
from zp_hf.decoding.annotator import Annotator
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.evaluation.arguments import score_document_arguments
from zp_hf.evaluation.cohesion import score_with_cohesion
from zp_hf.evaluation.metrics import score_by_head, score_documents
from zp_hf.evaluation.predictions import (
    holds_arguments,
    read_arguments,
    read_predictions,
    write_arguments,
    write_predictions,
)
from zp_hf.evaluation.restoration import score_restoration
from zp_hf.evaluation.windows import evaluate_windows
from zp_hf.sentences import split_sentences


@dataclass(frozen=True)
class Benchmark:
    """Each score is given for the layers that both the corpus and the model have."""

    corpus: Corpus
    split: str

    @cached_property
    def gold(self) -> list[Document]:
        return self.corpus.documents(self.split)

    @cached_property
    def row_ids(self) -> list[str]:
        return [row["id"] for row in to_rows(self.gold)]

    def with_given_predicates(self, annotator: Annotator, save: Path | None = None) -> dict[str, float]:
        """Score the model. `save` gets its zero pronouns if the corpus has those, or else its arguments."""
        scores: dict[str, float] = {}
        codec = annotator.codec
        if self.row_ids and (not isinstance(codec, AnalyzerCodec) or codec.knows("zero_pronouns")):
            windows = codec.labelled_windows(self.gold if isinstance(codec, AnalyzerCodec) else to_rows(self.gold))
            answers = evaluate_windows(codec, windows, annotator.reduced(windows)).answers
            scores |= score_by_head(self.gold, answers)
            if save:
                write_predictions(save, self.row_ids, answers)
        if _has_arguments(self.gold):
            blank = [replace(d, predicates=[replace(p, arguments=None) for p in d.predicates]) for d in self.gold]
            predicted = annotator(blank, given=True)
            scores |= self._score_arguments(predicted)
            if save and scores and not self.row_ids:
                write_arguments(save, predicted)
        if not scores:
            raise ZpError(f"{self.corpus.source.place} has no layer that this model predicts. Give another --source.")
        return scores

    def from_raw_text(self, annotator: Annotator) -> dict[str, float]:
        """Score the model on the bare texts."""
        predicted = annotator([Document(d.id, d.text, split_sentences(d.text)) for d in self.gold], given=False)
        scores = score_documents(self.gold, predicted) if self.row_ids else {}
        if arguments := self._score_arguments(predicted):
            is_whole = all(p.known_cases is None for document in self.gold for p in document.predicates)
            scores |= arguments | (score_restoration(self.gold, predicted) if is_whole else {})
        return scores

    def saved(self, path: Path) -> dict[str, float]:
        """Score a predictions file of either kind."""
        if holds_arguments(path):
            return self._score_arguments(read_arguments(path, self.gold))
        return score_by_head(self.gold, list(read_predictions(path, self.row_ids).values()))

    def _score_arguments(self, predicted: Sequence[Document]) -> dict[str, float]:
        if not (_has_arguments(self.gold) and _has_arguments(predicted)):
            return {}
        scores = score_document_arguments(self.gold, predicted)
        if self.corpus.format == Format.KNP:
            scores |= score_with_cohesion(self.corpus.knp[self.split], predicted)
        return scores


def _has_arguments(documents: Sequence[Document]) -> bool:
    return any(predicate.arguments is not None for document in documents for predicate in document.predicates)
