"""Read and write JSON lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from zp_hf.errors import ZpError


def parse_json(line: str, place: str) -> Any:
    """Parse one JSON value. `place` names its file, or its line, in the error."""
    try:
        value = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(value, ensure_ascii=False).encode()  # an escaped lone surrogate is no text that a file can hold
    except (ValueError, RecursionError) as error:
        raise ZpError(f"{place}: this is not JSON ({error}). Correct it.") from None
    return value


def numbered_lines(lines: Iterable[str], name: str) -> Iterator[tuple[str, str]]:
    """Yield each line that is not blank, and its place. Split at `\\n` alone: JSON strings may hold U+2028."""
    return ((line, f"{name}, line {number}") for number, line in enumerate(lines, 1) if line.strip())


def to_line(value: Any) -> str:
    """Write one JSON value compactly, with its line end."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"
