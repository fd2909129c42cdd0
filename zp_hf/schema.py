"""The label sets: zero pronouns and the classes that Iwata et al. make of them, cases and exophors."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct, field

NONE = "none"
"""The class of a predicate with no zero pronoun."""
MANY = "etc"
"""The class of a predicate with three or more."""
NULL: Any = field(default_factory=lambda: None)
"""A default of None that the JSON form spells out. It leaves out fields that have any other default."""


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, repr_omit_defaults=True):
    """Anything that a Document holds."""


class PronounType(StrEnum):
    """What a zero pronoun stands for."""

    PRO = "pro"
    SPEAKER = "speaker"
    HEARER = "hearer"
    TRACE = "T"
    ETC = "etc"


class Role(StrEnum):
    """The grammatical role of a zero pronoun."""

    SUBJECT = "SBJ"
    OBJECT = "OBJ"
    OTHER = "Other"


class PredicateKind(StrEnum):
    """The part of speech that heads a clause."""

    VERB = "verb"
    I_ADJECTIVE = "i-adjective"
    NA_ADJECTIVE = "na-adjective"
    NOMINAL = "nominal"


class Case(StrEnum):
    """The four cases that data knows unless it says otherwise. Any other string is a case too."""

    NOMINATIVE = "ガ"
    ACCUSATIVE = "ヲ"
    DATIVE = "ニ"
    SECOND_NOMINATIVE = "ガ２"


class Exophor(StrEnum):
    """The three referents outside the text that data knows unless it says otherwise."""

    AUTHOR = "author"
    READER = "reader"
    UNSPECIFIED = "unspecified"


class Labels(NamedTuple):
    """The cases and exophors that a model, a corpus or a score covers."""

    cases: tuple[str, ...] = tuple(map(str, Case))
    exophors: tuple[str, ...] = tuple(map(str, Exophor))

    def plus(self, cases: Iterable[str], exophors: Iterable[str]) -> Labels:
        """Add those that are new."""
        return Labels(tuple(dict.fromkeys([*self.cases, *cases])), tuple(dict.fromkeys([*self.exophors, *exophors])))


BASIC = Labels()
FULL = BASIC.plus(["デ", "ト", "時間"], ["unspecified_thing"])
"""Those that KWJA scores. A new analyser learns as many of them as its data has."""
BRIDGING = "ノ"
"""The case of what a noun belongs to, as a price does to its product."""


class ZeroPronoun(Part, frozen=True):
    """One omitted constituent of a clause. With `many`, it stands for three or more that a model does not name."""

    type: PronounType
    role: Role
    score: float | None = NULL
    many: bool = False


def to_label(pronouns: Sequence[ZeroPronoun]) -> str:
    """Name the class of a clause: `none`, `pro-SBJ`, `pro-OBJ+speaker-SBJ`, or `etc` for three or more."""
    if len(pronouns) > 2 or any(pronoun.many for pronoun in pronouns):
        return MANY
    return "+".join(sorted(f"{pronoun.type}-{pronoun.role}" for pronoun in pronouns)) or NONE


def from_label(label: str, score: float | None = None) -> list[ZeroPronoun]:
    """List the zero pronouns of a class."""
    if label == MANY:
        return [ZeroPronoun(PronounType.ETC, Role.OTHER, score, many=True)]
    parts = (name.split("-") for name in label.split("+") if label != NONE)
    return [ZeroPronoun(PronounType(type_), Role(role), score) for type_, role in parts]
