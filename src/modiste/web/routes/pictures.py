"""Items and looks as pictures."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from modiste.errors import about
from modiste.outfits.importing import MAX_PIECES
from modiste.reports.boards import board_file
from modiste.reports.cards import as_jpeg, opened
from modiste.vision.photos import GARMENT_SIZE
from modiste.web.context import Seen, turn
from modiste.web.schemas import Id, binary

router = APIRouter(tags=["Pictures"])
Version = Annotated[
    str | None,
    Query(max_length=4000, description="The first of the item's `photos`. With it, browsers keep the picture."),
]


def jpeg(content: bytes, kept: object = None, type: str = "image/jpeg") -> Response:
    return Response(content, media_type=type, headers={"Cache-Control": "private, max-age=86400"} if kept else None)


@router.get("/pictures/{kind}/{id:id}", **binary("image/jpeg", "image/png"))
@about("id")
def picture(library: Seen, kind: Literal["thumbnail", "tile", "photo", "mask"], id: str, v: Version = None) -> Response:
    """A thumbnail is up to 192 pixels, a tile 512, and the photo of a swatch 2,048."""
    content = library.picture_file(id, "working" if kind == "tile" or kind == "photo" else kind)
    if kind == "tile" and max((image := opened(content)).size) > GARMENT_SIZE:
        image.draft(None, (GARMENT_SIZE, GARMENT_SIZE))
        content = as_jpeg(image, GARMENT_SIZE)
    return jpeg(content, v, "image/png" if kind == "mask" else "image/jpeg")


@router.get("/drapes/{id:id}", dependencies=[turn("drawing")], **binary("image/jpeg"))
def drape(library: Seen, id: str, geometry: Id = "drape", light: Id = "studio", v: Version = None) -> Response:
    """An item's cloth on a geometry, under a light."""
    with about("id"):
        library.items([id])
    return jpeg(as_jpeg(library.drape(id, geometry=geometry, light=light, size=360)[0].image), v)


@router.get("/board", dependencies=[turn("drawing")], **binary("image/jpeg"))
@about("item")
def board(
    library: Seen,
    item: Annotated[list[Id], Query(min_length=1, max_length=MAX_PIECES)],
    whole: Annotated[bool, Query(description="Whole photos, in place of cut-outs laid flat.")] = False,
    v: Version = None,
) -> Response:
    """A look as one picture."""
    return jpeg(board_file([library.card(own.id) for own in library.items(item)], whole), v)
