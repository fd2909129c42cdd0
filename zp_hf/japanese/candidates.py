"""Tell, without a model, which sentences name something that a much later sentence may leave unsaid."""

import re

_NOUN_END = r"(?:[^\Wぁ-ゖ]|[」』）)]|さん|くん|ちゃん|たち)"
KINDS = (
    re.compile(r"[^\Wぁ-ゖ](?:さん|くん|ちゃん|君|様|氏|先生|[部課社店]長)"),
    *(re.compile(_NOUN_END + particle) for particle in "はがを"),
)
"""What marks a person, a topic, a subject and an object."""


def kinds_named(sentence: str) -> set[int]:
    """Give the indices of the `KINDS` that a sentence names with a noun."""
    return {index for index, kind in enumerate(KINDS) if kind.search(sentence)}
