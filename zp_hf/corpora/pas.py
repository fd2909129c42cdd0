"""Between annotated arguments and questions about them, in both directions."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePosixPath

from zp_hf.corpora.knp import KnpText
from zp_hf.corpora.knp_phrases import asking_form
from zp_hf.corpora.rows import Row, answers_in
from zp_hf.corpora.squad import passage_of
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.japanese.questions import EXOPHOR_WORDS, PREFACE, TEMPLATES, exophor_at, exophor_span, parse_question
from zp_hf.japanese.sentences import split_sentences
from zp_hf.japanese.stems import guess_stem
from zp_hf.schema import Case, Exophor
from zp_hf.spans import Argument, Predicate, Span


def is_pas_file(path: PurePosixPath) -> bool:
    """The driving-domain archive holds both kinds of question, and names them in its files."""
    return "RC-QA" not in path.name.upper()


def to_questions(text: KnpText) -> Iterator[Row]:
    """Ask about each ガ, ヲ and ニ that is not a direct argument. A context ends with the predicate's sentence."""
    document = text.document()
    phrases = {predicate.start: phrase for phrase, predicate in text.predicates}
    for sentence, predicates in document.by_sentence():
        context = PREFACE + document.text[: sentence.end]
        for predicate in predicates:
            for case, listed in predicate.by_case().items():
                arguments = [] if (predicate.start, case) in text.nonidentical else listed
                if case not in TEMPLATES or (arguments and not arguments[0].omitted):
                    continue
                yield {
                    "id": f"{sentence.id}:{predicate.start - sentence.start}:{case}",
                    "title": document.id,
                    "context": context,
                    "question": TEMPLATES[case].format(asking_form(phrases[predicate.start])),
                    "answers": answers_in(context, list(filter(None, map(_in_context, arguments)))),
                    "case": case,
                }


def _in_context(argument: Argument) -> Span | None:
    if argument.start is not None and argument.end is not None:
        return Span(argument.start, argument.end).shift(len(PREFACE))
    return exophor_span(argument.exophor) if argument.exophor in EXOPHOR_WORDS else None


def to_documents(rows: Iterable[Row], left_out: list[str]) -> Iterator[Document]:
    """Make partial Documents of questions, and add to `left_out` each one that names no predicate of its context."""
    for text, group in groupby(sorted(rows, key=passage_of), key=passage_of):
        asked = list(group)
        document = Document(asked[0]["id"], text, split_sentences(text), partial=True)
        cases: dict[Span, dict[str, list[Argument]]] = {}
        for row in asked:
            try:
                span, case, arguments = _read_question(row, document)
            except ZpError as error:
                left_out.append(f"question {row['id']}: {error}")
            else:
                cases.setdefault(span, {}).setdefault(case, []).extend(arguments)
        for span, known in sorted(cases.items(), key=lambda item: item[0].start):
            arguments = [argument for listed in known.values() for argument in dict.fromkeys(listed)]
            predicate = Predicate(span.start, span.end, document.text_of(span), None, None, arguments, None, [*known])
            document.predicates.append(predicate)
        if document.predicates:
            yield document


def _read_question(row: Row, document: Document) -> tuple[Span, str, list[Argument]]:
    """The predicate is the last occurrence of the question's phrase, since the paper asks about the last sentence."""
    if (parsed := parse_question(row["question"])) is None:
        raise ZpError("it follows none of the three templates")
    case, phrase = parsed[0].value, parsed[1]
    span = guess_stem(phrase).shift(document.text.rfind(phrase))
    sentence = next((sentence for sentence in document.sentences if sentence.holds(span)), None)
    if phrase not in document.text or sentence is None:
        raise ZpError(f"its predicate {phrase!r} is in no sentence of the context")
    arguments = []
    for text, start in zip(row["answers"]["text"], row["answers"]["answer_start"], strict=True):
        if exophor := exophor_at(row["context"], Span(start, start + len(text))):
            arguments.append(Argument(case, True, exophor=exophor.value))
        else:  # the offset names the string's first occurrence and not the mention, so each occurrence is right
            mentions = re.compile(re.escape(text)).finditer(document.text)
            arguments += (Argument(case, True, *mention.span(), text) for mention in mentions)
    if not arguments and case == Case.NOMINATIVE:  # a subject that is none of the choices is still a subject
        arguments.append(Argument(case, True, exophor=Exophor.UNSPECIFIED.value))
    return span, case, arguments
