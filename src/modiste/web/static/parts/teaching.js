// Learning from verdicts and past outfits, taking verdicts back, and exporting the result.

import { at, get, itemsById } from "../lib/api.js";
import { dialog, fill, h } from "../lib/dom.js";
import { field, form, select, submit, tick } from "../lib/forms.js";
import { remarks, run } from "../lib/jobs.js";
import { redraw } from "../lib/routes.js";
import { capital, count } from "../lib/words.js";
import { judge } from "./board.js";
import { photo } from "./tile.js";

const LISTED = 30;
const EXPORTS = {
  "Spreadsheet (.xlsx)": { format: "xlsx" },
  "Table (.csv)": { format: "csv" },
  "Lookbook page (.html)": { format: "html" },
  "Complementary products for Shopify": { what: "shopify", everything: true },
};

export async function learnDialog() {
  const [progress, outcome, list] = [h("div"), h("div", { role: "status" }), h("section")];
  const outfits = h("input", { type: "file", name: "upload" });
  let stale = false;

  async function learn() {
    fill(outcome);
    const job = await run({ kind: "learn" }, progress, [...outfits.files]);
    const basis = `${count(job.result.outfits, "outfit")} of ${count(job.result.items, "item")}`;
    fill(
      outcome,
      h("p.good", {}, job.result.trained ? `Learned from ${basis}.` : `Nothing new to learn from ${basis}.`),
      remarks(job),
    );
    stale = true;
  }

  async function drawVerdicts() {
    const page = await get(at`/verdicts`, { limit: LISTED });
    const items = await itemsById(page.items.flatMap((look) => look.items));
    const piece = (id) =>
      items.has(id) && Object.assign(photo(items.get(id), "thumbnail"), { alt: items.get(id).label });
    const undo = (look) =>
      h(
        "button.quiet",
        { onclick: async () => (await judge(look.items, null), (stale = true), drawVerdicts()) },
        "Take back",
      );
    const row = (look) =>
      h(
        "li",
        {},
        h("span.ends", {}, look.items.map(piece)),
        h(`span.badge.${look.verdict}`, {}, capital(look.verdict)),
        undo(look),
      );
    fill(
      list,
      h("h3", {}, page.total > LISTED ? `The latest of ${count(page.total, "verdict")}` : count(page.total, "verdict")),
      h("ul.judged", {}, page.items.map(row)),
    );
  }

  const lead = h(
    "p",
    {},
    "The stylist learns from approved and rejected looks, and from any outfits stored. Hidden looks teach nothing.",
  );
  const body = form(
    "form.stack",
    learn,
    lead,
    field("Past outfits, if you have some", outfits, "A table with outfit and item columns."),
    progress,
    outcome,
    h("div.actions", {}, submit("Learn now")),
  );
  dialog("medium", "Learn", body, list).addEventListener("close", () => stale && redraw());
  await drawVerdicts();
}

export function exportDialog() {
  const [progress, outcome] = [h("div"), h("div.stack", { role: "status" })];

  async function write(values) {
    fill(outcome);
    const job = await run(
      { kind: "export", approved: !values.has("rest"), ...EXPORTS[values.get("format")] },
      progress,
    );
    const download = h(
      "a.button",
      { href: at`/jobs/${job.id}/file`, download: "" },
      `Download ${count(job.result.count, job.result.kind.slice(0, -1))}`,
    );
    fill(
      outcome,
      h("div.actions", {}, download),
      values.get("format").includes("Shopify") && h("p.note", {}, "Try it on one product first."),
      remarks(job),
    );
  }

  const formats = select(
    { name: "format" },
    Object.keys(EXPORTS).map((name) => [name, name]),
  );
  const rest = tick("Add a composed look around every item", { name: "rest" });
  dialog(
    "small",
    "Export approved looks",
    form(
      "form.stack",
      write,
      field("Format", formats),
      rest,
      progress,
      outcome,
      h("div.actions", {}, submit("Export")),
    ),
  );
}
