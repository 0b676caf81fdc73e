"""An index of what is known of each item in words: its codes, its title and the user's caption."""

import re
from collections.abc import Collection, Mapping
from sqlite3 import Connection
from typing import Any, NamedTuple

MAX_CODE_LENGTH = 64
MAX_PARTIAL_MATCHES = 500
MADE_OF = re.compile(r"composition|material|fib(re|er)|fabric|cloth|^contents?$", re.IGNORECASE)
"""The headings of columns that say what an item is made of."""
_CODE_HEADING = re.compile(r"code|sku|barcode|\b(ref\w*|art\w*|number|no|nr|ean|gtin|upc|mpn|mill|id)\b|nummer")
_MONEY_HEADING = re.compile(r"cost|price|margin|value")
_NEGATIONS = "no OR not OR non OR without OR never OR free OR nor OR but OR except OR t"


class Mention(NamedTuple):
    item: str
    in_caption: bool
    doubtful: str | None
    """The text, if a word in it could be negating this one."""


def index_item(db: Connection, id: str, fields: Mapping[str, Any]) -> None:
    columns: Mapping[str, str] = fields.get("columns") or {}
    names = [id, id.rpartition("/")[2], fields.get("product"), fields.get("style")]
    names += [code for heading, cell in columns.items() for code in _codes_in(heading, cell)]
    db.execute("DELETE FROM codes WHERE item = ?", [id])
    codes = {code_of(name) for name in names if name} - {""}
    db.executemany("INSERT INTO codes VALUES (?, ?)", [(code, id) for code in codes])

    stated = [fields.get("title") or id, *(cell for heading, cell in columns.items() if MADE_OF.search(heading))]
    db.execute("INSERT OR IGNORE INTO worded (item) VALUES (?)", [id])
    db.execute(
        "REPLACE INTO words (rowid, stated, caption) SELECT row, ?, ? FROM worded WHERE item = ?",
        ["; ".join(stated), fields.get("caption") or "", id],
    )


def code_of(text: str) -> str:
    """One spelling for "AB-1234/07", "ab 1234 07" and "AB123407"."""
    return re.sub(r"[\W_]", "", text.casefold())


def items_with_code(db: Connection, code: str, partly: bool = False) -> list[str]:
    """With `partly`, those with a code that starts so."""
    last, most = (code + "\U0010ffff", MAX_PARTIAL_MATCHES) if partly else (code, -1)
    return [
        item for (item,) in db.execute("SELECT item FROM codes WHERE code BETWEEN ? AND ? LIMIT ?", [code, last, most])
    ]


def mentions(db: Connection, spellings: Collection[str]) -> list[Mention]:
    """Where any of these words stands, in any inflection."""
    words = " OR ".join('"' + word.replace('"', '""') + '"' for word in spellings)
    select = "SELECT item, {} FROM words JOIN worded ON worded.row = words.rowid WHERE words MATCH ?"
    found = []
    for column in ("stated", "caption"):
        doubtful = dict(db.execute(select.format(column), [f"{column}: (({words}) AND ({_NEGATIONS}))"]).fetchall())
        rows = db.execute(select.format("NULL"), [f"{column}: ({words})"])
        found += [Mention(item, column == "caption", doubtful.get(item)) for item, _ in rows]
    return found


def _codes_in(heading: str, cell: str) -> list[str]:
    """A column holds codes if its heading says so, or if it mixes letters and digits with no spaces."""
    name = heading.casefold().replace("_", " ")
    if _MONEY_HEADING.search(name) or not any(map(str.isdigit, cell)):
        return []
    is_code = _CODE_HEADING.search(name) or (len(cell) <= MAX_CODE_LENGTH and re.fullmatch(r"\S*[^\W\d]\S*", cell))
    return [code for code in re.split("[,;]", cell) if len(code) <= MAX_CODE_LENGTH] if is_code else []
