"""The questions that ask for an omitted argument: Takahashi et al. (2019), section 4, as their data spells them."""

import re

from zp_hf.schema import Case, Exophor
from zp_hf.spans import Span

AUTHOR_PREFACE = "著者は以下の文章を書きました。"
"""Opens a context, so that the author is a span."""
PREFACE = AUTHOR_PREFACE + "読者はそれを読みます。"
"""Makes the reader one too."""
SENTENCES = 4
"""Of a passage in the paper. The predicate is in the last."""
EXOPHOR_WORDS: dict[str, str] = {Exophor.AUTHOR: "著者", Exophor.READER: "読者"}
TEMPLATES: dict[str, str] = {
    Case.NOMINATIVE: "{}、の主語は何か？",
    Case.ACCUSATIVE: "〇〇を{}、の〇〇に入るものは何か？",
    Case.DATIVE: "〇〇に{}、の〇〇に入るものは何か？",
}

# The paper prints them with 『』, another circle and a half-width question mark.
_QUESTION = re.compile(
    r"[〇○◯]{2}(?P<particle>[をに])『?(?P<other>.+?)』?、?の[〇○◯]{1,2}に入るものは何か[?？]?|『?(?P<subject>.+?)』?、?の主語は何か[?？]?",
    re.DOTALL,
)
_INFLECTION = re.compile("[ぁ-ゖ]{0,8}")
_PARTICLES = {None: Case.NOMINATIVE, "を": Case.ACCUSATIVE, "に": Case.DATIVE}


def parse_question(question: str) -> tuple[Case, str] | None:
    """Give the case and the predicate that a question asks about, or None if it follows no template."""
    match = _QUESTION.fullmatch(question.strip())
    return (_PARTICLES[match["particle"]], match["other"] or match["subject"]) if match else None


def inflected(text: str, predicate: Span, limit: int) -> Span:
    """Extend a predicate's stem over the kana that follow it, which is how a question names it."""
    ending = _INFLECTION.match(text, predicate.end, limit)
    return Span(predicate.start, ending.end() if ending else predicate.end)


def preface_length(context: str) -> int:
    """Count the characters before the passage itself."""
    return next((len(preface) for preface in (PREFACE, AUTHOR_PREFACE) if context.startswith(preface)), 0)


def exophor_span(exophor: str) -> Span:
    """Find the author or the reader in the preface."""
    start = PREFACE.index(EXOPHOR_WORDS[exophor])
    return Span(start, start + len(EXOPHOR_WORDS[exophor]))


def exophor_at(context: str, span: Span) -> Exophor | None:
    """Name the exophor that an answer in the preface stands for."""
    if span.start >= preface_length(context):
        return None
    return Exophor.AUTHOR if span.start < len(AUTHOR_PREFACE) else Exophor.READER
