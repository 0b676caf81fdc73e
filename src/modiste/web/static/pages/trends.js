// Trends: what each period wore most, and what rose and fell.

import { itemsById } from "../lib/api.js";
import { empty, fill, h, heading } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { run } from "../lib/jobs.js";
import { go } from "../lib/routes.js";
import { capital, count, percent } from "../lib/words.js";
import { boards, pictureChoice } from "../parts/board.js";
import { learnDialog } from "../parts/teaching.js";

const PERIODS = [
  ["", "Whichever varies"],
  ["year", "By year"],
  ["half", "By half-year"],
  ["month", "By month"],
  ["update", "By update"],
];

export default async function trends(root, { state }) {
  const by = state.get("by") ?? "";
  const place = h("div");
  const periods = select(
    { "aria-label": "Periods", value: by, onchange: ({ target }) => go("trends", { by: target.value }) },
    PERIODS,
  );
  fill(
    root,
    heading(
      "Trends",
      "From the stored outfits. Only shifts that chance does not explain are shown.",
      periods,
      pictureChoice(),
    ),
    place,
  );
  let job;
  try {
    job = await run({ kind: "trends", by: by || null }, place);
  } catch (error) {
    if (error.name !== "Refusal") throw error;
    return fill(
      place,
      empty(
        "No trends to show",
        h("p", {}, error.message),
        h("button.primary", { onclick: learnDialog }, "Add past outfits"),
      ),
    );
  }
  const found = job.result.trends;
  const [chips, shown] = [
    found.map((trend) =>
      h(
        "button.chip",
        { onclick: () => show(trend) },
        capital(trend.period),
        h("small", {}, count(trend.outfits, "outfit")),
      ),
    ),
    h("div"),
  ];

  async function show(trend) {
    const index = found.indexOf(trend);
    const items = Object.fromEntries(await itemsById(trend.top_looks.flatMap((look) => look.items)));
    const moved = [...trend.rising, ...trend.falling];
    chips.forEach((chip, own) => (chip.ariaPressed = own === index));
    const calm = index ? "Nothing moved by more than chance." : "This is the first period.";
    fill(
      shown,
      h(
        "section",
        {},
        h("h2", {}, index ? `Since ${found[index - 1].period}` : "Shifts"),
        moved.length
          ? h(
              "div.shifts",
              {},
              ["colour", "shape", "pairing"].map((kind) => shifts(kind, moved)),
            )
          : h("p.muted", {}, calm),
      ),
      h("section", {}, h("h2", {}, "Top looks"), boards(trend.top_looks, items)),
    );
  }

  fill(
    place,
    h("div.chips.sideways", {}, chips),
    job.notes.map((note) => h("p.note", {}, note)),
    shown,
  );
  await show(found.at(-1));
}

function shifts(kind, moved) {
  const own = moved.filter((shift) => shift.kind === kind).sort((a, b) => b.after - b.before - (a.after - a.before));
  const most = Math.max(...own.flatMap(({ before, after }) => [before, after]));
  const row = ({ name, before, after }) => {
    const style = {
      "margin-left": percent(Math.min(before, after) / most, 1),
      width: percent(Math.abs(after - before) / most, 1),
    };
    return h(
      after > before ? "li.rising" : "li.falling",
      {},
      h("span", { title: name }, capital(name)),
      h("span.track", {}, h("i", { style })),
      h("small", {}, `${percent(before)} → ${percent(after)}`),
    );
  };
  return h(
    "div.card",
    {},
    h("h3", {}, `${capital(kind)}s`),
    own.length ? h("ul", {}, own.map(row)) : h("p.muted", {}, "No clear shift."),
  );
}
