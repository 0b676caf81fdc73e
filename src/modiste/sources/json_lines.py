"""One line of a JSON Lines file."""

import json
from collections.abc import Mapping
from typing import Any

from modiste.errors import InputError


def parse_record(line: str) -> dict[str, Any]:
    """With keys in lower case and numbers as they were written, since ids may be numbers. A bare list is `items`."""
    try:
        record = json.loads(line, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        raise InputError('not JSON; each line should look like {"items": ["id1", "id2"]}') from None
    return {key.casefold(): value for key, value in record.items()} if isinstance(record, dict) else {"items": record}


def id_list(record: Mapping[str, Any], key: str) -> tuple[str, ...]:
    ids = record.get(key)
    if not isinstance(ids, list) or not all(isinstance(id, str) for id in ids):
        raise InputError(f'no "{key}" with a list of ids')
    return tuple(id.strip() for id in ids)
