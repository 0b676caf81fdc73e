// Adding photos, folders, zips and tables.

import { Refusal } from "../lib/api.js";
import { dialog, fill, h } from "../lib/dom.js";
import { field, form, select, submit, tick } from "../lib/forms.js";
import { remarks, run } from "../lib/jobs.js";
import { changed } from "../lib/routes.js";
import { CATEGORIES, capital, count, number } from "../lib/words.js";

/** The files of a drop, with those in its folders. */
export async function dropped(transfer) {
  const walk = async (entry) => {
    if (entry.name.startsWith(".")) return [];
    if (entry.isFile)
      return Object.assign(await new Promise((...settle) => entry.file(...settle)), { path: entry.fullPath.slice(1) });
    const [reader, found] = [entry.createReader(), []];
    for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length;)
      found.push(...some);
    return Promise.all(found.map(walk));
  };
  const files = [...transfer.items].filter((item) => item.kind === "file");
  return (
    await Promise.all(files.map((item) => (item.webkitGetAsEntry() ? walk(item.webkitGetAsEntry()) : item.getAsFile())))
  ).flat(Infinity);
}

export function uploadDialog(given = []) {
  let files = [];
  const [chosen, progress, outcome] = [h("p.muted"), h("div"), h("div", { role: "status" })];
  const take = (more) => {
    files = [...files, ...more];
    const names = files
      .slice(0, 3)
      .map((file) => file.name)
      .join(", ");
    chosen.textContent = files.length
      ? `${count(files.length, "file")}: ${names}${files.length > 3 ? "…" : ""}`
      : "A table’s photos can come with it.";
  };
  const chooser = (text, attributes) => {
    const onchange = ({ target }) => (take(target.files), (target.value = ""));
    return h("label.button", {}, text, h("input.unseen", { type: "file", multiple: true, onchange, ...attributes }));
  };
  const ondrop = async (event) => (
    event.preventDefault(),
    event.stopPropagation(),
    take(await dropped(event.dataTransfer))
  );

  async function add(values) {
    if (!files.length) throw new Refusal("Choose some files first.");
    fill(outcome);
    const ticks = Object.fromEntries(["replace", "retire", "allow_private"].map((name) => [name, values.has(name)]));
    const job = await run(
      { kind: "add", category: values.get("category") || null, prefix: values.get("prefix"), ...ticks },
      progress,
      files,
    ).finally(changed);
    const sizes = ["updated", "unchanged", "renamed", "retired"]
      .filter((name) => job.result[name])
      .map((name) => `${number(job.result[name])} ${name}`);
    const removed =
      job.result.still_removed > 0 &&
      h("p.note", {}, `Left out ${count(job.result.still_removed, "item")} that you removed.`);
    fill(
      outcome,
      h("p.good", {}, `${[`${count(job.result.added, "item")} added`, ...sizes].join(", ")}.`),
      removed,
      remarks(job),
    );
    if (!job.result.skipped.length) files = [];
    take([]);
  }

  take(given);
  return dialog(
    "medium",
    "Add items",
    form(
      "form.stack",
      add,
      h(
        "div.dropzone",
        { ondrop },
        h("p", {}, "Drop photos, a folder, a zip, a spreadsheet or a shop’s export here"),
        h("div.actions", {}, chooser("Choose files"), chooser("Choose a folder", { webkitdirectory: true })),
        chosen,
      ),
      field(
        "Category",
        select({ name: "category" }, [
          ["", "From the table, or else the photo"],
          ...CATEGORIES.map((name) => [name, capital(name)]),
        ]),
      ),
      h(
        "details",
        {},
        h("summary", {}, "More choices"),
        h(
          "div.stack",
          {},
          field("Put this before every id", h("input", { name: "prefix" })),
          tick("Replace the photos of ids that are here already", { name: "replace" }),
          tick("Retire the items that this table no longer lists", { name: "retire" }),
          tick("Follow photo links to my own network", { name: "allow_private" }),
        ),
      ),
      progress,
      outcome,
      h("div.actions", {}, submit("Add")),
    ),
  );
}
