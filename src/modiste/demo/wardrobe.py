"""Writing the sample wardrobe as a user would bring it: photos, swatches and tables."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import numpy as np

from modiste.demo.designs import Design, designs
from modiste.demo.paperwork import write_tables
from modiste.encoders.encoder import cores
from modiste.files import write_atomically
from modiste.progress import Progress, silent
from modiste.reports.cards import opened
from modiste.vision.photos import as_file

SWATCH_FORMATS = ("png", "tiff", "webp", "jpeg")


def write_wardrobe(folder: Path, progress: Progress = silent) -> None:
    """The same every time."""
    wardrobe, formats = designs(), cycle(SWATCH_FORMATS)
    with ThreadPoolExecutor(cores()) as pool:
        photos = pool.map(Design.photo, wardrobe, range(len(wardrobe)))
        for done, (design, photo) in enumerate(zip(wardrobe, photos, strict=True), 1):
            write_atomically(folder / "photos" / f"{design.id}.jpg", photo)
            if design.capsule is None:
                format = next(formats)
                write_atomically(
                    folder / "swatches" / f"{design.id}.{format}", as_file(np.asarray(opened(photo)), format)
                )
            progress("Weaving and sewing", done, len(wardrobe))
    write_tables(folder, wardrobe)
