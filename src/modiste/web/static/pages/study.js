// One study: its participants and their links, and its results.

import { at, call, get, post, query } from "../lib/api.js";
import { confirmed, fill, h, heading, table, toast } from "../lib/dom.js";
import { field, form, submit } from "../lib/forms.js";
import { go, link, redraw } from "../lib/routes.js";
import { capital, count, number, percent, signed } from "../lib/words.js";
import { descriptionsDialog } from "../parts/descriptions.js";
import { KINDS } from "./studies.js";

const STANDINGS = {
  qualifying: ["Qualifying", ""],
  failed: ["Did not qualify", ".rejected"],
  auditing: ["Needs auditing", ""],
  accepted: ["Rest accepted", ".approved"],
  rejected: ["Rest rejected", ".rejected"],
};
const FATES = { accepted: ".approved", rejected: ".rejected", pending: "" };
const LISTED = 30;

export default async function study(root, { state, signal, session }) {
  const address = at`/studies/${state.get("name") ?? ""}`;
  const [summary, people] = await Promise.all([get(address, {}, signal), get(`${address}/participants`, {}, signal)]);
  const isPairs = summary.kind === "pairs";

  async function remove() {
    if (
      !(await confirmed(
        `${summary.name} and its ${count(summary.answers, "answer")} will be gone for good.`,
        "Delete the study",
      ))
    )
      return;
    await call("DELETE", address + query({ answers: summary.answers > 0 }));
    go("studies");
  }

  const invite = async (names) => (await post(`${address}/participants`, { names }), redraw());
  const invitation = form(
    "form.invite",
    (values) =>
      invite(
        values
          .get("names")
          .split(/[,;\n]/)
          .map((name) => name.trim())
          .filter(Boolean),
      ),
    h("input", { name: "names", required: true, "aria-label": "Names to invite", placeholder: "Names, with commas" }),
    submit("Invite"),
  );
  const local =
    "These links work on this computer alone, where the whole studio is open too. To let others in, run modiste serve with --host.";
  fill(
    root,
    heading(
      summary.name,
      [KINDS[summary.kind], count(summary.items, "item"), count(summary.answers, "answer"), !summary.open && "closed"]
        .filter(Boolean)
        .join(" · "),
      summary.answers > 0 &&
        h("a.button", { href: `${address}/file`, download: "" }, isPairs ? "Download votes" : "Download accepted"),
      h(
        "button",
        { onclick: async () => (await call("PATCH", address, { open: !summary.open }), redraw()) },
        summary.open ? "Close" : "Reopen",
      ),
      h("button.quiet", { onclick: remove }, "Delete"),
    ),
    h(
      "section",
      {},
      h("h2", {}, "Participants"),
      people.length > 0 && roster(address, people, isPairs, invite),
      invitation,
      !session.shared && h("p.note", {}, local),
    ),
    await (isPairs ? results(address, summary, state.get("slope") ?? "") : writings(address, summary, people)),
  );
}

function roster(address, people, isPairs, invite) {
  const row = (person) => {
    const own = `${address}/participants/${encodeURIComponent(person.name)}`;
    const act = (text, ...request) =>
      h("button.quiet", { onclick: async () => (await call(...request), redraw()) }, text);
    const decide = (text, passed) => act(text, "PUT", `${own}/qualification`, { passed });
    const links = person.link
      ? [linkTo(person), act("Revoke", "DELETE", `${own}/link`)]
      : h("button.quiet", { onclick: () => invite([person.name]) }, "New link");
    if (isPairs)
      return [person.name, `${number(person.answered)} of ${number(person.total)}`, h("span.links", {}, links)];
    const [text, kind] = STANDINGS[person.standing];
    const overrule = [
      ["qualifying", "failed"].includes(person.standing) && decide("Pass", true),
      person.standing === "qualifying" && decide("Fail", false),
    ];
    const audits = [
      person.audited,
      person.audited ? percent(person.rejected / person.audited, 1) : "",
      person.rating?.toFixed(2),
    ];
    return [
      person.name,
      h("span.links", {}, overrule, h(`span.badge${kind}`, {}, text)),
      number(person.answered),
      ...audits,
      person.to_audit,
      person.refusals,
      h("span.links", {}, links),
    ];
  };
  const middle = isPairs
    ? ["Answered"]
    : ["Standing", "Written", "Random audits", "Rejected", "Rating", "To audit", "Copies refused"];
  return table(["Name", ...middle, "Private link"], people.map(row));
}

