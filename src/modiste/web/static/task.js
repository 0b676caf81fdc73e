// A participant's page. It moves on only once the server has their answer, so they can stop at any moment.

import { at, call, get, post, query } from "./lib/api.js";
import { dialog, empty, fill, h, key, shortcuts, singly } from "./lib/dom.js";
import { field, form, submit } from "./lib/forms.js";
import { count, number } from "./lib/words.js";
import { fabric } from "./parts/fabric.js";

const address = at`/tasks/${location.pathname.split("/").at(-1)}`;
const main = document.querySelector("main");
const picture = (shown, side) => `${address}/pictures/${shown}${query({ side })}`;
let leaving = new AbortController();

function show(step, shown = step.number) {
  leaving.abort();
  leaving = new AbortController();
  const saved = `${count(step.answered, "answer")} saved`;
  const endings = {
    waiting: () =>
      empty(
        "Thank you. Your trial is being read",
        h("p", {}, "Come back to this link later to carry on."),
        h("button", { onclick: start }, "Check again"),
      ),
    finished: () => empty("That is everything. Thank you", h("p", {}, `${saved}. You can close this page.`)),
    closed: () => empty("This study is closed", h("p", {}, `${saved}. Thank you.`)),
    guidelines: () =>
      h(
        "div.reading",
        {},
        h("h1", {}, "Describing fabrics"),
        guidance(step.guidelines),
        h(
          "button.primary",
          { onclick: async () => show(await post(`${address}/beginning`)) },
          "I have read this: begin",
        ),
      ),
  };
  const progress = step.total
    ? h("progress", { max: step.total, value: step.answered, "aria-label": "Progress" })
    : null;
  const strip = h(
    "div.meter",
    {},
    h("b", {}, step.participant),
    progress,
    h("span", { role: "status" }, step.total ? `${saved}, of ${number(step.total)}` : saved),
  );
  fill(main, strip, endings[step.stage]?.() ?? (step.kind === "pairs" ? comparison(step, shown) : writing(step)));
  (main.querySelector("textarea") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function comparison(step, shown) {
  const images = ["left", "right"].map((side) =>
    h("img", { src: picture(shown, side), alt: `The ${side} look`, width: 840, height: 840 }),
  );
  const choose = singly(async (choice) => {
    if (!images.every((image) => image.complete)) return; // A vote on a pair that nobody has seen would be noise.
    if (!images.every((image) => image.naturalWidth)) return start();
    show(await call("PUT", `${address}/votes/${shown}`, { choice }));
  });
  const back = () => step.answered > 0 && shown === step.number && show(step, step.answered);
  const side = (choice, index) =>
    h(
      "button.side",
      { onclick: () => choose(choice) },
      images[index],
      h("span", {}, "This one", key(index ? "→" : "←")),
    );
  shortcuts(leaving.signal, {
    arrowleft: () => choose("left"),
    arrowright: () => choose("right"),
    arrowdown: () => choose("tie"),
    backspace: back,
  });
  if (shown < step.total) ["left", "right"].forEach((own) => (new Image().src = picture(shown + 1, own)));
  return [
    h("h1", {}, "Which outfit goes together better?"),
    h("div.sides", {}, ["left", "right"].map(side)),
    h(
      "div.actions.centred",
      {},
      h("button", { onclick: () => choose("tie") }, "They are equal", key("↓")),
      step.answered > 0 && shown === step.number && h("button.quiet", { onclick: back }, "Change my last answer"),
    ),
    h("p.muted.centred", {}, "Each answer is saved at once. Stop when you like: this link brings you back here."),
  ];
}

function writing(step) {
  const { fewest_words: fewest, most_words: most } = step.guidelines;
  const draft = `${address}/${step.number}`;
  const tally = h("small", { "aria-live": "off" });
  const recount = () => {
    const words = text.value
      .normalize("NFKC")
      .split(/\s+/)
      .filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
    tally.textContent = `${count(words, "word")}, of ${fewest} to ${most}`;
    tally.className = words >= fewest && words <= most ? "good" : "";
    return words >= fewest && words <= most;
  };
  const text = h("textarea", {
    name: "text",
    rows: 7,
    lang: "en",
    required: true,
    value: localStorage.getItem(draft) ?? "",
    oninput: () => (
      localStorage.setItem(draft, text.value),
      text.setCustomValidity(recount() ? "" : `Write ${fewest} to ${most} words.`)
    ),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && text.form.requestSubmit(),
  });
  async function send() {
    const next = await call("PUT", `${address}/descriptions/${step.number}`, { text: text.value });
    localStorage.removeItem(draft);
    show(next);
  }
  recount();
  const actions = h(
    "div.actions",
    {},
    submit("Save and go on"),
    h("button.quiet", { onclick: () => dialog("medium", "Guidelines", guidance(step.guidelines)) }, "Guidelines"),
  );
  return [
    h(
      "h1",
      {},
      step.stage === "qualifying" ? `Trial: fabric ${number(step.number)} of ${step.total}` : "Describe this fabric",
    ),
    h(
      "div.desk",
      {},
      fabric(picture(step.number), step.close_ups),
      form("form.stack", send, field("Your description", text), tally, actions),
    ),
  ];
}

function guidance({ introduction, do: good, avoid, examples, fewest_words, most_words }) {
  const list = (title, lines) => [
    h("h2", {}, title),
    h(
      "ul.plain",
      {},
      lines.map((line) => h("li", {}, line)),
    ),
  ];
  const example = ({ text, good: isGood, why }) =>
    h(
      "div.card",
      {},
      h(isGood ? "span.badge.approved" : "span.badge.rejected", {}, isGood ? "Good" : "Not this"),
      h("blockquote", {}, text),
      h("small", {}, why),
    );
  return h(
    "div.stack",
    {},
    h("p", {}, `${introduction} Use ${fewest_words} to ${most_words} words.`),
    list("Do", good),
    list("Avoid", avoid),
    h("h2", {}, "Examples"),
    examples.map(example),
  );
}

async function start() {
  try {
    show(await get(address));
  } catch (error) {
    if (error.name !== "Refusal") throw error;
    fill(
      main,
      empty(
        "This task cannot be opened",
        h("p", {}, error.message),
        error.status !== 404 && h("button", { onclick: start }, "Try again"),
      ),
    );
  }
}

start();
