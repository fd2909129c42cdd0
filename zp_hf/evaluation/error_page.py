"""An HTML page of gold beside predicted, for each wrong answer. It filters by error kind, with no scripts."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from jinja2 import Environment, PackageLoader

from zp_hf.corpora.rows import Row
from zp_hf.evaluation.pronouns import Verdict
from zp_hf.evaluation.report import Outcome


def error_page(outcomes: Sequence[Outcome]) -> str:
    """The page holds corpus text, so the corpus's terms apply to it."""
    wrong = [outcome for outcome in outcomes if outcome.error]
    templates = Environment(loader=PackageLoader("zp_hf.evaluation", "."), autoescape=True)
    kinds = Counter(outcome.error for outcome in wrong).most_common()
    return templates.get_template("error_page.html").render(wrong=wrong, kinds=kinds, total=len(outcomes), parts=_parts)


def _parts(row: Row, answer: Verdict) -> list[str]:
    """Cut the sentence at the edges of the clause and of the predicate."""
    start, end = row["predicate_start"], row["predicate_start"] + len(row["question"])
    clause = answer.clause
    if clause and not clause.start <= start < end <= clause.end:  # the plain query may answer with any span
        start = end = clause.start
    edges = [0, clause.start if clause else start, start, end, clause.end if clause else end, len(row["context"])]
    return [row["context"][first:last] for first, last in pairwise(edges)]
