"""Who did what: one flat row for each verb."""

from collections.abc import Iterator
from typing import Any

from zp_hf.annotation import Annotation
from zp_hf.japanese.naming import Names
from zp_hf.japanese.verbs import verbs_of
from zp_hf.japanese.voices import Voices
from zp_hf.japanese.wording import Wording
from zp_hf.schema import FULL

COLUMNS = ("id", "sentence", "speaker", "start", "end", "predicate", "negated", "voice")
_SUFFIXES = ("", "_omitted", "_score")


def columns_for(cases: tuple[str, ...]) -> list[str]:
    """Name the keys of a row."""
    return [*COLUMNS, *(case + suffix for case in cases for suffix in _SUFFIXES)]


def find_events(document: Annotation) -> Iterator[dict[str, Any]]:
    """An auxiliary's arguments fill those cases that its verb leaves empty."""
    wording, voices = Wording(document), Voices(document)
    names = Names(document, wording, {})
    columns = columns_for(FULL.plus((case for p in document.predicates for case in p.known_cases or ()), ()).cases)
    for number, (_, predicates) in enumerate(document.by_sentence()):
        for verb in verbs_of(predicates, wording):
            start = verb.predicate.start
            facts = document.id, number, voices.speaker(start), start, verb.end, verb.lemma, verb.is_negated, verb.voice
            row = dict.fromkeys(columns) | dict(zip(COLUMNS, facts, strict=True))
            for argument in (a for own in (verb.predicate, *verb.auxiliaries) for a in own.arguments or ()):
                span = names.preferred(argument).span
                filler = wording.plain(span) if span else argument.exophor
                if row[argument.case] is None and not (span and span.start < verb.end and start < span.end):
                    row |= zip(
                        (argument.case + suffix for suffix in _SUFFIXES),
                        (filler, argument.omitted, argument.score),
                        strict=True,
                    )
            yield row
