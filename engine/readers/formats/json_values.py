"""Parses JSON, and accesses values whose structure is not guaranteed."""

import json
import re
from typing import Any

from engine.readers.errors import ReadError

type Record = dict[str, Any]

_VALUE_START = re.compile(r"\S")


def parse_json(text: str) -> Any:
    """Return the only value in `text`, or the list of its values if it is JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    values, offset = [], 0
    try:
        while match := _VALUE_START.search(text, offset):
            value, offset = decoder.raw_decode(text, match.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"it is not valid JSON ({error}). Fix it, or export it again") from error
    return values[0] if len(values) == 1 else values


def get_value(value: object, *keys: str) -> Any:
    """Return the value at the path `keys`, or None. The key "0" selects a list's first item."""
    for key in keys:
        if key == "0" and isinstance(value, list):
            value = next(iter(value), None)
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def get_text(value: object, *keys: str) -> str:
    """Return the string or integer at the path `keys` as a string, or ""."""
    value = get_value(value, *keys)
    return str(value) if type(value) in (str, int) else ""


def get_records(value: object, *keys: str) -> list[Record]:
    """Return the objects in the list at the path `keys`."""
    items = get_value(value, *keys)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
