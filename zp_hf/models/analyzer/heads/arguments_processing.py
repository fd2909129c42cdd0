"""The targets and the answers of the heads that find the arguments of predicates and of nouns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from zp_hf.document import Document
from zp_hf.encoding.batching import IGNORED
from zp_hf.encoding.windows import Piece, Window
from zp_hf.japanese.voices import Voices
from zp_hf.models.analyzer.heads.choosing_processing import UNKNOWN, ChoiceTargets
from zp_hf.models.analyzer.heads.processing import Found, HeadProcessor
from zp_hf.models.analyzer.lessons import SETTLED, Beliefs, Lesson, beliefs_of
from zp_hf.models.processing import Threshold
from zp_hf.schema import BASIC, BRIDGING
from zp_hf.spans import Argument, Mention, Noun, Span

_HOPELESS = 0.5  # a probability of nothing that no sum of other choices can pass


class Choices(NamedTuple):
    """One case's best argument, and the best choices with their probabilities: exophors, and the ends of phrases."""

    best: Argument
    rivals: list[tuple[str | int, float]]
    none: float
    is_omitted: bool
    sentence: Span


class CaseProcessor(HeadProcessor):
    """The cases and the exophors are those of the settings, in their order."""

    prefix: ClassVar[str]

    @property
    def cases(self) -> list[str]:
        return self.settings.cases

    def _heads(self, piece: Piece) -> Sequence[Any]:
        return piece.predicates

    def targets(self, window: Window) -> dict[str, ArrayLike]:
        """Give the right choices of each head and case, whether it is omitted, and where each phrase starts.

        A case has no right choice if it is not annotated, or if its argument lies outside the window. Where it has no
        argument, an exophor that the data does not know may be right too.
        """
        numbers = {case: number for number, case in enumerate(self.cases)}
        right, omitted = ChoiceTargets(self.settings.exophors, len(numbers)), []
        starts = np.full(window.characters, IGNORED)
        for excerpt, positions in window.positions():
            unmarked = [None, *(own for own in self.settings.exophors if own not in excerpt.document.exophors)]
            empty = right.listed([(answer, 0) for answer in unmarked], positions)
            beliefs = beliefs_of(excerpt.document, self.layer)
            believed = beliefs.within(excerpt) if beliefs else {}
            for head in (head for piece in excerpt.pieces for head in self._heads(piece)):
                known = beliefs.slots if beliefs else head.cases
                row, is_omitted = [empty if case in known else UNKNOWN for case in numbers], [IGNORED] * len(numbers)
                answers = believed.get(head.end, {})
                for argument in self._taught(head.arguments or ()):
                    if argument.case in numbers and argument.case in known:
                        is_omitted[numbers[argument.case]] = argument.omitted
                        if not beliefs:
                            answers.setdefault(argument.case, []).append((argument.end or argument.exophor, 0))
                        if argument.span and (last := positions.get(argument.span.end - 1)) is not None:
                            starts[last] = positions.get(argument.span.start, IGNORED)
                for case in answers.keys() & numbers.keys():
                    row[numbers[case]] = right.listed(answers[case], positions)
                right.rows.append(row)
                omitted.append(is_omitted)
        details = {"omitted": np.array(omitted, np.int64).reshape(-1, len(numbers)), "phrase_starts": starts}
        return right.arrays(self.prefix) | {f"{self.prefix}_{name}": array for name, array in details.items()}

    def _taught(self, arguments: Sequence[Argument]) -> Iterator[Argument]:
        """Where a clause states its argument, the entity's other mentions are not to be learnt as antecedents."""
        is_omitted: dict[str, bool] = {}
        for own in arguments:
            is_offered = not own.part and (own.exophor is None or own.exophor in self.settings.exophors)
            if is_offered and is_omitted.setdefault(own.case, own.omitted) == own.omitted:
                yield own

    def decode(self, found: Found) -> list[list[Choices]]:
        names = (f"{self.prefix}_{name}" for name in ("none_scores", "choices", "scores", "starts", "omitted_scores"))
        nones, choices, scores, firsts, omitted = (found.arrays[name] for name in names)
        values, cases = [list[Choices]() for _ in found.spans], self.cases
        for index, case in zip(*(nones < (SETTLED if found.is_lesson else _HOPELESS)).nonzero(), strict=True):
            if rivals := found.choices(self.settings.exophors, choices[index, case], scores[index, case]):
                (target, score), is_omitted = rivals[0], bool(omitted[index, case] > 0.5)
                chosen = target if isinstance(target, str) else Span(found.offsets[firsts[index, case]], target)
                best = _argument(found.text, cases[case], chosen, score, is_omitted, found.sentence)
                values[index].append(Choices(best, rivals, float(nones[index, case]), is_omitted, found.sentence))
        return values

    def _believing(self, lesson: Lesson, heads: Sequence[Span], values: Sequence[list[Choices]]) -> Lesson:
        pairs = zip(heads, values, strict=True)
        answers = ((head.end, own.best.case, [(None, own.none), *own.rivals]) for head, each in pairs for own in each)
        return lesson.believing(self.layer, Beliefs.of(self.cases, self.settings.exophors, answers))

    def _decided(
        self, document: Document, heads: Sequence[Span], values: Sequence[list[Choices]]
    ) -> list[list[Argument]]:
        """Sum the choices that name one entity, and take the best of them if together they beat nothing."""
        voices, entities = Voices(document), document.entities or ()
        mentions = {mention.end: mention for entity in entities for mention in entity.mentions}
        numbers: dict[Any, int] = {m.end: number for number, entity in enumerate(entities) for m in entity.mentions}
        numbers |= {voices.person(e.exophor, e.mentions[0].end - 1): n for n, e in enumerate(entities) if e.mentions}
        numbers.pop(None, None)

        def decided(head: Span, own: Choices) -> Argument | None:
            groups: dict[Any, list[tuple[str | int, float]]] = defaultdict(list)
            for target, score in own.rivals:
                named = voices.person(target, head.end - 1) if isinstance(target, str) else target
                groups[numbers.get(named, (target,))].append((target, score))
            total, group = max(((sum(score for _, score in g), g) for g in groups.values()), key=lambda pair: pair[0])
            if total <= own.none:
                return None
            if group[0] == own.rivals[0]:
                return replace(own.best, score=min(total, 1.0))
            best = group[0][0] if isinstance(group[0][0], str) else mentions[group[0][0]]
            return _argument(document.text, own.best.case, best, min(total, 1.0), own.is_omitted, own.sentence)

        pairs = zip(heads, values, strict=True)
        return [_each_phrase_once([a for own in cases if (a := decided(head, own))]) for head, cases in pairs]

    def _with_exophors(self, document: Document) -> Document:
        exophors = self.settings.labels.exophors
        return replace(document, known_exophors=None if exophors == BASIC.exophors else list(exophors))


