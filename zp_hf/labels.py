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


SLOTS = (Role.SUBJECT, Role.OBJECT, Role.OBJECT, Role.OTHER)
"""The analyser says for each of these which type of zero pronoun fills it, if any. Saved models depend on the order."""
SLOT_VALUES = (None, *PronounType)


def to_slots(pronouns: Sequence[ZeroPronoun]) -> list[int]:
    """Give an index into `SLOT_VALUES` for each slot. A second subject, which is very rare, finds no room."""
    waiting = {role: sorted(p.type for p in pronouns if p.role == role) for role in Role}
    return [SLOT_VALUES.index(waiting[role].pop(0) if waiting[role] else None) for role in SLOTS]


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
