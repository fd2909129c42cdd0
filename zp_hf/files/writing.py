"""Write a file or folder whole or not at all, and say so when the disk is full."""

import errno
import os
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zp_hf.errors import ZpError

_SCRATCH = ".partial-"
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
    with explained_write(path), tempfile.TemporaryDirectory(dir=path.absolute().parent, prefix=_SCRATCH) as scratch:
        draft = Path(scratch, path.absolute().name)
        yield draft
        draft.replace(path)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Give an empty folder to fill, whose files are in `folder` if all goes well."""
    if not folder.exists():
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder) as draft:
            draft.mkdir()
            yield draft
        return
    if not folder.is_dir() or names_in(folder):
        raise ZpError(f"{folder} already exists. Give a new folder, or an empty one.")
    # The working folder, a link or a mounted volume cannot be replaced, so the files move into it.
    with explained_write(folder), tempfile.TemporaryDirectory(dir=folder, prefix=_SCRATCH) as scratch:
        yield Path(scratch)
        for path in list(Path(scratch).iterdir()):
            path.rename(folder / path.name)


def names_in(folder: Path) -> set[str]:
    """Name what a folder holds, apart from what a fresh volume has and what a killed write left."""
    names = (path.name for path in (folder.iterdir() if folder.exists() else ()))
    return {name for name in names if name != "lost+found" and not name.startswith(_SCRATCH)}


def write_whole(path: Path, text: str) -> None:
    """Write UTF-8, with the text's own line ends."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave an empty file in place of the old one
