// Putting descriptions to work: reading their lexicon, or tuning search and captions.

import { dialog, fill, h, table } from "../lib/dom.js";
import { field, form, submit, tick } from "../lib/forms.js";
import { remarks, run } from "../lib/jobs.js";
import { go } from "../lib/routes.js";
import { count } from "../lib/words.js";

const WORK = {
  lexicon: ["Make a lexicon", "The words that people use, sorted into attributes."],
  tune: ["Tune search and captions", "The result is kept only if it does better on items held out."],
};

/** `studies` are names, whose accepted descriptions are offered. */
export function descriptionsDialog(kind, studies) {
  const [progress, outcome] = [h("div"), h("div.stack", { role: "status" })];
  const tables = h("input", { type: "file", name: "upload", multiple: true });

  async function start(values) {
    fill(outcome);
    const job = await run({ kind, studies: values.getAll("study") }, progress, [...tables.files]);
    if (kind === "tune") return fill(outcome, tuned(job.result), remarks(job));
    if (!job.result.skipped.length) return box.open && go("lexicon");
    fill(outcome, remarks(job), h("button", { onclick: () => go("lexicon") }, "See the lexicon"));
  }

  const [title, lead] = WORK[kind];
  const own = studies.map((name) => tick(`Accepted in ${name}`, { name: "study", value: name, checked: true }));
  const more = field(
    "Tables of descriptions",
    tables,
    kind === "tune" ? "With item and description columns." : "With a description column.",
  );
  const box = dialog(
    "medium",
    title,
    form("form.stack", start, h("p", {}, lead), own, more, progress, outcome, h("div.actions", {}, submit("Start"))),
  );
}

function tuned({ descriptions, items, before, after, improved }) {
  const row = (name, figures) => [name, ...Object.values(figures).map((value) => (100 * value).toFixed(1))];
  const verdict = improved.length
    ? "The library now uses the new model."
    : "It is not clearly better, so the library keeps the model that it had.";
  return [
    h("p.good", {}, `${count(descriptions, "description")} of ${count(items, "item")}. ${verdict}`),
    table(["Held out", ...Object.keys(before)], [row("Before", before), row("After", after)]),
  ];
}
