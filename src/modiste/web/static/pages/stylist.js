// The stylist: pins and wishes in, outfit boards out.

import { at, itemsById, post } from "../lib/api.js";
import { empty, fill, h, heading } from "../lib/dom.js";
import { field, form, select, submit, tick } from "../lib/forms.js";
import { remember } from "../lib/routes.js";
import { boards, pictureChoice } from "../parts/board.js";
import { pick } from "../parts/picker.js";
import { exportDialog, learnDialog } from "../parts/teaching.js";
import { photo } from "../parts/tile.js";

const STEP = 6;
const MOST = 48;

const parts = (text, marks) =>
  text
    .split(marks)
    .map((part) => part.trim())
    .filter(Boolean);

export default async function stylist(root, { state, signal, overview }) {
  const wearable = Object.keys(overview.categories).filter((name) => !["fabric", "other"].includes(name));
  if (!wearable.length)
    return fill(
      root,
      heading("Stylist"),
      empty("There is nothing to wear", h("p", {}, "This library holds no garments.")),
    );
  const pins = await itemsById(state.getAll("pin"));
  const [shelf, results] = [h("div.pins"), h("div.results", { "aria-live": "polite" })];
  let [count, composing] = [STEP, new AbortController()];
  const given = (name, attributes) => ({ name, value: state.get(name) ?? "", ...attributes });

  async function compose() {
    composing.abort();
    composing = new AbortController();
    const values = Object.fromEntries(new FormData(brief));
    const conditions = {
      want: parts(values.want, /[\n;]/),
      without: parts(values.without, ","),
      where: parts(values.where, ";"),
      slots: parts(values.slots, ","),
      budget: values.budget ? Number(values.budget) : null,
      layer: "layer" in values,
      method: values.method ?? "default",
    };
    const pinned = [...pins.keys()];
    remember({ pin: pinned, ...values });
    results.ariaBusy = true;
    try {
      const { looks, items, notes } = await post(
        at`/compose`,
        { ...conditions, pinned, count },
        AbortSignal.any([signal, composing.signal]),
      );
      const toggle = (id) => (pins.delete(id) || pins.set(id, items[id] ?? null), again());
      const more =
        looks.length === count &&
        count < MOST &&
        h("button.more", { onclick: () => ((count += STEP), compose()) }, "More looks");
      fill(
        results,
        notes.map((note) => h("p.note", {}, note)),
        boards(looks, items, { conditions, pinned, pin: toggle }),
        more,
      );
    } catch (error) {
      if (error.name !== "Refusal") throw error;
      fill(results, empty("No look to show", h("p.problem", { role: "alert" }, error.message)));
      brief.elements.namedItem(error.field ?? "")?.setAttribute("aria-invalid", true);
    }
    results.ariaBusy = false;
  }

  async function again() {
    (await itemsById([...pins.keys()].filter((id) => !pins.get(id)))).forEach((item, id) => pins.set(id, item));
    const pinned = (item) =>
      h(
        "button.pin",
        { title: item.label, "aria-label": `Unpin ${item.label}`, onclick: () => (pins.delete(item.id), again()) },
        photo(item, "thumbnail"),
      );
    const add = h(
      "button.pin.add",
      { onclick: () => pick(wearable, (item) => (pins.set(item.id, item), again())) },
      "Pin a piece",
    );
    fill(shelf, [...pins.values()].filter(Boolean).map(pinned), add);
    count = STEP;
    await compose();
  }

  const brief = form(
    "form.brief.stack",
    async () => ((count = STEP), await compose(), matchMedia("(max-width: 800px)").matches && results.scrollIntoView()),
    shelf,
    field(
      "Wishes",
      h("textarea", given("want", { rows: 2, placeholder: "cold day, office\nshoes: brown suede" })),
      "One a line: for the whole look, or for a slot.",
    ),
    h(
      "details",
      { open: ["without", "budget", "where", "slots", "layer"].some((name) => state.has(name)) },
      h("summary", {}, "Conditions"),
      h(
        "div.stack",
        {},
        field("Without", h("input", given("without", { placeholder: "stripes, black boots" }))),
        overview.priced && field("Budget", h("input", given("budget", { type: "number", min: 0, step: "any" }))),
        field("Only where", h("input", given("where", { placeholder: "season=2024" }))),
        field("Exactly these slots", h("input", given("slots", { placeholder: "top, bottom, boots" }))),
        tick("Allow two pieces in one slot", { name: "layer", checked: state.has("layer") }),
        overview.methods.length > 1 &&
          field(
            "Method",
            select({ name: "method", value: state.get("method") ?? "default" }, [
              ["default", "Default"],
              ["paper", "The paper’s"],
            ]),
          ),
      ),
    ),
    submit("Compose"),
  );
  const actions = [
    pictureChoice(),
    h("button", { onclick: learnDialog }, "Learn"),
    h("button", { onclick: exportDialog }, "Export"),
  ];
  fill(root, heading("Stylist", "", actions), h("div.stylist", {}, brief, results));
  await again();
}
