"""Read the files of a corpus from one file, a folder or an archive. Archives are read in memory, never unpacked."""

import codecs
import hashlib
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from bs4.dammit import UnicodeDammit

from zp_hf.errors import ZpError, quiet

MAX_SOURCE_BYTES = 2**30
# Tried in this order, after any byte order mark. Statistical detectors take short EUC-JP files for CP932.
_ENCODINGS = ["utf-8", "euc-jp", "cp932"]
_SAMPLE_BYTES = 512
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")

Wanted = Callable[[PurePosixPath], bool]
_Member = tuple[PurePosixPath, int, Callable[[], IO[bytes] | None]]


@dataclass(frozen=True, slots=True)
class SourceFile:
    """One file of a corpus. `path` is relative to the source; `place` names the file in messages."""

    path: PurePosixPath
    place: str
    data: bytes

    def text(self) -> str:
        """Decode the file, without its byte order mark."""
        text, encoding = _decode(self.data)
        if self.data and encoding not in (*_ENCODINGS, "utf-16le", "utf-16be"):
            raise ZpError(f"{self.place}: this is not UTF-8, UTF-16, Shift_JIS or EUC-JP text. Save it as UTF-8.")
        return text


def encoding_of(head: bytes) -> str | None:
    """Name the codec of a stream from its first bytes that are not ASCII, so that a later bad line has no say."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    sample = head.lstrip(bytes(range(0x80)))[:_SAMPLE_BYTES]
    cuts = range(4 if len(sample) == _SAMPLE_BYTES else 1)  # a full sample may end inside a character
    found = {_decode(sample[: len(sample) - cut])[1] for cut in cuts}
    return next((encoding for encoding in _ENCODINGS if encoding in found or not sample), None)


def _decode(data: bytes) -> tuple[str, str | None]:
    """Give the text and its encoding, which is None if bytes had to be replaced."""
    with quiet("bs4.dammit"):
        decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    return decoded.unicode_markup or "", None if decoded.contains_replacement_characters else decoded.original_encoding


def read_source(source: str | os.PathLike[str], wanted: Wanted) -> list[SourceFile]:
    """Read a single file, or the `wanted` files of a folder or archive, in the order of their paths.

    Hidden files and folders, such as `.git` and the `._` twins that macOS puts into archives, are never wanted.
    """
    root = Path(source).expanduser()
    if not root.exists():
        raise ZpError(f"{root}: no such file or folder. Give the path of a corpus file, folder or archive.")
    try:
        with ExitStack() as opened:
            if (members := _members(root, opened)) is None:
                return [read_file(root)]
            files = []
            for path, size, open_member in _choose(root, members, wanted):
                if stream := open_member():
                    with stream:  # a zip may hold more than it states
                        files.append(SourceFile(path, f"{root}/{path}", stream.read(size)))
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError) as error:
        raise ZpError(f"{root}: cannot read the archive ({error}). Fetch it again, or unpack it first.") from None
    return sorted(files, key=lambda file: file.path)


def _choose(root: Path, members: Iterable[_Member], wanted: Wanted) -> list[_Member]:
    """Add up the stated sizes before anything is read, so that refusing a source takes no memory."""
    chosen, total = [], 0
    for path, size, open_member in members:
        if wanted(path) and not any(part.startswith(".") for part in path.parts):
            _check_size(root, total := total + size)
            chosen.append((path, size, open_member))
    return chosen


def read_text(path: Path) -> str:
    """Read one text file as `SourceFile.text` does."""
    return read_file(path).text()


def digest(files: Iterable[SourceFile]) -> str:
    """Hash the files' names and contents, but not their folders, so an archive and its unpacked copy agree."""
    total = hashlib.sha256()
    for file in files:
        total.update(os.fsencode(file.path.name) + b"\0" + hashlib.sha256(file.data).digest())
    return total.hexdigest()


def read_file(path: Path) -> SourceFile:
    """Read one file, within the limit of size."""
    _check_size(path, path.stat().st_size)
    return SourceFile(PurePosixPath(path.name), str(path), path.read_bytes())


def _check_size(root: Path, size: int) -> None:
    if size > MAX_SOURCE_BYTES:
        raise ZpError(f"{root}: holds more than {MAX_SOURCE_BYTES:,} bytes of corpus files. Give a part of it.")


def _members(root: Path, opened: ExitStack) -> Iterator[_Member] | None:
    if root.is_dir():
        paths = map(PurePosixPath, visible_files(root))
        return ((path, (root / path).stat().st_size, partial(io.FileIO, root / path)) for path in paths)
    if root.name.lower().endswith(_TAR_SUFFIXES):
        tar = opened.enter_context(tarfile.open(root))  # noqa: SIM115
        return ((PurePosixPath(m.name), m.size, partial(tar.extractfile, m)) for m in tar if m.isfile())
    if root.suffix.lower() == ".zip":
        zipped = opened.enter_context(zipfile.ZipFile(root))
        return (
            (PurePosixPath(m.filename), m.file_size, partial(zipped.open, m)) for m in zipped.filelist if not m.is_dir()
        )
    return None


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
