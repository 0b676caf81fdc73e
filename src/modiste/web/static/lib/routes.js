// A page's state lives in its address, so that it can be reloaded, kept and gone back to.

import { query } from "./api.js";

export const link = (page, state) => `#/${page}${query(state)}`;

export function here() {
  const [, page, rest] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { page: page || "catalogue", state: new URLSearchParams(rest) };
}

/** Without drawing the page again. */
export const remember = (state) => history.replaceState(null, "", link(here().page, state));

export const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(page, state) {
  const before = location.hash;
  location.hash = link(page, state);
  if (location.hash === before) redraw();
}

/** Tells whatever page is open that items have changed. */
export const changed = () => dispatchEvent(new Event("modiste:changed"));
export const whenChanged = (signal, action) => addEventListener("modiste:changed", action, { signal });
