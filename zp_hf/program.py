"""How `zp-hf` and the recipes meet their terminal."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from zp_hf.errors import ZpError


@contextmanager
def as_program() -> Iterator[None]:
    """Print UTF-8 whatever the locale. End with one line and status 1 on an error that is no bug, and 130 on Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        yield
    except (ZpError, OSError) as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    except KeyboardInterrupt:
        sys.exit(130)
