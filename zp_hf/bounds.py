"""The ranges that settings must lie in, and their check."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from zp_hf.errors import ZpError

Count = Annotated[int, Meta(ge=0)]
Size = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e12)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
Rate = Annotated[float, Meta(ge=0, lt=1)]


def check_value(name: str, value: Any, kind: Any) -> None:
    """Refuse a value that is not of a type, or lies outside its range. NaN lies in none."""
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ZpError(f"{name} is {value!r}, which cannot work. {error}.") from None
