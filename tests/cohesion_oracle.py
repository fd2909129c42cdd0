"""Score arguments with cohesion-tools itself, to check zp_hf's scorer against."""

from bisect import bisect_right
from collections import Counter

import rhoknp
from cohesion_tools.evaluators.bridging import BridgingReferenceResolutionEvaluator
from cohesion_tools.evaluators.coreference import CoreferenceResolutionEvaluator
from cohesion_tools.evaluators.pas import PASAnalysisEvaluator
from rhoknp.cohesion import EndophoraArgument, ExophoraArgument, ExophoraReferent, Pas, Predicate

from zp_hf.corpora.knp import EXOPHORS
from zp_hf.evaluation.counting import referent_of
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


def count_nouns_with_cohesion(sources, written):
    """Give the precision and the recall of event nouns, bridging and coreference, from KNP texts with answers."""
    counts = Counter()
    referents = [referent for referent, name in EXOPHORS.items() if name in BASIC.exophors]
    for source, text in zip(sources, written, strict=True):
        gold = source.parse().document()
        events = {referent_of(gold, noun.end): noun.event for noun in gold.nouns}
        answers, truth = rhoknp.Document.from_knp(text), rhoknp.Document.from_knp(source.text)

        def is_of(kind, events=events):
            return lambda own: events.get(getattr(own, "base_phrase", own).global_index) in kind

        evaluators = [
            PASAnalysisEvaluator(referents, BASIC.cases, is_of([True])),
            BridgingReferenceResolutionEvaluator(referents, ["ノ"], is_of([False])),
            CoreferenceResolutionEvaluator(referents, is_of([True, False])),
        ]
        for number, evaluator in enumerate(evaluators):
            for cell in evaluator.run(answers, truth).to_numpy().flat:
                counts.update({(number, field): getattr(cell, field) for field in ("tp", "tp_fp", "tp_fn")})
    return [counts[n, "tp"] / max(1, counts[n, over]) for n in range(3) for over in ("tp_fp", "tp_fn")]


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
