"""Read Document files: the JSON form of one `Document` on each line."""

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.files.jsonl import SURROGATE, json_lines
from zp_hf.files.sources import SourceFile


def read_documents(file: SourceFile) -> list[Document]:
    """Read and check each line that is not blank."""
    documents = []
    for data, place in json_lines(file.text(), file.place):
        try:
            documents.append(document := Document.from_dict(data))
        except (ZpError, UnicodeError) as error:
            raise ZpError(f"{place}: {error}") from None
        if SURROGATE.search(f"{document.id} {document.text} {' '.join(str(s.id) for s in document.sentences)}"):
            raise ZpError(f"{place}: it holds half of a character, as a lone surrogate. Correct it.")
    return documents
