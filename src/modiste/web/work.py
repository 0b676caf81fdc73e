"""The kinds of long work, each as a caller asks for it and as it is done."""

import json
import time
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from modiste.errors import InputError
from modiste.files import write_atomically
from modiste.library import Library, lexicon
from modiste.progress import Progress
from modiste.records import AddReport, Description, Method
from modiste.search.tuned import VOCABULARY_FILE
from modiste.sources.folders import photos_under
from modiste.sources.recognition import TABLES
from modiste.web.schemas import Body, Id, Name, Text, Texts

LEXICON = "lexicon.json"
"""The last one made in the studio, in the library's folder."""
UploadId = Annotated[str, Field(max_length=64, description="From `POST /api/uploads`.")]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Add(Body):
    """Photos, zips of photos, or tables. A table's photos are sought among the files that come with it."""

    kind: Literal["add"]
    upload: UploadId
    category: Text | None = None
    prefix: Annotated[str, Field(max_length=100)] = ""
    replace: bool = False
    retire: bool = False
    allow_private: bool = False

    def run(self, library: Library, folder: Path, progress: Progress) -> AddReport:
        tables, zips, has_photos = _files(folder, *TABLES), _files(folder, ".zip"), bool(photos_under(folder)[0])
        if tables and len(zips) + has_photos > 1:
            raise InputError("Send a table's photos loose, or in one zip.", "upload")
        sources = tables or [*[folder] * has_photos, *zips] or _files(folder)
        images = (folder if has_photos else next(iter(zips), None)) if tables else None
        options, reports = self.model_dump(exclude={"kind", "upload"}), []
        for source in sources:
            # A table sent again updates its items. Loose photos never replace earlier ones of the same name.
            name = (
                f"Upload of {time.strftime('%Y-%m-%d %H:%M:%S')}, {self.upload[:4]}"
                if not tables
                else f"Upload: {source.name}"
            )
            reports.append(vars(library.add(source, images=images, name=name, progress=progress, **options)))
        return AddReport(**{key: sum((own[key] for own in reports[1:]), first) for key, first in reports[0].items()})


class Learn(Body):
    """From the stored outfits and verdicts, and from an uploaded table of outfits if there is one."""

    kind: Literal["learn"]
    upload: UploadId | None = None
    method: Method = Method.DEFAULT
    update: bool = False

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        if len(files := _files(folder)) > 1:
            raise InputError("Send one table of outfits at a time.", "upload")
        name = f"Upload: {files[0].name}" if files else None
        return library.learn(*files, method=self.method, update=self.update, name=name, progress=progress)


class _OnDescriptions(Body):
    upload: UploadId | None = None
    studies: Annotated[list[Name], Field(max_length=100)] = []
    """Their accepted descriptions are used, with those of any uploaded tables."""

    def descriptions(self, library: Library, folder: Path) -> list[Path | Description]:
        if not (self.upload or self.studies):
            raise InputError("Choose a study, or upload a table of descriptions.", "studies")
        return [*_files(folder), *(library.accepted_descriptions(self.studies) if self.studies else ())]


class Tune(_OnDescriptions):
    kind: Literal["tune"]

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        return library.tune(self.descriptions(library, folder), progress=progress)


class MakeLexicon(_OnDescriptions):
    """`GET /api/lexicon` then gives it."""

    kind: Literal["lexicon"]

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        own = library.path / VOCABULARY_FILE
        found = lexicon(self.descriptions(library, folder), vocabulary=own if own.exists() else None, progress=progress)
        write_atomically(library.path / LEXICON, json.dumps(found.as_dict() | {"skipped": []}).encode())
        return {"counts": found.counts, "skipped": found.skipped}


class Export(Body):
    """`GET /api/jobs/{id}/file` then gives it."""

    kind: Literal["export"]
    what: Literal["looks", "items", "shopify"] = "looks"
    format: Literal["csv", "xlsx", "jsonl", "html"] = "csv"
    approved: bool = True
    """Just the approved looks; or else one more around every item."""
    everything: bool = False
    """For Shopify, unchanged products too."""

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        path = folder / f"{self.what}.{self.format}"
        return library.export(
            path, what=self.what, approved=self.approved, everything=self.everything, progress=progress
        )


class Trends(Body):
    kind: Literal["trends"]
    by: Literal["year", "half", "month", "update"] | None = None
    top: Annotated[int, Field(ge=1, le=12)] = 3

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        return {"trends": library.trends(by=self.by, top=self.top)}


class PairwiseStudy(Body):
    """Some methods have to be trained before they can compose."""

    kind: Literal["pairs"]
    name: Name
    methods: Texts = []
    around: Annotated[list[Id], Field(max_length=1000)] = []
    count: Annotated[int, Field(ge=1, le=5000)] = 20
    seed: Seed = 0

    def run(self, library: Library, folder: Path, progress: Progress) -> Any:
        return library.start_pairwise_study(**self.model_dump(exclude={"kind"}), progress=progress).summary()


Work = Annotated[Add | Learn | Tune | MakeLexicon | Export | Trends | PairwiseStudy, Field(discriminator="kind")]


def _files(folder: Path, *suffixes: str) -> list[Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.name.startswith((".", "~$")))
    return [path for path in found if not suffixes or path.suffix.lower() in suffixes]
