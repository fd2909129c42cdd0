"""Read Document files: the JSON form of one `Document` on each line."""

import json

from zp_hf.corpora.sources import SourceFile
from zp_hf.document import Document
from zp_hf.errors import ZpError


def read_documents(file: SourceFile) -> list[Document]:
    """Read and check each line that is not blank."""
    documents = []
    for number, line in enumerate(file.text().split("\n"), 1):  # not splitlines(): JSON strings may hold U+2028
        if not line.strip():
            continue
        try:
            data = json.loads(line)
            json.dumps(data, ensure_ascii=False).encode()  # an escaped lone surrogate is no text that Parquet stores
        except (ValueError, RecursionError) as error:
            raise ZpError(
                f"{file.place}, line {number}: this is not JSON ({error}). Put one Document on each line."
            ) from None
        if not isinstance(data, dict):
            raise ZpError(f"{file.place}, line {number}: this is no JSON object. Put one Document on each line.")
        try:
            documents.append(Document.from_dict(data))
        except ZpError as error:
            raise ZpError(f"{file.place}, line {number}: {error}") from None
    return documents
