"""Write a file or folder whole or not at all, and say so when the disk is full."""

import errno
import os
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zp_hf.errors import ZpError

# safetensors, tokenizers, datasets and torch each raise an error of their own kind, so only its words tell the cause.
_NO_ROOM = (
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    "PytorchStreamWriter failed writing",
    "iostream error",
)


@contextmanager
def explained_write(place: str | os.PathLike[str]) -> Iterator[None]:
    """Turn any library's error for a full disk into one that names the place and says what to do."""
    try:
        yield
    except ZpError:
        raise
    except Exception as error:
        chain = "".join(traceback.format_exception(error, limit=0))
        if not any(words in chain for words in _NO_ROOM):
            raise
        raise ZpError(f"{place}: there is no room to write it. Free some disk space, and try again.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path of the same name, which takes the place of `path` if all goes well. Its parent is scratch space."""
    with explained_write(path), tempfile.TemporaryDirectory(dir=path.absolute().parent, prefix=".partial-") as scratch:
        draft = Path(scratch, path.absolute().name)
        yield draft
        draft.replace(path)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Give an empty folder to fill, which becomes `folder` if all goes well."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise ZpError(f"{folder} already exists. Give a new folder.")
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        draft.mkdir()
        yield draft


def write_whole(path: Path, text: str) -> None:
    """Write UTF-8, with the text's own line ends."""
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
