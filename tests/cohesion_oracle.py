"""Score arguments with cohesion-tools itself, to check zp_hf's scorer against."""

from bisect import bisect_right
from collections import Counter

import rhoknp
from cohesion_tools.evaluators.pas import PASAnalysisEvaluator
from rhoknp.cohesion import EndophoraArgument, ExophoraArgument, ExophoraReferent, Pas, Predicate

from zp_hf.corpora.knp import EXOPHORS
from zp_hf.schema import BASIC

_ANALYSES = {"omitted": ("zero_endophora", "exophora"), "direct": ("overt", "dep")}
_REFERENTS = {exophor: referent.value for referent, exophor in EXOPHORS.items()}


def count_with_cohesion(sources, predicted, labels=BASIC):
    """Give the precision and the recall of omitted and of direct arguments. Predicates are gold's."""
    counts = Counter()
    referents = [referent for referent, name in EXOPHORS.items() if name in labels.exophors]
    for source, document in zip(sources, predicted, strict=True):
        text = source.parse()
        answers, targets = _with_answers(text, document), {phrase.global_index for phrase, _ in text.predicates}
        truth = rhoknp.Document.from_knp(source.text)  # last, so that rhoknp's entities are gold's
        evaluator = PASAnalysisEvaluator(referents, labels.cases, lambda p, t=targets: p.base_phrase.global_index in t)
        for cells in evaluator.run(answers, truth).to_dict("index").values():
            for kind, analyses in _ANALYSES.items():
                for field in ("tp", "tp_fp", "tp_fn"):
                    counts[kind, field] += sum(getattr(cells[analysis], field) for analysis in analyses)
    return [counts[kind, "tp"] / max(1, counts[kind, over]) for kind in _ANALYSES for over in ("tp_fp", "tp_fn")]


def _with_answers(text, document):
    phrases, starts = text.parsed.base_phrases, [phrase.start for phrase in text.document().phrases]
    for phrase in phrases:
        phrase.pas = Pas(Predicate(phrase))
    for predicate in document.predicates:
        pas = phrases[bisect_right(starts, predicate.start) - 1].pas
        for argument in predicate.arguments:
            if argument.end is None:
                pas.add_argument(ExophoraArgument(argument.case, ExophoraReferent(_REFERENTS[argument.exophor]), 0))
            else:
                phrase = phrases[bisect_right(starts, argument.end - 1) - 1]
                pas.add_argument(EndophoraArgument(argument.case, phrase, pas.predicate))
    return text.parsed
