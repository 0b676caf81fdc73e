"""`Library`, the public face. It joins the other packages and holds no algorithm."""

from modiste.library.stock import StrPath
from modiste.library.styling import Styling

__all__ = ["Library", "StrPath"]


class Library(Styling):
    """A folder of garment and fabric photos that can be searched and made into outfits.

    `path` defaults to `$MODISTE_LIBRARY`, else `./modiste-library`; the first `add` creates it. `model` is the
    SigLIP or CLIP checkpoint for a new library, by hub name or folder. An existing one keeps its own.
    Changes made by other processes show at the next call.
    """
