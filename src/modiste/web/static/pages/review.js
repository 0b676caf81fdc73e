// The review queue: each item in turn, until it is in an approved look or has been passed over.

import { at, call, get, post } from "../lib/api.js";
import { empty, fill, h, heading, key, shortcuts, singly, toast } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { go } from "../lib/routes.js";
import { capital, count, number } from "../lib/words.js";
import { boards, judge, pictureChoice } from "../parts/board.js";
import { exportDialog, learnDialog } from "../parts/teaching.js";
import { photo } from "../parts/tile.js";

export default async function review(root, { state, signal, overview }) {
  const category = state.get("category") ?? "";
  const [progress, place] = [h("div.meter"), h("div")];
  let [step, current] = [null, 0];

  async function next() {
    place.inert = true;
    try {
      step = await get(at`/review`, { category }, signal);
    } finally {
      place.inert = false;
    }
    fill(
      progress,
      h("progress", { max: step.total || 1, value: step.done, "aria-label": "Reviewed" }),
      h("span", { role: "status" }, `${number(step.done)} of ${count(step.total, "item")} done`),
    );
    if (step.item === null) {
      const restart =
        step.passed > 0 &&
        h(
          "button",
          { onclick: async () => (await call("DELETE", at`/review/passed`), next()) },
          `Go back to the ${number(step.passed)} skipped`,
        );
      return fill(
        place,
        empty(
          step.total ? "Everything is reviewed" : "Nothing here can be styled",
          h("div.actions", {}, h("button.primary", { onclick: exportDialog }, "Export the result"), restart),
        ),
      );
    }
    const item = step.items[step.item];
    fill(
      place,
      h(
        "div.subject",
        {},
        photo(item, "thumbnail"),
        h("div", {}, h("h2", {}, item.label), h("code", {}, item.id)),
        h("button", { onclick: skip }, "Skip", key("S")),
      ),
      step.error
        ? h("p.problem", {}, step.error)
        : boards(step.looks, step.items, { conditions: { method: "default" }, pinned: [item.id], judged, keys: true }),
    );
    cards().forEach((card, index) => card.addEventListener("focusin", () => choose(index)));
    choose(0);
    if (progress.getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  async function judged(look, verdict) {
    await next();
    toast(`Look ${verdict}.`, { undo: async () => (await judge(look.items, null), next()) });
  }

  const cards = () => [...place.querySelectorAll(".board")];
  const choose = (index) => {
    current = Math.max(0, Math.min(cards().length - 1, index));
    cards().forEach((card, own) => (card.ariaCurrent = own === current ? "true" : null));
  };
  const press = (choice) => () => !place.inert && cards()[current]?.querySelector(`[data-choice=${choice}]`).click();
  const skip = singly(async () => step?.item && (await post(at`/review/passed`, { items: [step.item] }), next()));

  const kinds = Object.keys(overview.categories).filter((name) => !["fabric", "other"].includes(name));
  const filter = select(
    { "aria-label": "Category", value: category, onchange: ({ target }) => go("review", { category: target.value }) },
    [["", "Every category"], ...kinds.map((name) => [name, capital(name)])],
  );
  const actions = [
    filter,
    pictureChoice(),
    h("button", { onclick: learnDialog }, "Learn"),
    h("button", { onclick: exportDialog }, "Export"),
  ];
  fill(
    root,
    heading("Review", "Approve one look for each item. Its other pieces then count as done too.", actions),
    progress,
    place,
  );
  shortcuts(signal, {
    a: press("approved"),
    r: press("rejected"),
    h: press("hidden"),
    s: skip,
    arrowleft: () => choose(current - 1),
    arrowright: () => choose(current + 1),
  });
  await next();
}
