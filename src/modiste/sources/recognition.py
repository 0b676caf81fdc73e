"""Which kind of source a path holds, by its content."""

from dataclasses import replace
from pathlib import Path

from modiste.errors import InputError
from modiste.sources.archives import is_archive, open_archive
from modiste.sources.catalogues import read_catalogue_table
from modiste.sources.datasets import polyvore, text2fabric
from modiste.sources.folders import PhotoFinder, photos_under, read_folder, read_photo
from modiste.sources.listings import Source
from modiste.sources.photo_files import is_photo, is_photo_name
from modiste.sources.shops import merchant, shopify, woocommerce
from modiste.sources.tables import Columns, TableFile

TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".json", ".jsonl", ".xml")
"""A table may have any name. With one of these, it is not looked at as a photo."""


def read_source(path: Path, images: Path | None = None, prefix: str = "", columns: Columns | None = None) -> Source:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path} is not a file or a folder.")
    is_bundle = path.is_dir() or (is_archive(path) and "[Content_Types].xml" not in open_archive(path).namelist())
    if files := polyvore.item_files(path) if path.is_dir() else [path] * polyvore.is_polyvore(path):
        source = polyvore.read_items(files, images)
    elif is_bundle or is_photo_name(path) or (path.suffix.lower() not in TABLES and is_photo(path)):
        if images or columns:
            raise InputError("--images and --column are for a table. Leave them out to add a photo or a folder.")
        source = _read_bundle(path) if is_bundle else read_photo(path)
    else:
        source = _read_table(path, images, columns or {})
    if not source.listings and not source.skipped:
        raise InputError(f"{path} holds no {'photos' if is_bundle else 'rows'}.")
    return replace(
        source,
        name=f"{source.name} ({prefix})" if prefix and source.is_shop else source.name,
        listings=[replace(listing, id=prefix + listing.id) for listing in source.listings],
    )


def _read_bundle(path: Path) -> Source:
    if path.is_dir() and (path / "renderings.zip").is_file():
        path = path / "renderings.zip"
    photos, skipped = photos_under(path)
    return (
        text2fabric.read_renderings(photos)
        if text2fabric.are_renderings(photos)
        else read_folder(path, photos, skipped)
    )


def _read_table(path: Path, images: Path | None, columns: Columns) -> Source:
    finder = PhotoFinder(path.parent, images)
    if merchant.is_xml(path):
        return merchant.read_feed(TableFile(path, [merchant.xml_grid(path)], {}), finder)
    file = TableFile.open(path, columns)
    if "id" in file.columns:  # The user has said how to read it.
        return read_catalogue_table(file, finder)
    if text2fabric.is_descriptions(file):
        return text2fabric.read_described(file, images)
    if shopify.is_products(file):
        return shopify.read_products(file, finder)
    if shopify.is_inventory(file):
        return shopify.read_inventory(file)
    if woocommerce.is_export(file):
        return woocommerce.read_export(file, finder)
    return merchant.read_feed(file, finder) if merchant.is_feed(file) else read_catalogue_table(file, finder)
