"""List and open the files that `zp-hf analyze` is given, so that it never reads its own output."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from zp_hf.errors import ZpError
from zp_hf.files.members import visible_files
from zp_hf.prose.formats import MARKUP_SUFFIXES

STANDARD_INPUT = "-"
SUFFIXES = dict.fromkeys([".txt", ".text", *MARKUP_SUFFIXES], "text") | {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".knp": "knp",
}
"""What a document is in each kind of file that a folder gives. A table must be named, since it needs a `--field`."""


def sizes_of(names: Sequence[str]) -> list[int | None]:
    """Note how far each regular file reaches now, since `tee` may go on to write the results to one."""
    return [Path(name).stat().st_size if name != STANDARD_INPUT and Path(name).is_file() else None for name in names]


@contextmanager
def opened(name: str, size: int | None) -> Iterator[Any]:
    """Open standard input, or a file up to a size."""
    with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else Path(name).open("rb") as raw:
        yield raw if size is None else io.BufferedReader(_Head(raw, size))


class _Head(io.RawIOBase):
    """The first bytes of a file."""

    def __init__(self, file: Any, size: int) -> None:
        self._file, self._left = file, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._left -= (count := self._file.readinto(memoryview(buffer)[: self._left]))
        return count


def list_files(names: Sequence[str], note: Callable[[str], None]) -> list[str]:
    """Replace each folder by the files that can be read, at any depth, and `note` the others. No names mean stdin."""
    files = []
    for name in names or [STANDARD_INPUT]:
        if name != STANDARD_INPUT and not Path(name).exists():
            raise ZpError(f"{name}: no such file or folder. Check its name.")
        if _is_the_output(name):
            raise ZpError(f"{name}: this input is the output too. Send the output to another file.")
        if not Path(name).is_dir():
            files.append(name)
            continue
        found = sorted(Path(name, member) for member in visible_files(Path(name)))
        texts = [str(path) for path in found if path.suffix.lower() in SUFFIXES and not _is_the_output(str(path))]
        if not texts:
            raise ZpError(f"{name}: it holds no {', '.join(SUFFIXES)} files. Name the files themselves.")
        if len(texts) < len(found):
            note(f"{name}: passing over {len(found) - len(texts):,} files. It reads {', '.join(SUFFIXES)}.")
        files += texts
    return files


def _is_the_output(name: str) -> bool:
    with suppress(OSError, ValueError):  # a stream may have no file
        own = os.fstat(sys.stdin.fileno()) if name == STANDARD_INPUT else Path(name).stat()
        return stat.S_ISREG(own.st_mode) and os.path.samestat(own, os.fstat(sys.stdout.fileno()))
    return False