class ArgumentProcessor(CaseProcessor):
    """Finds the arguments of predicates."""

    layer, prefix = "arguments", "argument"
    by_character = ("argument_phrase_starts",)

    def annotate(self, document: Document, values: Sequence[list[Choices]], threshold: Threshold) -> Document:
        document = document.with_layer(self.layer, self._decided(document, document.predicates, values))
        if isinstance(document, Lesson):
            document = self._believing(document, document.predicates, values)
        elif self.settings.labels.cases != BASIC.cases:
            document = document.with_layer("known_cases", (list(self.cases) for _ in values))
        return self._with_exophors(document)


class NounProcessor(CaseProcessor):
    """Finds the arguments of event nouns, and bridging. Only nouns that have an argument are kept."""

    layer, prefix, anchors = "nouns", "noun", "mentions"
    by_character = ("noun_phrase_starts",)

    @property
    def cases(self) -> list[str]:
        return [*self.settings.cases, BRIDGING]

    def is_taught_by(self, document: Document) -> bool:
        return document.nouns is not None

    def _heads(self, piece: Piece) -> Sequence[Any]:
        return piece.mentions

    def decode(self, found: Found) -> list[Any]:
        return list(zip(found.spans, super().decode(found), strict=True))

    def annotate(
        self, document: Document, values: Sequence[tuple[Mention, list[Choices]]], threshold: Threshold
    ) -> Document:
        spans, known = [span for span, _ in values], None if self.settings.labels.cases == BASIC.cases else self.cases
        pairs = zip(spans, self._decided(document, spans, choices := [own for _, own in values]), strict=True)
        if isinstance(document, Lesson):
            document = self._believing(document, spans, choices)
            nouns = [Noun(span.start, span.end, document.text_of(span), own) for span, own in pairs]
        else:
            nouns = [Noun(span.start, span.end, document.text_of(span), own, known) for span, own in pairs if own]
        return self._with_exophors(replace(document, nouns=nouns))


def _each_phrase_once(arguments: list[Argument]) -> list[Argument]:
    """Cases are chosen apart, so two may take one phrase. The surer keeps it. ノ is no rival of an event's cases."""
    if len(arguments) < 2:
        return arguments
    surest = {own.end: own for own in sorted(arguments, key=lambda own: own.score or 0) if own.case != BRIDGING}
    return [own for own in arguments if own.end is None or own.case == BRIDGING or surest[own.end] is own]


def _argument(text: str, case: str, target: str | Span, score: float, omitted: bool, sentence: Span) -> Argument:
    if isinstance(target, str):
        return Argument(case, True, exophor=target, score=score)
    start, end = target.start, target.end
    return Argument(case, omitted or end <= sentence.start, start, end, text[start:end], None, score)
