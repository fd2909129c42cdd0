"""The kinds of zero pronoun, and the class labels that Iwata et al. make of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

NONE = "none"
"""The label of a predicate with no zero pronoun."""
MANY = "etc"
"""The label of a predicate with three or more."""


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


@dataclass(frozen=True, slots=True)
class ZeroPronoun:
    """One omitted constituent of a clause. Gold data has no score."""

    type: PronounType
    role: Role
    score: float | None = None


def to_label(pronouns: Sequence[ZeroPronoun]) -> str:
    """Name the class of a clause: `none`, `pro-SBJ`, `pro-OBJ+speaker-SBJ`, or `etc` for three or more."""
    if len(pronouns) > 2:
        return MANY
    return "+".join(sorted(f"{pronoun.type}-{pronoun.role}" for pronoun in pronouns)) or NONE


def from_label(label: str, score: float | None = None) -> list[ZeroPronoun]:
    """List the zero pronouns of a class. `etc` does not say which they are, and gives one `etc`/`Other`."""
    if label == NONE:
        return []
    if label == MANY:
        return [ZeroPronoun(PronounType.ETC, Role.OTHER, score)]
    parts = (name.split("-") for name in label.split("+"))
    return [ZeroPronoun(PronounType(type_), Role(role), score) for type_, role in parts]
