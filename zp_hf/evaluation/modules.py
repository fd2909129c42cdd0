"""The metrics as `evaluate` modules. They need no network."""

from collections.abc import Sequence
from typing import Any

import evaluate
from datasets import Features, List, Value

from zp_hf.errors import ZpError
from zp_hf.evaluation.pronouns import Verdict, score_verdicts
from zp_hf.spans import Span

_CITATION = "岩田晟, 渡辺太郎, 永田昌明 (2021). 質問応答に基づく日本語ゼロ代名詞同定."


class _Module(evaluate.Metric):
    feature: Any

    def __init__(self, **kwargs: Any) -> None:
        # Results on disk leave a lock file behind, and are needed only to pool several processes.
        kwargs.setdefault("keep_in_memory", kwargs.get("num_process", 1) == 1)
        super().__init__(**kwargs)

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation=_CITATION,
            features=Features(predictions=self.feature, references=self.feature),
        )


class ZeroPronounDetection(_Module):
    """Detection precision, recall and F1, in the paper's form and the strict one.

    Each prediction and reference is a clause as `[start, end]`, or `[]` where there is no zero pronoun.
    """

    feature = List(Value("int64"))

    def _compute(self, predictions: Sequence[list[int]], references: Sequence[list[int]]) -> dict[str, float]:
        return score_verdicts(
            [*map(_verdict, references)], [*map(_verdict, predictions)], ["detection", "strict_detection"]
        )


class ZeroPronounIdentification(_Module):
    """Identification precision, recall and F1. Each prediction and reference is a label, such as `pro-SBJ`."""

    feature = Value("string")

    def _compute(self, predictions: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        gold, predicted = ([Verdict(None, label) for label in labels] for labels in (references, predictions))
        return score_verdicts(gold, predicted, ["identification"])


def _verdict(clause: list[int]) -> Verdict:
    if len(clause) not in (0, 2):
        raise ZpError(f"{clause} is no clause. Give [start, end], or [] where there is no zero pronoun.")
    return Verdict(Span(*clause) if clause else None, None)
