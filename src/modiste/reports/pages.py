"""Self-contained web pages: no script, and nothing fetched from anywhere."""

import base64
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from modiste.phrasing import heading, signed, standing
from modiste.reports import style
from modiste.reports.bars import bars
from modiste.reports.cards import Cards, as_jpeg
from modiste.reports.flat_lay import flat_lay
from modiste.reports.plots import shift_plot


def render(template: str, cards: Cards | None, **content: Any) -> bytes:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": _embedded, "heading": heading, "signed": signed, "standing": standing} | (
        {"card": cards} if cards else {}
    )
    environment.globals |= {"style": style, "bars": bars, "flat_lay": flat_lay, "shift_plot": shift_plot}
    return environment.get_template(template).render(content).encode(errors="replace")


def _embedded(image: Image.Image, size: int | None = None) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(as_jpeg(image, size)).decode()}"
