"""Write a folder whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zp_hf.errors import ZpError


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Give an empty folder to fill, which takes the place of `folder` if all goes well. Its parent is scratch space."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise ZpError(f"{folder} already exists. Give a new folder.")
    parent = folder.absolute().parent
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=".partial-") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        draft.replace(folder)
