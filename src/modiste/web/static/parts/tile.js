// An item, as a photo with its palette and name.

import { picture } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { price } from "../lib/words.js";

/** One of nearly its frame's shape fills it. Any other is shown whole. */
const fit = ({ target }) =>
  target.classList.toggle("snug", Math.abs(target.naturalWidth / target.naturalHeight / 0.75 - 1) < 0.07);

export const photo = (item, kind = "tile") =>
  h(item.category === "fabric" ? "img.photo.cloth" : "img.photo", {
    src: picture(item, kind),
    alt: "",
    draggable: "false",
    onload: fit,
  });

export const palette = ({ colours }) =>
  h(
    "span.palette",
    {},
    colours.map(({ hex, share }) => h("i", { style: { flex: share, background: hex } })),
  );

export const availability = (item) =>
  item.retired ? "Retired" : !item.in_stock ? "Sold out" : item.published === false ? "Not published" : "";

export function tile(item, onclick, { note, flag } = {}) {
  const badge = flag || availability(item);
  return h(
    "button.tile",
    { onclick, title: item.label },
    h("span.frame", {}, photo(item), badge && h("span.badge", {}, badge)),
    palette(item),
    h("span.label", {}, item.label),
    h("span.under", {}, h("span", {}, note ?? item.id), h("span", {}, price(item.price))),
  );
}
