"""Read and write JSON lines."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from zp_hf.errors import ZpError

SURROGATE = re.compile("[\ud800-\udfff]")
"""Half of a character, which JSON can spell as an escape but no encoding can hold."""


def parse_json(line: str, place: str) -> Any:
    """Parse one JSON value. NaN and infinity, which JSON lacks, become null. `place` is for the error."""
    try:
        return json.loads(line, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise ZpError(f"{place}: this is not JSON ({error}). Correct it.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} stands twice")
    return fields


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


def json_lines(text: str, name: str) -> Iterator[tuple[Any, str]]:
    """Parse each line that is not blank, and give its place. JSON strings may hold U+2028, which ends no line here."""
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if line.strip():
            yield parse_json(line, place := f"{name}, line {number}"), place


def to_line(value: Any) -> str:
    """Write one JSON value compactly, with its line end."""
    return (
        json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode() + "\n"
    )
