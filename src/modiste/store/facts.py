"""An index of what is known of each item in words: its codes, its title and the user's caption."""

import json
import re
from collections.abc import Collection, Mapping
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np

from modiste.arrays import Integers

MAX_CODE_LENGTH = 64
MAX_PARTIAL_MATCHES = 500
MADE_OF = re.compile(r"composition|material|fib(re|er)|fabric|cloth|^contents?$", re.IGNORECASE)
"""The headings of columns that say what an item is made of."""
_CODE_HEADING = re.compile(r"code|sku|barcode|\b(ref\w*|art\w*|number|no|nr|ean|gtin|upc|mpn|mill|id)\b|nummer")
_MONEY_HEADING = re.compile(r"cost|price|margin|value")
_CONTRACTED = "is are was were do does did has have wo ca would could should must".split()  # noqa: SIM905
_NEGATIONS = "no OR not OR non OR without OR never OR free OR nor OR but OR except OR " + " OR ".join(
    f'"{verb}n t" OR {verb}nt' for verb in _CONTRACTED
)


class Mentions(NamedTuple):
    """As sorted rows of `worded`."""

    anywhere: Integers
    captioned: Integers
    doubtful: list[tuple[int, str]]
    """With its text, each place where another word could be negating this one."""


def index_item(db: Connection, id: str, fields: Mapping[str, Any]) -> None:
    columns: Mapping[str, str] = fields.get("columns") or {}
    public = {code_of(name) for name in (id, id.rpartition("/")[2], fields.get("product"), fields.get("style")) if name}
    codes = public | {code_of(code) for heading, cell in columns.items() for code in _codes_in(heading, cell)}
    db.execute("DELETE FROM codes WHERE item = ?", [id])
    db.executemany("INSERT INTO codes VALUES (?, ?, ?)", [(code, id, code in public) for code in codes if code])

    made_of = "; ".join(cell for heading, cell in columns.items() if MADE_OF.search(heading))
    db.execute("INSERT OR IGNORE INTO worded (item) VALUES (?)", [id])
    db.execute(
        "REPLACE INTO words (rowid, title, made_of, caption) SELECT row, ?, ?, ? FROM worded WHERE item = ?",
        [fields.get("title") or id, made_of, fields.get("caption") or "", id],
    )


def index_all(db: Connection) -> None:
    for table in ("codes", "words", "worded"):
        db.execute(f"DELETE FROM {table}")
    for id, fields in db.execute("SELECT id, json_patch(imported, corrected) FROM items").fetchall():
        index_item(db, id, json.loads(fields))
    db.execute("REPLACE INTO changes SELECT id, value + 1 FROM items, settings WHERE name = 'revision'")


def code_of(text: str) -> str:
    """One spelling for "AB-1234/07", "ab 1234 07" and "AB123407"."""
    return re.sub(r"[\W_]", "", text.casefold())


def items_with_code(db: Connection, code: str, partly: bool, public: bool) -> list[str]:
    """With `partly`, those with a code that starts so. The `public` knows no code from a source's own columns."""
    last, most = (code + "\U0010ffff", MAX_PARTIAL_MATCHES) if partly else (code, -1)
    query = "SELECT item FROM codes WHERE code BETWEEN ? AND ? AND public >= ? LIMIT ?"
    return [item for (item,) in db.execute(query, [code, last, public, most])]


def mentions(db: Connection, spellings: Collection[str], public: bool) -> Mentions:
    """Where any of these words stands, in any inflection."""
    words = " OR ".join('"' + word.replace('"', '""') + '"' for word in spellings)
    columns = ("title", "caption") if public else ("title", "made_of", "caption")

    def rows(where: str) -> Integers:
        (found,) = db.execute(
            "SELECT group_concat(rowid) FROM words WHERE words MATCH ?", [f"{where}: ({words})"]
        ).fetchone()
        return np.sort(np.fromstring(found or "", np.int64, sep=","))

    if not len(anywhere := rows(f"{{{' '.join(columns)}}}")):
        return Mentions(anywhere, anywhere, [])
    doubtful = []
    for column in columns:
        match = f"{column}: (({words}) AND ({_NEGATIONS}))"
        doubtful += db.execute(f"SELECT rowid, {column} FROM words WHERE words MATCH ?", [match]).fetchall()
    return Mentions(anywhere, rows("caption"), doubtful)


def _codes_in(heading: str, cell: str) -> list[str]:
    """A column holds codes if its heading says so, or if it mixes letters and digits with no spaces."""
    name = heading.casefold().replace("_", " ")
    if _MONEY_HEADING.search(name) or not any(map(str.isdigit, cell)):
        return []
    is_code = _CODE_HEADING.search(name) or (len(cell) <= MAX_CODE_LENGTH and re.fullmatch(r"\S*[^\W\d]\S*", cell))
    return [code for code in re.split("[,;]", cell) if len(code) <= MAX_CODE_LENGTH] if is_code else []
