// Correcting an item in place. Only what the user changes is sent, so the rest goes on following its source.

import { at, call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, select, submit, tick } from "../lib/forms.js";
import { CATEGORIES, capital, percent } from "../lib/words.js";

export const correct = (id, changes) => call("PATCH", at`/items/${id}`, changes);

export function editor(item, { caption }, saved) {
  const shown = { ...item, caption };
  const text = (name, attributes = {}) => ({ name, value: shown[name] ?? "", ...attributes });
  const read = ({ type, value, checked }) =>
    type === "checkbox" ? checked : value === "" ? null : type === "number" ? Number(value) : value;
  const controls = () => [...element.elements].filter((control) => control.name);

  async function save() {
    const changes = controls().filter((control) => read(control) !== before.get(control));
    if (changes.length)
      await correct(item.id, Object.fromEntries(changes.map((control) => [control.name, read(control)])));
    await saved();
  }

  const reset = async () => (await correct(item.id, { reset: item.corrected }), saved());
  const guessed = item.confidence !== null && `Guessed from the photo: ${percent(item.confidence)} sure`;
  const element = form(
    "form.fields",
    save,
    h("div.wide", {}, field("Title", h("input", text("title")))),
    field(
      "Category",
      select(
        text("category"),
        CATEGORIES.map((name) => [name, capital(name)]),
      ),
      guessed,
    ),
    field("Type", h("input", text("type"))),
    field("Price", h("input", text("price", { type: "number", min: 0, step: "any" }))),
    field(
      "Audience",
      select(text("audience"), [
        ["", "Unknown"],
        ...["women", "men", "children", "unisex"].map((name) => [name, capital(name)]),
      ]),
    ),
    h(
      "div.wide",
      {},
      field("Caption", h("textarea", text("caption", { rows: 3 })), "Search takes your own words over the photo’s."),
    ),
    tick("In stock", { name: "in_stock", checked: item.in_stock }),
    tick("Published", { name: "published", checked: item.published }),
    h(
      "div.actions.wide",
      {},
      submit("Save"),
      item.corrected.length > 0 &&
        h("button.quiet", { onclick: reset }, `Undo my ${item.corrected.join(", ").replace("_", " ")}`),
    ),
  );
  const before = new Map(controls().map((control) => [control, read(control)]));
  return element;
}
