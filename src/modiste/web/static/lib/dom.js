// Building pages. Text only ever becomes a text node, and the server's policy forbids parsing any as markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** An element, from a name such as "button.primary", its attributes, and its children. */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = tag.startsWith("svg:") ? document.createElementNS(SVG, tag.slice(4)) : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  fill(element, children);
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), guarded(value));
    else if (key === "style") Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
    else if (PROPERTIES.has(key)) element[key] = value;
    else if (value !== false || key.startsWith("aria-"))
      element.setAttribute(key, value === true && !key.startsWith("aria-") ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** The same function, with any failure shown to the user. */
export function guarded(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      if (error.name !== "AbortError") toast(error.message, { failure: true });
      if (error.name !== "AbortError" && error.name !== "Refusal") console.error(error);
    }
  };
}

/** The same function, ignoring calls while one is under way, so that a double click acts once. */
export function singly(action) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await action(...values);
    } finally {
      busy = false;
    }
  };
}

export function toast(text, { undo, action = "Undo", failure } = {}) {
  const shelf = document.getElementById("toasts");
  const takeBack = () => (note.remove(), undo());
  const note = h(
    failure ? "p.toast.failure" : "p.toast",
    {},
    h("span", {}, text),
    undo && h("button", { onclick: takeBack }, action),
  );
  shelf.replaceChildren(note);
  shelf.togglePopover(false); // Shown again, it rises above any dialog.
  shelf.togglePopover(true);
  setTimeout(() => note.remove(), failure || undo ? 9000 : 3500);
}

export function dialog(kind, title, ...content) {
  const close = h("button.close", { "aria-label": "Close", onclick: () => box.close() }, "×");
  const box = h(
    `dialog.${kind}`,
    { "aria-label": title },
    h("div.sheet", {}, h("header", {}, h("h2", {}, title), close), content),
  );
  box.addEventListener("mousedown", (event) => event.target === box && box.close());
  box.addEventListener("close", () => box.remove());
  document.body.append(box);
  box.showModal();
  return box;
}

export function confirmed(question, action) {
  return new Promise((resolve) => {
    const answer = (text, value, kind) => h(kind, { onclick: () => box.close(value) }, text);
    const box = dialog(
      "small",
      `${action}?`,
      h("p", {}, question),
      h("div.actions", {}, answer(action, "yes", "button.danger"), answer("Cancel", "", "button")),
    );
    box.addEventListener("close", () => resolve(box.returnValue === "yes"));
  });
}

/** Keys for a page, while no dialog is open and nothing is being typed. */
export function shortcuts(signal, keys) {
  const act = (event) => {
    const typing = event.target.closest("input:not([type=radio], [type=checkbox]), textarea, select");
    const action = keys[event.key.toLowerCase()];
    if (
      !action ||
      typing ||
      event.repeat ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      document.querySelector("dialog")
    )
      return;
    event.preventDefault();
    return action();
  };
  addEventListener("keydown", guarded(act), { signal });
}

export const key = (name) => h("kbd", { "aria-hidden": true }, name);

export const empty = (title, ...content) => h("div.empty", {}, h("h2", {}, title), content);

export const heading = (title, lead, ...actions) =>
  h("div.heading", {}, h("div", {}, h("h1", {}, title), lead && h("p.muted", {}, lead)), h("div.actions", {}, actions));

/** The first cell of each row heads it. */
export function table(headings, rows) {
  const row = ([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((text) => h("th", { scope: "col" }, text)),
    ),
  );
  return h("div.scrolls", { tabindex: 0 }, h("table", {}, head, h("tbody", {}, rows.map(row))));
}
