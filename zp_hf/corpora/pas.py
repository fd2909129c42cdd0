"""Between annotated arguments and questions about them, in both directions."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePosixPath

from zp_hf.corpora.knp import KnpText, is_knp_file
from zp_hf.corpora.knp_phrases import asking_form
from zp_hf.corpora.rows import Row
from zp_hf.corpora.squad import passage_of
from zp_hf.corpora.stems import guess_stem
from zp_hf.document import Argument, Case, Document, Exophor, Predicate, Span
from zp_hf.errors import ZpError
from zp_hf.pas_questions import EXOPHOR_WORDS, PREFACE, TEMPLATES, exophor_at, exophor_span, parse_question
from zp_hf.sentences import split_sentences


def is_pas_file(path: PurePosixPath) -> bool:
    """The driving-domain archive holds both kinds of question, and names them in its files."""
    return is_knp_file(path) or (path.suffix.lower() == ".json" and "RC-QA" not in path.name.upper())


def to_questions(text: KnpText) -> Iterator[Row]:
    """Ask about each ガ, ヲ and ニ that is not a direct argument. A context ends with the predicate's sentence."""
    document = text.document()
    phrases = {predicate.start: phrase for phrase, predicate in text.predicates}
    for sentence, predicates in document.by_sentence():
        context = PREFACE + document.text[: sentence.end]
        for predicate in predicates:
            for case, arguments in predicate.by_case().items():
                if case not in TEMPLATES or (arguments and not arguments[0].omitted):
                    continue
                spans = list(filter(None, map(_in_context, arguments)))
                yield {
                    "id": f"{sentence.id}:{predicate.start - sentence.start}:{case}",
                    "title": document.id,
                    "context": context,
                    "question": TEMPLATES[case].format(asking_form(phrases[predicate.start])),
                    "answers": {
                        "text": [context[span.start : span.end] for span in spans],
                        "answer_start": [span.start for span in spans],
                    },
                    "case": case.value,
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
        cases: dict[Span, dict[Case, list[Argument]]] = {}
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


def _read_question(row: Row, document: Document) -> tuple[Span, Case, list[Argument]]:
    """The predicate is the last occurrence of the question's phrase, since the paper asks about the last sentence."""
    if (parsed := parse_question(row["question"])) is None:
        raise ZpError("it follows none of the three templates")
    case, phrase = parsed
    span = guess_stem(phrase).shift(document.text.rfind(phrase))
    sentence = next((sentence for sentence in document.sentences if sentence.holds(span)), None)
    if phrase not in document.text or sentence is None:
        raise ZpError(f"its predicate {phrase!r} is in no sentence of the context")
    arguments = []
    for text, start in zip(row["answers"]["text"], row["answers"]["answer_start"], strict=True):
        if exophor := exophor_at(row["context"], Span(start, start + len(text))):
            arguments.append(Argument(case, True, exophor=exophor))
        else:  # the offset names the string's first occurrence and not the mention, so each occurrence is right
            mentions = re.compile(re.escape(text)).finditer(document.text)
            arguments += (Argument(case, True, *mention.span(), text) for mention in mentions)
    if not arguments and case == Case.NOMINATIVE:  # a subject that is none of the choices is still a subject
        arguments.append(Argument(case, True, exophor=Exophor.UNSPECIFIED))
    return span, case, arguments
