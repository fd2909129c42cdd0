"""The error that users can fix, and how programs report it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class ZpError(ValueError):
    """A problem with the input or the settings. The message names the place, the cause and the remedy."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End a program with one line and status 1, not a traceback, on an error that is no bug."""
    try:
        yield
    except (ZpError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
