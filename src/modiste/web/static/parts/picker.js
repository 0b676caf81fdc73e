// Choosing one item, by words and category.

import { at, get } from "../lib/api.js";
import { dialog, empty, fill, guarded, h } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { capital } from "../lib/words.js";
import { tile } from "./tile.js";

export function pick(categories, chosen) {
  const found = h("div");
  let looking = new AbortController();

  async function look(event) {
    event?.preventDefault();
    looking.abort();
    looking = new AbortController();
    const asked = { category: kind.value || categories, where: "in_stock=yes", limit: 60 };
    const items = words.value.trim()
      ? (await get(at`/search`, { ...asked, text: words.value }, looking.signal)).results.map((result) => result.item)
      : (await get(at`/items`, asked, looking.signal)).items;
    fill(
      found,
      items.length
        ? h(
            "div.tiles",
            {},
            items.map((item) => tile(item, () => (box.close(), chosen(item)))),
          )
        : empty("Nothing in stock matches"),
    );
  }

  const words = h("input", { type: "search", autofocus: true, "aria-label": "Search", placeholder: "Words, or an id" });
  const kind = select({ "aria-label": "Category", onchange: look }, [
    ["", "Any category"],
    ...categories.map((name) => [name, capital(name)]),
  ]);
  const box = dialog(
    "large",
    "Pin a piece",
    h("form.searchbar", { onsubmit: look }, words, h("button.primary", { type: "submit" }, "Search"), kind),
    found,
  );
  guarded(look)();
}
