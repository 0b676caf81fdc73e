// The studio: signing in, and drawing the page that the address names.

import { at, get, post } from "./lib/api.js";
import { empty, fill, h } from "./lib/dom.js";
import { field, form, submit } from "./lib/forms.js";
import { watchActivity } from "./lib/jobs.js";
import { here, redraw } from "./lib/routes.js";
import { capital } from "./lib/words.js";
import { uploadDialog } from "./parts/upload.js";

const PAGES = {
  catalogue: "catalogue",
  stylist: "stylist",
  review: "review",
  corrections: "corrections",
  trends: "trends",
  lexicon: "lexicon",
  studies: "studies",
  study: "studies",
  audit: "studies",
};
const main = document.querySelector("main");
let leaving = new AbortController();

async function draw() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.querySelectorAll("dialog").forEach((box) => box.close());
  const root = h("div.page");
  try {
    const session = await signedIn();
    if (signal.aborted) return;
    if (session.role !== "owner") return void fill(main, signIn());
    const { page: named, state } = here();
    const page = Object.hasOwn(PAGES, named) ? named : "catalogue";
    mark(page);
    const [module, overview] = await Promise.all([import(`./pages/${page}.js`), get(at`/overview`, {}, signal)]);
    if (signal.aborted) return;
    fill(main, root);
    scrollTo(0, 0);
    watchActivity();
    if (overview.items || page === "lexicon") await module.default(root, { state, signal, overview, session });
    else fill(root, welcome());
  } catch (error) {
    if (signal.aborted || error.name === "AbortError") return; // A later request overtook the page's first.
    fill(
      main,
      empty("This page cannot be shown", h("p", {}, error.message), h("button", { onclick: redraw }, "Try again")),
    );
    if (error.name !== "Refusal") throw error;
  }
}

/** The link that `modiste serve` prints holds the token after its #, which no server or log ever sees. */
async function signedIn() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return get(at`/session`);
  history.replaceState(null, "", "#/catalogue");
  return post(at`/session`, { token }).catch(() => get(at`/session`));
}

function signIn() {
  const enter = async (values) => (await post(at`/session`, { token: values.get("token") }), redraw());
  const token = h("input", {
    name: "token",
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  return empty(
    "This studio is private",
    form(
      "form.stack",
      enter,
      field("The owner’s token", token, "It is in the link that modiste serve printed."),
      submit("Open"),
    ),
  );
}

function welcome() {
  const add = h("button.primary", { onclick: () => uploadDialog().addEventListener("close", redraw) }, "Add items");
  return empty(
    "The library is empty",
    h("p", {}, "Add photos of garments or swatches, a spreadsheet, or a shop’s export."),
    add,
  );
}

function mark(page) {
  document.title = `${capital(page)} · Modiste`;
  for (const anchor of document.querySelectorAll(".masthead nav a")) {
    anchor.ariaCurrent = anchor.hash === `#/${PAGES[page]}` ? "page" : null;
    if (anchor.ariaCurrent) anchor.scrollIntoView({ block: "nearest", inline: "center" });
  }
}

addEventListener("hashchange", () => (main.focus({ preventScroll: true }), draw()));
// A file dropped beside its target would otherwise replace the page.
for (const type of ["dragover", "drop"])
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
draw();
