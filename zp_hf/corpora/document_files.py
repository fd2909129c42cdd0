"""Read Document files: the JSON form of one `Document` on each line."""

from zp_hf.corpora.sources import SourceFile
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.jsonl import numbered_lines, parse_json


def read_documents(file: SourceFile) -> list[Document]:
    """Read and check each line that is not blank."""
    documents = []
    for line, place in numbered_lines(file.text().split("\n"), file.place):
        if not isinstance(data := parse_json(line, place), dict):
            raise ZpError(f"{place}: this is no JSON object. Put one Document on each line.")
        try:
            documents.append(Document.from_dict(data))
        except ZpError as error:
            raise ZpError(f"{place}: {error}") from None
    return documents
