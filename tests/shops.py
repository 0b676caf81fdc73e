"""A small made-up shop, as Shopify exports it."""

import csv

from drawn import DYES, save_photo

from modiste.exports.shopify import HEADER

OLD = [
    "Handle",
    "Title",
    "Vendor",
    "Type",
    "Tags",
    "Published",
    "Status",
    "Option1 Name",
    "Option1 Value",
    "Option2 Name",
    "Option2 Value",
    "Variant SKU",
    "Variant Inventory Tracker",
    "Variant Inventory Qty",
    "Variant Inventory Policy",
    "Variant Price",
    "Image Src",
    "Variant Image",
    "Gift Card",
    "Cost per item",
]
NEW = [
    "URL handle",
    "Title",
    "Vendor",
    "Type",
    "Tags",
    "Published on online store",
    "Status",
    "Option1 name",
    "Option1 value",
    "Option2 name",
    "Option2 value",
    "SKU",
    "Inventory tracker",
    "Inventory quantity",
    "Continue selling when out of stock",
    "Price",
    "Product image URL",
    "Variant image URL",
    "Gift card",
    "Cost per item",
]
KINDS = {"tee": ("top", "Women's Tops"), "jeans": ("bottom", "Womens"), "boots": ("shoes", ""), "tote": ("bag", "Bags")}


def product(handle, title, type="", colours=(("", "", (3, 0)),), price="20.00", **cells):
    """A row for each size of each (colour, its own image, quantities)."""
    rows = []
    for colour, image, quantities in colours:
        for size, quantity in zip("SM", quantities, strict=False):
            row = dict.fromkeys(OLD, "") | {"Handle": handle, "Option1 Value": size, "Option2 Value": colour}
            row |= {"Variant SKU": f"'{title[:3]}{colour}-{size}01", "Variant Inventory Tracker": "shopify"}
            row |= {"Variant Inventory Qty": quantity, "Variant Inventory Policy": "deny", "Variant Price": price}
            rows.append(row | {"Variant Image": image and f"https://cdn.example/{image}?v=1", "Cost per item": "7.77"})
    rows[0] |= {"Title": title, "Vendor": "Acme", "Type": type, "Published": "TRUE", "Status": "active"}
    rows[0] |= {"Option1 Name": "Size", "Option2 Name": "COLOR" * bool(colours[0][0]), "Gift Card": "false"}
    rows[0] |= {"Image Src": f"https://cdn.example/{handle}.jpg?v=1"} | {
        k.replace("_", " "): v for k, v in cells.items()
    }
    return rows


def stock_room(folder):
    """Four kinds in four colours, such as `red-tee`, with their photos in `folder`."""
    products = {}
    for kind, (category, type) in KINDS.items():
        for colour, dye in DYES.items():
            save_photo(folder / f"{colour}-{kind}.jpg", category, dye)
            products[f"{colour}-{kind}"] = product(f"{colour}-{kind}", f"{colour.title()} {kind}", type)
    return products


def write_export(path, products, headings=OLD, complements=None):
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow([*headings, *[HEADER[2].replace("Complementary", "Passende")] * (complements is not None)])
        for rows in products:
            for place, row in enumerate(rows):
                listed = [] if complements is None else [complements.get(row["Handle"], "") * (place == 0)]
                table.writerow([*(row[name] for name in OLD), *listed])
    return path
