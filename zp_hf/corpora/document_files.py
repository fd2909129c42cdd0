"""Read and write Document files: the JSON form of one `Document` on each line."""

from collections.abc import Iterable
from pathlib import Path

from zp_hf.corpora.sources import SourceFile
from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.jsonl import numbered_lines, parse_json, to_line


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


def write_documents(path: Path, documents: Iterable[Document]) -> None:
    """Write each as it comes."""
    with path.open("w", encoding="utf-8") as file:
        file.writelines(to_line(document.to_dict()) for document in documents)
