// What is most likely wrong, first: guessed categories, and duplicates.

import { at, get, post } from "../lib/api.js";
import { empty, fill, guarded, h, heading, singly, toast } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { changed, whenChanged } from "../lib/routes.js";
import { CATEGORIES, capital, count, percent } from "../lib/words.js";
import { correct } from "../parts/editor.js";
import { openItem, removeItem } from "../parts/item.js";
import { tile } from "../parts/tile.js";

const DOUBTS = 18;
const TWINS = 6;

export default async function corrections(root, { signal }) {
  const [doubts, twins] = [
    h("section"),
    h("section", {}, h("h2", {}, "Likely duplicates"), h("p.muted", {}, "Comparing photos…")),
  ];
  const guessed = new Map();
  let drawn = 0;

  async function drawDoubts(turn) {
    const page = await get(at`/items`, { order: "doubtful", limit: DOUBTS }, signal);
    const unknown = page.items.filter((item) => !guessed.has(item.id));
    await Promise.all(unknown.map(async ({ id }) => guessed.set(id, await get(at`/guesses/${id}`, {}, signal))));
    if (turn !== drawn) return;
    const cards = page.items.map((item) => doubt(item, guessed.get(item.id)));
    replace(
      doubts,
      "Least certain categories",
      page.total && `${count(page.total, "category")} guessed from photos`,
      cards.length
        ? h("div.doubts", {}, cards)
        : empty("No guesses left", h("p", {}, "Every category comes from a table, a folder or you.")),
    );
  }

  async function drawTwins(turn) {
    const page = await get(at`/duplicates`, { limit: TWINS }, signal);
    if (turn !== drawn) return;
    replace(
      twins,
      "Likely duplicates",
      page.total && count(page.total, "pair"),
      page.total ? h("div.twins", {}, page.items.map(pair)) : empty("None found"),
    );
  }

  const draw = () => ((drawn += 1), Promise.all([drawDoubts(drawn), drawTwins(drawn)]));
  fill(root, heading("Corrections", "What you settle here outlasts new imports."), doubts, twins);
  whenChanged(signal, guarded(draw));
  await draw();
}

/** The keyboard stays at the same place in the list. */
function replace(section, title, size, content) {
  const place = [...section.querySelectorAll("article")].findIndex((card) => card.contains(document.activeElement));
  fill(section, h("div.row", {}, h("h2", {}, title), size ? h("span.muted", {}, size) : null), content);
  if (place >= 0)
    [...section.querySelectorAll("article")]
      .slice(0, place + 1)
      .at(-1)
      ?.querySelector(".actions button")
      .focus();
}

function doubt(item, guesses) {
  const settle = singly(async (category) => {
    await correct(item.id, { category });
    changed();
    toast(`${item.id} is now under ${category}.`, {
      undo: async () => (await correct(item.id, { reset: ["category"] }), changed()),
    });
  });
  const offer = ({ category, confidence }) =>
    h("button", { onclick: () => settle(category) }, capital(category), h("small", {}, percent(confidence)));
  const others = select(
    { "aria-label": "Another category", onchange: ({ target }) => target.value && settle(target.value) },
    [["", "Another…"], ...CATEGORIES.map((name) => [name, capital(name)])],
  );
  return h(
    "article",
    {},
    tile(item, () => openItem(item.id)),
    h("div.actions", {}, guesses.slice(0, 2).map(offer), others),
  );
}

function pair({ items, likeness }) {
  const keep = singly(
    async () => (await post(at`/duplicates/kept`, { items: items.map((item) => item.id) }), changed()),
  );
  const side = (item) =>
    h(
      "div.stack",
      {},
      tile(item, () => openItem(item.id)),
      h("button.quiet", { onclick: singly(() => removeItem(item)) }, "Remove this one"),
    );
  const verdict = h(
    "div.actions",
    {},
    h("button", { onclick: keep }, "Not duplicates"),
    h(
      "span.muted",
      {},
      likeness >= 0.9999 ? "The same photo" : likeness > 0.998 ? "A copy of the photo" : "Very alike",
    ),
  );
  return h("article", {}, items.map(side), verdict);
}
