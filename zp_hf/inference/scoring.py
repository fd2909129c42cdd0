"""Run a saved model over gold Documents, for `zp-hf evaluate`."""

import tempfile
from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from zp_hf.answers import Answer
from zp_hf.corpora.rows import to_rows
from zp_hf.document import Document
from zp_hf.evaluation.metrics import score_documents
from zp_hf.inference.pipeline import ZeroPronounPipeline
from zp_hf.models import ZeroPronounAnalyzer, ZeroPronounModel
from zp_hf.training.arguments import ZeroPronounTrainingArguments
from zp_hf.training.trainer import ZeroPronounTrainer


def answer_given_predicates(
    model: ZeroPronounModel, tokenizer: PreTrainedTokenizerBase, documents: Sequence[Document]
) -> list[Answer]:
    """Answer for each labelled predicate, just as the trainer does at the end of a run."""
    data = documents if isinstance(model, ZeroPronounAnalyzer) else to_rows(documents)
    with tempfile.TemporaryDirectory() as scratch:
        args = ZeroPronounTrainingArguments(scratch, eval_strategy="no", disable_tqdm=True)
        return ZeroPronounTrainer(model, args, processing_class=tokenizer).predict(data).predictions


def score_from_raw_text(
    model: ZeroPronounModel, tokenizer: PreTrainedTokenizerBase, documents: Sequence[Document]
) -> dict[str, float]:
    """Score the pipeline on the bare texts, with the prefix `raw_text_`. The QA model cannot, and gets no scores."""
    if not isinstance(model, ZeroPronounAnalyzer):
        return {}
    analyze = ZeroPronounPipeline(model=model, tokenizer=tokenizer)
    scores = score_documents(documents, [analyze(document.text) for document in documents])
    return {f"raw_text_{name}": value for name, value in scores.items()}
