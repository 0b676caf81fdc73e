// One item: its pictures, palette, caption and neighbours, with its corrections.

import { at, call, get, post, query } from "../lib/api.js";
import { dialog, fill, guarded, h, table, toast } from "../lib/dom.js";
import { changed, go } from "../lib/routes.js";
import { capital, percent, price } from "../lib/words.js";
import { editor } from "./editor.js";
import { availability, photo, tile } from "./tile.js";

const GEOMETRIES = ["drape", "plane", "draped-plane", "sphere", "draped-sphere"];

export async function openItem(id) {
  const [item, [caption]] = await Promise.all([get(at`/items/${id}`), get(at`/describe`, { id })]);
  const box = document.querySelector("dialog.drawer") ?? dialog("drawer", item.label, h("div.item"));
  const isGarment = !["fabric", "other"].includes(item.category);
  const facts = [
    capital(item.category),
    item.type !== item.category && item.type,
    price(item.price),
    availability(item),
  ].filter(Boolean);
  box.ariaLabel = box.querySelector("h2").textContent = item.label;
  fill(
    box.querySelector(".item"),
    h(
      "div.lead",
      {},
      pictures(item),
      h(
        "div.stack",
        {},
        h("p.muted", {}, facts.join(" · "), h("br"), h("code", {}, item.id)),
        h("p.caption", {}, caption.caption),
        h(
          "ul.colours",
          { "aria-label": "Palette" },
          item.colours.filter((colour) => colour.share >= 0.005).map(swatch),
        ),
        item.borrowed_photo && h("p.note", {}, "This photo is of another colourway."),
        h(
          "div.actions",
          {},
          isGarment &&
            item.in_stock &&
            h("button.primary", { onclick: () => go("stylist", { pin: id }) }, "Style this"),
          h("button", { onclick: () => go("catalogue", { like: id }) }, "More like this"),
          h("button.quiet", { onclick: async () => (await removeItem(item), box.close()) }, "Remove"),
        ),
      ),
    ),
    section("Neighbours by", ["colour", "shape", "texture"], (by) => neighbours(item, by)),
    h(
      "section",
      {},
      h("h3", {}, "Details"),
      editor(item, caption, async () => (changed(), await openItem(id), toast("Saved."))),
    ),
    item.category === "fabric" ? drapes(item) : lazily("Drapes", () => drapes(item)),
    lazily("From its source", () =>
      table(["Column", "Value"], [["source", item.source], ...Object.entries(item.columns)]),
    ),
  );
  box.querySelector(".sheet").scrollTo(0, 0);
  box.querySelector(".close").focus();
}

export async function removeItem(item) {
  await call("DELETE", at`/items/${item.id}`);
  changed();
  toast(`Removed ${item.label}.`, {
    undo: async () => (await post(at`/restorations`, { items: [item.id] }), changed()),
  });
}

const swatch = ({ hex, name, share }) =>
  h(
    "li",
    {},
    h("i", { style: { background: hex } }),
    h("span", {}, capital(name)),
    h("code", {}, hex),
    h("span", {}, percent(share)),
  );

function pictures(item) {
  const mask = Object.assign(photo(item, "mask"), {
    className: "mask",
    alt: "The part taken to be the item",
    hidden: true,
  });
  const toggle = () => (button.ariaPressed = !(mask.hidden = !mask.hidden));
  const button = h("button.chip", { "aria-pressed": false, onclick: toggle }, "Mask");
  return h("div.portrait", {}, Object.assign(photo(item, "photo"), { className: "", alt: item.label }), mask, button);
}

function section(title, choices, content) {
  const place = h("div");
  const choose = async (choice) => {
    buttons.forEach((button, index) => (button.ariaPressed = choices[index] === choice));
    const made = await content(choice);
    if (buttons[choices.indexOf(choice)].ariaPressed === "true") fill(place, made);
  };
  const buttons = choices.map((choice) => h("button.chip", { onclick: () => choose(choice) }, capital(choice)));
  guarded(choose)(choices[0]);
  return h("section", {}, h("div.row", {}, h("h3", {}, title), h("div.chips", {}, buttons)), place);
}

function lazily(title, content) {
  const details = h(
    "details",
    { ontoggle: () => details.childElementCount === 1 && details.append(content()) },
    h("summary", {}, title),
  );
  return h("section", {}, details);
}

async function neighbours(item, by) {
  const { results } = await get(at`/search`, { like: item.id, by, category: item.category, limit: 10 });
  return results.length
    ? h(
        "div.strip",
        {},
        results.map((own) => tile(own.item, () => openItem(own.id))),
      )
    : h("p.muted", {}, "Nothing else is in its category.");
}

function drapes(item) {
  const view = (light) => (geometry) =>
    h("img", {
      src: at`/drapes/${item.id}` + query({ geometry, light, v: item.photos[0] }),
      alt: `On a ${geometry.replace("-", " ")}`,
      loading: "lazy",
    });
  return section(item.category === "fabric" ? "Drapes" : "Light", ["interior", "outdoor", "studio"], (light) =>
    h("div.drapes", {}, GEOMETRIES.map(view(light))),
  );
}
