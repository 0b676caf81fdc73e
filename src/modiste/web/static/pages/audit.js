// Auditing descriptions, drawn at random and without their describers' names.

import { at, call, post } from "../lib/api.js";
import { empty, fill, h, heading, key, shortcuts, toast } from "../lib/dom.js";
import { form, submit } from "../lib/forms.js";
import { link } from "../lib/routes.js";
import { fabric } from "../parts/fabric.js";

const VERDICTS = [
  ["accepted", "Accept", "A"],
  ["generic", "Too generic", "G"],
  ["wrong", "Wrong", "W"],
  ["grammar", "Poor grammar", "P"],
];
const RATINGS = ["Unusable", "Poor", "Acceptable", "Very good", "Excellent"].map((text, index) => [
  index + 1,
  text,
  `${index + 1}`,
]);

export default async function audit(root, { state, signal }) {
  const name = state.get("name") ?? "";
  const address = at`/studies/${name}`;
  const place = h("div");
  const back = (kind) => h(kind, { href: link("study", { name }) }, "Back to the study");

  function show(entry) {
    if (!entry) return fill(place, empty("Nothing needs auditing", back("a.button.primary")));
    async function save(values) {
      await call("PUT", `${address}/descriptions/${entry.id}/audit`, {
        verdict: values.get("verdict"),
        rating: Number(values.get("rating")),
      });
      await next();
      toast("Saved.", { undo: () => show(entry), action: "Change" });
    }
    const options = (legend, field, choices) =>
      h(
        "fieldset",
        {},
        h("legend", {}, legend),
        h(
          "div.options",
          {},
          choices.map(([value, text, letter]) =>
            h(
              "label",
              {},
              h("input.unseen", {
                type: "radio",
                name: field,
                value,
                required: true,
                "data-key": letter.toLowerCase(),
              }),
              text,
              key(letter),
            ),
          ),
        ),
      );
    const content = [
      entry.qualifying && h("span.badge", {}, "Qualification"),
      h("blockquote", {}, entry.description),
      options("Verdict", "verdict", VERDICTS),
      options("Rating", "rating", RATINGS),
    ];
    fill(
      place,
      h(
        "div.desk",
        {},
        fabric(`${address}/descriptions/${entry.id}/picture`, entry.close_ups),
        form("form.stack", save, content, h("div.actions", {}, submit("Save", key("↵")))),
      ),
    );
  }

  const next = async () => show(await post(`${address}/draws`, undefined, signal));
  const choose = (letter) => () =>
    [place.querySelector(`[data-key="${letter}"]`)].forEach((input) => (input?.click(), input?.focus()));
  shortcuts(signal, Object.fromEntries([..."agwp12345"].map((letter) => [letter, choose(letter)])));
  fill(root, heading("Audit", "Would someone find this fabric from these words?", back("a.button")), place);
  await next();
}
