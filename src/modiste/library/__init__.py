"""`Library`, the public face. It joins the other packages and holds no algorithm."""

from modiste.library.browsing import Browsing
from modiste.library.evaluating import Evaluating
from modiste.library.fabrics import Fabrics
from modiste.library.keeping import Keeping
from modiste.library.lexicons import lexicon
from modiste.library.reviewing import Reviewing
from modiste.library.studies import Studies, scale
from modiste.library.views import StrPath

__all__ = ["Library", "StrPath", "lexicon", "scale"]


class Library(Fabrics, Browsing, Reviewing, Studies, Evaluating, Keeping):
    """A folder of garment and fabric photos that can be searched and made into outfits.

    `path` defaults to `$MODISTE_LIBRARY`, else `./modiste-library`; the first `add` creates it. `model` is the
    SigLIP or CLIP checkpoint for a new library, by hub name or folder. An existing one keeps its own.
    Changes made by other processes show at the next call, and threads may share it.
    """
