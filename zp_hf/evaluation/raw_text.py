"""Strip gold Documents to what a user would give."""

from collections.abc import Sequence

from zp_hf.annotation import span_at
from zp_hf.document import Document
from zp_hf.japanese.sentences import split_sentences


def raw_texts(gold: Sequence[Document], only_scored: bool = False) -> list[Document]:
    """Give the texts and their turns, split as a user's would be. `only_scored` leaves out other splits' sentences."""
    documents = []
    for document in gold:
        sentences = split_sentences(document.text)
        if only_scored:
            sentences = [s for s in sentences if any(span_at(document.sentences, at) for at in range(s.start, s.end))]
        documents.append(Document(document.id, document.text, sentences, turns=document.turns))
    return documents
