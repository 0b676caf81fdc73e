// The list of studies, and starting one.

import { at, get, post } from "../lib/api.js";
import { dialog, empty, fill, h, heading } from "../lib/dom.js";
import { field, form, select, submit, tick } from "../lib/forms.js";
import { run } from "../lib/jobs.js";
import { go, link } from "../lib/routes.js";
import { capital, count } from "../lib/words.js";

const ARMS = [
  "default",
  "original",
  "paper",
  "paper-without-likes",
  "autoencoder",
  "unpartitioned",
  "instinct",
  "cosine",
  "popularity",
  "random",
];
export const KINDS = { pairs: "Pairwise outfit study", descriptions: "Description study" };

export default async function studies(root, { signal, overview }) {
  const found = await get(at`/studies`, {}, signal);
  const card = (study) =>
    h(
      "a.card",
      { href: link("study", { name: study.name }) },
      h(
        "div.row",
        {},
        h("h2", {}, study.name),
        h(study.open ? "span.badge.approved" : "span.badge", {}, study.open ? "Open" : "Closed"),
      ),
      h("p", {}, KINDS[study.kind]),
      h(
        "p.muted",
        {},
        [count(study.items, "item"), count(study.participants, "participant"), count(study.answers, "answer")].join(
          " · ",
        ),
      ),
    );
  const lead = "Ask people which looks they prefer, or how they would describe your fabrics. Each gets a private link.";
  const actions = [
    h("button", { onclick: pairwise }, "Compare outfits"),
    h("button", { onclick: () => describing(overview) }, "Collect descriptions"),
  ];
  fill(
    root,
    heading("Studies", lead, actions),
    found.length ? h("div.cards", {}, found.map(card)) : empty("No studies yet"),
  );
}

const name = () =>
  field(
    "Name",
    h("input", { name: "name", required: true, maxlength: 80, autofocus: true }),
    "Participants never see it.",
  );
const whole = (name, value, min) => h("input", { name, value, min, type: "number", required: true });

function pairwise() {
  const progress = h("div");
  async function start(values) {
    const job = await run(
      {
        kind: "pairs",
        name: values.get("name"),
        count: Number(values.get("count")),
        methods: values.getAll("methods"),
      },
      progress,
    );
    if (box.open) go("study", { name: job.result.name });
  }
  const arms = h(
    "fieldset",
    {},
    h("legend", {}, "Methods"),
    h(
      "div.fields",
      {},
      ARMS.map((arm) => tick(arm, { name: "methods", value: arm })),
    ),
    h("small", {}, "With none ticked, the paper’s arms and the default method, as far as the library allows."),
  );
  const items = field("Items to style", whole("count", 20, 1), "Each pair of methods is shown twice for each.");
  const box = dialog(
    "medium",
    KINDS.pairs,
    form("form.stack", start, name(), items, arms, progress, h("div.actions", {}, submit("Start"))),
  );
}

function describing({ categories }) {
  async function start(values) {
    const sizes = Object.fromEntries(["per_item", "qualification"].map((own) => [own, Number(values.get(own))]));
    go("study", {
      name: (await post(at`/studies`, { name: values.get("name"), category: [values.get("category")], ...sizes })).name,
    });
  }
  const kinds = Object.entries(categories).map(([own, size]) => [own, `${capital(own)} (${size})`]);
  const content = [
    field(
      "What to describe",
      select({ name: "category", value: "fabric" in categories ? "fabric" : kinds[0][0] }, kinds),
    ),
    field("Descriptions of each", whole("per_item", 5, 1)),
    field("Items in the qualification", whole("qualification", 10, 0), "You audit these before a describer may go on."),
  ];
  dialog(
    "small",
    KINDS.descriptions,
    form("form.stack", start, name(), content, h("div.actions", {}, submit("Start"))),
  );
}
