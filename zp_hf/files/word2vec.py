"""Read word vectors in the two formats of word2vec. Gensim would, but it has no build for Python 3.14."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np
from fsspec.implementations.local import LocalFileSystem
from numpy.typing import NDArray

from zp_hf.errors import ZpError


def read_word2vec(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Yield each word and its vector. A file with `.bin` in its name is binary, and either kind may be compressed."""
    try:
        with LocalFileSystem().open(str(path.absolute()), compression="infer") as file:
            if len(header := file.readline().decode("utf-8-sig").split()) != 2:
                raise ValueError("its first line is not the number of words and their size")
            count, size = map(int, header)
            for number in range(1, count + 1):
                if ".bin" in path.suffixes:
                    word = b"".join(takewhile(b" ".__ne__, iter(partial(file.read, 1), b""))).lstrip(b"\n")
                    vector = np.frombuffer(file.read(4 * size), "<f4")
                else:
                    word, _, numbers = file.readline().partition(b" ")
                    vector = np.array(numbers.split(), np.float32)
                if len(vector) != size:
                    raise ValueError(f"word {number:,} has {len(vector):,} numbers, not {size:,}")
                yield word.decode(), vector
            if any(map(bytes.strip, file)):
                raise ValueError(f"it has more than the {count:,} words that its first line says")
    except (ValueError, EOFError) as error:
        raise ZpError(f"{path}: this is no word2vec file ({error}). Give UTF-8 text, or binary as *.bin.") from None
