// The catalogue: every item, or those that answer some words, an item or a photo.

import { at, get, itemsById, post, query } from "../lib/api.js";
import { empty, fill, guarded, h, shortcuts } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { remember, whenChanged } from "../lib/routes.js";
import { capital, count, number } from "../lib/words.js";
import { Grid } from "../parts/grid.js";
import { openItem } from "../parts/item.js";
import { photo as photoOf, tile } from "../parts/tile.js";
import { dropped, uploadDialog } from "../parts/upload.js";

const DEEPEST = 1200; // Search ranks everything, and nobody wants the ten-thousandth best.
const ASPECTS = [
  ["", "Overall"],
  ["colour", "By colour"],
  ["shape", "By shape"],
  ["texture", "By texture"],
];
const STATES = [
  ["", "Any stock"],
  ["in_stock=yes", "In stock"],
  ["in_stock=no", "Sold out"],
  ["published=no", "Not published"],
];
const ORDERS = [
  ["", "By id"],
  ["newest", "Newest first"],
  ["cheapest", "Cheapest first"],
  ["dearest", "Dearest first"],
];

export default async function catalogue(root, { state, signal, overview }) {
  const asked = Object.fromEntries(
    ["text", "like", "by", "category", "colour", "stock", "where", "order"].map((name) => [
      name,
      state.get(name) ?? "",
    ]),
  );
  let photo = null;
  const grid = new Grid(
    ({ item, weak }) => tile(item, () => openItem(item.id), { flag: weak && "Weak match" }),
    signal,
  );
  const [summary, example, categories, nothing] = [
    h("p.summary", { role: "status" }),
    h("div.example"),
    h("div.chips.sideways"),
    h("div"),
  ];

  async function source(offset, limit) {
    const { text, like, by, category, colour, stock, where, order } = asked;
    const filters = {
      category,
      where: [colour && `palette=${colour}`, stock, ...where.split(";").map((part) => part.trim())],
      offset,
      limit,
    };
    if (!(text.trim() || like || photo)) {
      const page = await get(at`/items`, { ...filters, order }, signal);
      return { total: page.total, items: page.items.map((item) => ({ item })) };
    }
    const wanted = { ...filters, text: text.trim(), by: like || photo ? by : "" };
    const found = await (photo
      ? post(at`/search/photo` + query(wanted), photo, signal)
      : get(at`/search`, { ...wanted, like }, signal));
    return { total: Math.min(DEEPEST, offset + found.results.length + found.more), items: found.results, found };
  }

  async function refresh() {
    const { total, found } = await grid.show((...range) => source(...range)).catch(failed);
    if (total === undefined) return;
    const notes = [
      found?.without.length && `ruling out ${found.without.join(", ")}`,
      found?.weak && "nothing fits well",
    ];
    summary.textContent = found ? ["Best first", ...notes].filter(Boolean).join(" · ") : count(total, "item");
    orders.hidden = Boolean(found);
    fill(nothing, total === 0 && empty("Nothing matches", h("p", {}, "Try fewer filters.")));
  }

  async function failed(error) {
    if (error.name !== "Refusal") throw error;
    await grid.show(async () => ({ total: 0, items: [] }));
    summary.textContent = "";
    fill(nothing, h("p.problem", { role: "alert" }, error.message));
    return {};
  }

  async function ask(changes) {
    Object.assign(asked, changes);
    remember(asked);
    scrollTo(0, 0);
    drawCategories();
    await Promise.all([drawExample(), refresh()]);
  }

  function drawCategories() {
    const hadFocus = categories.contains(document.activeElement);
    const chip = (value, text, size) =>
      h(
        "button.chip",
        { "aria-pressed": asked.category === value, onclick: () => ask({ category: value }) },
        text,
        h("small", {}, number(size)),
      );
    fill(
      categories,
      chip("", "All", overview.items),
      Object.entries(overview.categories).map(([name, size]) => chip(name, capital(name), size)),
    );
    if (hadFocus) categories.querySelector("[aria-pressed=true]").focus();
  }

  async function drawExample() {
    const item = asked.like && (await itemsById([asked.like])).get(asked.like);
    const address = photo && URL.createObjectURL(photo);
    const image = photo
      ? h("img.photo", { src: address, alt: "", onload: () => URL.revokeObjectURL(address) })
      : item && photoOf(item);
    const clear = h(
      "button.close",
      { "aria-label": "Stop matching this", onclick: () => ((photo = null), ask({ like: "" })) },
      "×",
    );
    fill(
      example,
      (photo || asked.like) && [
        image,
        h("span", {}, `Like ${photo?.name ?? item?.label ?? asked.like}`),
        choice("by", "Match", ASPECTS),
        clear,
      ],
    );
  }

  const choice = (name, label, options) =>
    select(
      { "aria-label": label, value: asked[name], onchange: ({ target }) => ask({ [name]: target.value }) },
      options,
    );
  const byPhoto = (file) => file && ((photo = file), ask({ like: "" }));
  const isPhoto = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);
  const words = h("input", {
    type: "search",
    value: asked.text,
    "aria-label": "Search",
    placeholder: "Striped linen, not blue",
    oninput: () => words.value === "" && ask({ text: "" }),
  });
  const chooser = h("input.unseen", {
    type: "file",
    accept: "image/*,.heic",
    onchange: () => (byPhoto(chooser.files[0]), (chooser.value = "")),
  });
  const columns = h("datalist", { id: "columns" });
  const filter = h("input", {
    value: asked.where,
    list: "columns",
    "aria-label": "Filter",
    placeholder: "Filter, such as price<80",
    onchange: () => ask({ where: filter.value }),
    onfocus: async () =>
      fill(
        columns,
        (await get(at`/columns`)).map((name) => h("option", { value: `${name}=` })),
      ),
  });
  const orders = choice("order", "Order", ORDERS.slice(0, overview.priced ? 4 : 2));

  fill(
    root,
    h("h1.unseen", {}, "Catalogue"),
    h(
      "form.searchbar",
      { role: "search", onsubmit: (event) => (event.preventDefault(), ask({ text: words.value })) },
      words,
      h("button.primary", { type: "submit" }, "Search"),
      h("label.button", { title: "Or drop or paste one anywhere" }, "By photo", chooser),
      h("button", { onclick: () => uploadDialog() }, "Add items"),
    ),
    example,
    categories,
    h(
      "div.filters",
      {},
      choice("colour", "Colour", [["", "Any colour"], ...overview.colours.map(({ name }) => [name, capital(name)])]),
      choice("stock", "Stock", STATES),
      orders,
      filter,
      columns,
      summary,
    ),
    nothing,
    grid.element,
  );

  const drop = async ({ dataTransfer }) => {
    const files = document.querySelector("dialog") ? [] : await dropped(dataTransfer);
    if (files.length === 1 && isPhoto(files[0])) await byPhoto(files[0]);
    else if (files.length) uploadDialog(files);
  };
  addEventListener("drop", guarded(drop), { signal });
  addEventListener(
    "paste",
    guarded(({ clipboardData }) => byPhoto([...clipboardData.files].find(isPhoto))),
    { signal },
  );
  shortcuts(signal, { "/": () => words.focus() });
  whenChanged(
    signal,
    guarded(async () => ((overview = await get(at`/overview`)), drawCategories(), await refresh())),
  );
  await ask({});
}