function linkTo({ name, link: path }) {
  const box = h("input", {
    value: location.origin + path,
    readonly: true,
    "aria-label": `Link for ${name}`,
    onfocus: () => box.select(),
  });
  const copy = async () => (await navigator.clipboard.writeText(box.value), toast(`Copied the link for ${name}.`));
  return [box, navigator.clipboard && h("button.quiet", { onclick: copy }, "Copy")];
}

async function results(address, { name, answers, methods }, slope) {
  const waiting = (text) => h("section", {}, h("h2", {}, "Results"), h("p.muted", {}, text));
  const pairs = methods.length * (methods.length - 1);
  if (!answers) return waiting(`Nobody has voted yet on ${methods.join(", ")}: ${pairs} questions for each item.`);
  const scale = await get(`${address}/scale`, { slope }).catch((error) =>
    error.status === 422 ? error : Promise.reject(error),
  );
  if (!scale.scores) return waiting(scale.message);
  const ranked = scale.scores.toSorted((a, b) => b.score - a.score);
  const row = (own) => [
    own.method,
    h("b", {}, signed(own.score, 3)),
    `${signed(own.low, 3)} to ${signed(own.high, 3)}`,
    ...ranked.map(({ method }) => (method in own.preferred_to ? percent(own.preferred_to[method]) : "")),
  ];
  const fixing = form(
    "form.invite",
    (values) => go("study", { name, slope: values.get("slope") }),
    field(
      "Slope",
      h("input", {
        name: "slope",
        type: "number",
        step: "any",
        min: 0.0001,
        max: 100,
        value: slope,
        placeholder: `Fitted: ${scale.slope.toFixed(4)}`,
      }),
    ),
    h("button", { type: "submit" }, "Scale again"),
  );
  return h(
    "section",
    {},
    h("h2", {}, "Results"),
    h(
      "div.scrolls",
      {},
      h("img.plot", {
        src: `${address}/plot${query({ slope })}`,
        alt: "Each method’s score with its interval, and the percentage matrix",
      }),
    ),
    table(["Method", "Score", "95% interval", ...ranked.map(({ method }) => `Over ${method}`)], ranked.map(row)),
    fixing,
  );
}

async function writings(address, { name }, people) {
  const page = await get(`${address}/descriptions`, { limit: LISTED });
  const waiting = people.reduce((sum, person) => sum + person.to_audit, 0);
  const entry = (own) =>
    h(
      "li",
      {},
      h("img", { src: `${address}/descriptions/${own.id}/picture`, alt: "", loading: "lazy" }),
      h(
        "div",
        {},
        h("p", {}, own.description),
        h(
          "small",
          {},
          [
            own.describer,
            own.item,
            own.qualifying && "qualification",
            own.verdict && `${own.verdict}, rated ${own.rating}`,
          ]
            .filter(Boolean)
            .join(" · "),
        ),
      ),
      h(`span.badge${FATES[own.status]}`, {}, capital(own.status)),
    );
  const actions = [
    waiting > 0 && h("a.button.primary", { href: link("audit", { name }) }, `Audit (${number(waiting)} waiting)`),
    page.total > 0 && [
      h("button", { onclick: () => descriptionsDialog("lexicon", [name]) }, "Make a lexicon"),
      h("button", { onclick: () => descriptionsDialog("tune", [name]) }, "Tune search"),
    ],
  ];
  const title = page.total > LISTED ? `The latest of ${count(page.total, "description")}` : "Descriptions";
  return h(
    "section",
    {},
    h("div.row", {}, h("h2", {}, title), h("div.actions", {}, actions)),
    page.total ? h("ul.entries", {}, page.items.map(entry)) : h("p.muted", {}, "None yet."),
  );
}
