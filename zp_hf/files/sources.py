"""Read one file, or the files of a folder or an archive, within a limit of size."""

import hashlib
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath

from zp_hf.errors import ZpError
from zp_hf.files.members import members_of
from zp_hf.files.text import decode

MAX_SOURCE_BYTES = 2**30
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, BadGzipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError)

Wanted = Callable[[PurePosixPath], bool]


@dataclass(frozen=True, slots=True)
class SourceFile:
    """One file of a corpus. `path` is relative to the source; `place` names the file in messages."""

    path: PurePosixPath
    place: str
    data: bytes

    @property
    def name(self) -> str:
        """Its stem as storable text, even if an archive spells it in another encoding than this system."""
        return self.path.stem.encode(errors="backslashreplace").decode()

    def text(self) -> str:
        return decode(self.data, self.place)


def read_source(source: str | os.PathLike[str], wanted: Wanted) -> tuple[list[SourceFile], list[PurePosixPath]]:
    """Read a single file, or the `wanted` files of a folder or archive in the order of their paths. List the others.

    Hidden files and folders, such as `.git` and the `._` twins that macOS puts into archives, count as neither.
    """
    root = Path(source).expanduser()
    if not root.exists():
        raise ZpError(f"{root}: no such file or folder. Give the path of a corpus file, folder or archive.")
    try:
        with ExitStack() as opened:
            if (members := members_of(root, opened)) is None:
                return [read_file(root)], []
            chosen, others, total, files = [], [], 0, []
            for path, size, open_member in (m for m in members if not any(p.startswith(".") for p in m.path.parts)):
                if open_member and wanted(path):  # sizes are added before anything is read, so refusing takes no memory
                    _check_size(root, total := total + size)
                    chosen.append((path, size, open_member))
                else:
                    others.append(path)
            for path, size, open_member in chosen:
                if stream := open_member():
                    with stream:  # a zip may hold more than it states
                        files.append(SourceFile(path, f"{root}/{path}", stream.read(size)))
    except _DAMAGE as error:
        raise ZpError(f"{root}: cannot read the archive ({error}). Fetch it again, or unpack it first.") from None
    return sorted(files, key=lambda file: file.path), sorted(others)


def read_file(path: Path) -> SourceFile:
    _check_size(path, path.stat().st_size)
    return SourceFile(PurePosixPath(path.name), str(path), path.read_bytes())


def read_text(path: Path) -> str:
    return read_file(path).text()


def digest(files: Iterable[SourceFile]) -> str:
    """Hash the files' names and contents, but not their folders, so an archive and its unpacked copy agree."""
    total = hashlib.sha256()
    for file in files:
        total.update(os.fsencode(file.path.name) + b"\0" + hashlib.sha256(file.data).digest())
    return total.hexdigest()


def _check_size(root: Path, size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise ZpError(f"{root}: holds more than {MAX_SOURCE_BYTES:,} bytes of corpus files. Give a part of it.")
