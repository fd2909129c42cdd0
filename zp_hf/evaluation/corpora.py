"""Score a model, or its saved predictions, on one split of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from zp_hf.answers import Answer
from zp_hf.corpora.corpus import Corpus, Format
from zp_hf.corpora.rows import to_rows
from zp_hf.corpora.splits import CONFIGS
from zp_hf.decoding.annotator import Annotator
from zp_hf.decoding.passages import PassageCodec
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


class Scored(NamedTuple):
    """Scores, and the zero pronoun answers behind them, if there are any."""

    scores: dict[str, float]
    answers: list[Answer]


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

    def _answers(self, annotator: Annotator) -> list[Answer]:
        """Give the model's zero pronouns for each row, or none if it or the corpus lacks that layer."""
        codec = annotator.codec
        if not self.row_ids or "zero_pronouns" not in codec.layers:
            return []
        windows = codec.labelled_windows(self.gold if isinstance(codec, PassageCodec) else to_rows(self.gold))
        return evaluate_windows(codec, windows, annotator.outputs(windows)).answers

    def with_given_predicates(self, annotator: Annotator, save: Path | None = None) -> Scored:
        """Score the model. `save` gets its zero pronouns if there are those, or else its arguments."""
        answers = self._answers(annotator)
        scores = score_by_head(self.gold, answers) if answers else {}
        if save and answers:
            write_predictions(save, self.row_ids, answers)
        if _has_arguments(self.gold) and "arguments" in annotator.codec.layers:
            blank = [replace(d, predicates=[replace(p, arguments=None) for p in d.predicates]) for d in self.gold]
            predicted = annotator(blank, given=True)
            scores |= self._score_arguments(predicted)
            if save and scores and not answers:
                write_arguments(save, predicted)
        if not scores:
            raise ZpError(f"{self.corpus.source.place} has no layer that this model predicts. Give another --source.")
        return Scored(scores, answers)

    def from_raw_text(self, annotator: Annotator) -> dict[str, float]:
        """Score the model on the bare texts."""
        predicted = annotator([self._bare(document) for document in self.gold], given=False)
        scores = score_documents(self.gold, predicted) if self.row_ids else {}
        if arguments := self._score_arguments(predicted):
            is_whole = all(p.known_cases is None for document in self.gold for p in document.predicates)
            scores |= arguments | (score_restoration(self.gold, predicted) if is_whole else {})
        return scores

    def _bare(self, gold: Document) -> Document:
        sentences = split_sentences(gold.text)
        if CONFIGS[self.corpus.config].by_sentence:  # most of a passage is then in other splits, and is not scored
            scored = {offset for sentence in gold.sentences for offset in range(sentence.start, sentence.end)}
            sentences = [found for found in sentences if not scored.isdisjoint(range(found.start, found.end))]
        return Document(gold.id, gold.text, sentences)

    def saved(self, path: Path) -> Scored:
        """Score a predictions file of either kind."""
        if holds_arguments(path):
            return Scored(self._score_arguments(read_arguments(path, self.gold)), [])
        answers = list(read_predictions(path, self.row_ids).values())
        return Scored(score_by_head(self.gold, answers), answers)

    def _score_arguments(self, predicted: Sequence[Document]) -> dict[str, float]:
        if not (_has_arguments(self.gold) and _has_arguments(predicted)):
            return {}
        scores = score_document_arguments(self.gold, predicted)
        if self.corpus.format == Format.KNP:
            scores |= score_with_cohesion(self.corpus.knp[self.split], predicted)
        return scores


def _has_arguments(documents: Sequence[Document]) -> bool:
    return any(predicate.arguments is not None for document in documents for predicate in document.predicates)
