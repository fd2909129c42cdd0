"""The targets of the heads that choose, for each of some cases, nothing, an exophor or a phrase."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from zp_hf.encoding.batching import IGNORED
from zp_hf.models.analyzer.lessons import Chances

UNKNOWN = 0
"""Stands in a row for a case that teaches nothing."""


class ChoiceTargets:
    """Gathers a window's `rows`: one for each predicate or noun, with a number from `listed` for each case."""

    def __init__(self, exophors: Sequence[str], cases: int) -> None:
        self._outside = {answer: index for index, answer in enumerate([None, *exophors])}
        self._cases = cases
        self._lists: list[list[tuple[int, float]]] = [[]]
        self.rows: list[list[int]] = []

    def listed(self, chances: Chances, positions: Mapping[int, int]) -> int:
        """Note the answers of a case that the window offers. With chances of 0, as in gold data, any will do."""
        choices = {}
        for answer, chance in chances:
            if isinstance(answer, int):
                if answer - 1 in positions:
                    choices[len(self._outside) + positions[answer - 1]] = chance
            elif answer in self._outside:
                choices[self._outside[answer]] = chance
        self._lists.append(list(choices.items()))
        return len(self._lists) - 1

    def arrays(self, prefix: str) -> dict[str, ArrayLike]:
        """Give each case's right choices, which count nothing, the exophors and the positions, and their chances."""
        width = max(1, *map(len, self._lists))
        table = np.array([own + [(IGNORED, 0)] * (width - len(own)) for own in self._lists], np.float32)
        chosen = table[np.array(self.rows, np.int64).reshape(-1, self._cases)]
        return {f"{prefix}_right": chosen[..., 0].astype(np.int64), f"{prefix}_chances": chosen[..., 1]}
