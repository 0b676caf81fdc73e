"""Reading the guidelines of a description study."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from modiste.errors import InputError
from modiste.records import Example, Guidelines
from modiste.sources.text import read_text

SHIPPED = Path(__file__).with_name("guidelines.toml")
MOST_WORDS = 1000


def read_guidelines(path: Path | None) -> Guidelines:
    """What a user's file leaves out stays as it is shipped."""
    from pydantic import TypeAdapter, ValidationError

    shipped = tomllib.loads(SHIPPED.read_text(encoding="utf-8"))
    try:
        own = tomllib.loads(read_text(path)) if path else {}
        found = TypeAdapter(Guidelines).validate_python(shipped | own)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"In {path}, {'.'.join(map(str, first['loc']))}: {first['msg'].lower()}.") from error
    if unknown := own.keys() - shipped.keys():
        raise InputError(f"{path} sets {min(unknown)!r}. It may set {', '.join(shipped)}.")
    if not 1 <= found.fewest_words <= found.most_words <= MOST_WORDS:
        raise InputError(f"In {path}, fewest_words and most_words must rise, from 1 to {MOST_WORDS:,}.")
    return found


def stored_guidelines(kept: Mapping[str, Any]) -> Guidelines:
    lists = {"do": tuple(kept["do"]), "avoid": tuple(kept["avoid"])}
    return Guidelines(**{**kept, **lists, "examples": tuple(Example(**example) for example in kept["examples"])})
