"""Score arguments on a KNP corpus with cohesion-tools, the scorer behind published figures."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from cohesion_tools.evaluators.pas import PASAnalysisEvaluator
from rhoknp.cohesion import EndophoraArgument, ExophoraArgument, ExophoraReferent, Pas, Predicate

from zp_hf.corpora.knp import EXOPHORS, KnpSource, KnpText
from zp_hf.document import Case, Document
from zp_hf.evaluation.arguments import Counts, argument_measures

_ANALYSES = {"omitted": ("zero_endophora", "exophora"), "direct": ("overt", "dep")}
_COUNTS = {"right": "tp", "answered": "tp_fp", "total": "tp_fn"}
_REFERENTS = {exophor: referent.value for referent, exophor in EXOPHORS.items()}


def score_with_cohesion(gold: Sequence[KnpSource], predicted: Sequence[Document]) -> dict[str, float]:
    """Give the keys of `argument_measures`. The gold dependencies decide whether a predicted argument is omitted."""
    counts: Counts = Counter()
    for source, document in zip(gold, predicted, strict=True):
        answers = _with_answers(source.parse(), document)
        truth = source.parse()  # last, so that rhoknp's entities are gold's
        targets = {phrase.global_index for phrase, _ in truth.predicates}

        def is_target(predicate: Predicate, targets: set[int] = targets) -> bool:
            return predicate.base_phrase.global_index in targets

        table = PASAnalysisEvaluator(EXOPHORS, [case.value for case in Case], is_target).run(
            answers.parsed, truth.parsed
        )
        for case, row in table.to_dict("index").items():
            for kind, analyses in _ANALYSES.items():
                for name, field in _COUNTS.items():
                    counts[kind, Case(case), name] += sum(getattr(row[analysis], field) for analysis in analyses)
    return argument_measures(counts)


def _with_answers(text: KnpText, document: Document) -> KnpText:
    """Replace the annotation by the prediction: a predicate by where it starts, and an argument by where it ends."""
    phrases, starts = text.parsed.base_phrases, [extent.start for extent in text.extents]
    for phrase in phrases:
        phrase.pas = Pas(Predicate(phrase))
    heads = {predicate.start: phrase for phrase, predicate in text.predicates}
    for predicate in document.predicates:
        # A found predicate may take in a compound that ends in gold's.
        covered = next(filter(None, map(heads.get, range(predicate.start, predicate.end))), None)
        pas = (covered or phrases[bisect_right(starts, predicate.start) - 1]).pas
        for argument in (predicate.arguments or []) if pas.is_empty() else []:
            if argument.end is not None:
                phrase = phrases[bisect_right(starts, argument.end - 1) - 1]
                pas.add_argument(EndophoraArgument(argument.case.value, phrase, pas.predicate))
            elif argument.exophor is not None:
                pas.add_argument(
                    ExophoraArgument(argument.case.value, ExophoraReferent(_REFERENTS[argument.exophor]), 0)
                )
    return text
