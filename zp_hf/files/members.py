"""List the files of a folder or an archive. Archives are read in memory, never unpacked."""

import io
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


class Member(NamedTuple):
    """A file that has not been read. A link in an archive cannot be opened."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes] | None] | None


def members_of(root: Path, opened: ExitStack) -> Iterator[Member] | None:
    """Give None if `root` is neither a folder nor an archive."""
    if root.is_dir():
        paths = map(PurePosixPath, visible_files(root))
        return (Member(path, (root / path).stat().st_size, partial(io.FileIO, root / path)) for path in paths)
    if root.name.lower().endswith(_TAR_SUFFIXES):
        return _tar_members(opened.enter_context(tarfile.open(root)))
    if root.suffix.lower() == ".zip":
        zipped = opened.enter_context(zipfile.ZipFile(root))
        files = (info for info in zipped.filelist if not info.is_dir())
        return (Member(PurePosixPath(info.filename), info.file_size, partial(zipped.open, info)) for info in files)
    return None


def _tar_members(tar: tarfile.TarFile) -> Iterator[Member]:
    for info in tar:
        if not info.isdir():
            yield Member(PurePosixPath(info.name), info.size, partial(tar.extractfile, info) if info.isfile() else None)
    tar.fileobj.seek(tar.offset)  # tarfile takes a cut or damaged header for the end, which is a block of zeros
    if tar.fileobj.read(2**20)[: tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):  # reading on checks the compression
        raise tarfile.ReadError("it is cut short")


def visible_files(root: Path) -> Iterator[str]:
    """Yield the relative path of each file in a folder, at any depth, that is not hidden.

    Links are followed, but no folder is entered twice.
    """

    def fail(error: OSError) -> None:  # os.walk would pass over a folder that it cannot read
        raise error

    entered = set()
    for folder, folders, names in os.walk(root, onerror=fail, followlinks=True):
        if (real := Path(folder).resolve()) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (path.relative_to(root).as_posix() for path in paths if path.is_file())
