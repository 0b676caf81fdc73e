// A grid of any length. Only the rows in sight exist, and only their pages are fetched.

import { guarded, h } from "../lib/dom.js";

const PAGE = 120;
const KEPT_PAGES = 20;
const TALLEST = 8_000_000; // Pixels. Browsers cap an element's height, so a longer grid scrolls faster than the page.
const CAPTION = 54;
const SETTLE = 60; // Milliseconds before a page is fetched, so that dragging the scroll bar asks for none on the way.

export class Grid {
  element = h("div.grid", { role: "group", "aria-label": "Items", onkeydown: (event) => this.#move(event) });
  #pages = new Map();
  #cells = new Map();
  #total = 0;
  #current = 0;
  #source;
  #timer;
  #wantsFocus = false;

  constructor(draw, signal) {
    this.draw = draw;
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.#paint()));
    sizes.observe(this.element);
    addEventListener("scroll", () => this.#paint(), { signal, passive: true });
    addEventListener("resize", () => this.#paint(), { signal });
    signal.addEventListener("abort", () => (sizes.disconnect(), clearTimeout(this.#timer)));
  }

  /** `source(offset, limit)` gives `{total, items}`. Resolves to its first page. */
  async show(source) {
    this.#source = source;
    const first = await source(0, PAGE);
    if (this.#source !== source) throw new DOMException("Overtaken", "AbortError");
    this.#wantsFocus = this.element.contains(document.activeElement);
    this.#pages = new Map([[0, first.items]]);
    this.#total = first.total;
    this.#cells.forEach((cell) => cell.remove());
    this.#cells.clear();
    this.#paint();
    return first;
  }

  #measure() {
    const width = this.element.clientWidth;
    const gap = width < 600 ? 10 : 18;
    const columns = Math.max(2, Math.floor((width + gap) / (176 + gap)));
    const side = (width - gap * (columns - 1)) / columns;
    const step = (side * 4) / 3 + CAPTION + gap;
    const whole = Math.ceil(this.#total / columns) * step;
    const height = Math.min(whole, TALLEST);
    return {
      gap,
      columns,
      side,
      step,
      height,
      speed: whole > height ? (whole - innerHeight) / (height - innerHeight) : 1,
    };
  }

  #paint() {
    const { gap, columns, side, step, height, speed } = this.#measure();
    this.element.style.height = `${height}px`;
    const passed = Math.min(Math.max(0, -this.element.getBoundingClientRect().top), Math.max(0, height - innerHeight));
    const first = Math.max(0, Math.floor((passed * speed) / step) - 1) * columns;
    const end = Math.min(this.#total, (Math.ceil((passed * speed + innerHeight) / step) + 1) * columns);
    for (const [index, cell] of this.#cells) {
      if (index < first || index >= end || (cell.matches(".waiting") && this.#entry(index)))
        (cell.remove(), this.#cells.delete(index));
    }
    if (this.#current < first || this.#current >= end) this.#current = first;
    for (let index = first; index < end; index++) {
      const cell = this.#cells.get(index) ?? this.#make(index);
      const top = Math.floor(index / columns) * step - passed * (speed - 1);
      Object.assign(cell.style, { width: `${side}px`, left: `${(index % columns) * (side + gap)}px`, top: `${top}px` });
      if (!cell.matches(".waiting")) cell.tabIndex = index === this.#current ? 0 : -1;
    }
    if (this.#wantsFocus && this.#entry(this.#current)) {
      this.#wantsFocus = false;
      this.#cells.get(this.#current)?.focus({ preventScroll: true });
    }
    clearTimeout(this.#timer);
    if (end > first)
      this.#timer = setTimeout(
        guarded(() => this.#fetch(first, Math.min(this.#total, end + 3 * columns))),
        SETTLE,
      );
  }

  #entry(index) {
    return this.#pages.get(Math.floor(index / PAGE))?.[index % PAGE];
  }

  #make(index) {
    const entry = this.#entry(index);
    const cell = entry ? this.draw(entry) : h("div.tile.waiting", {}, h("span.frame"));
    cell.addEventListener("focus", () => (this.#current = index));
    this.#cells.set(index, cell);
    this.element.insertBefore(
      cell,
      this.#cells.get(Math.min(...[...this.#cells.keys()].filter((other) => other > index))) ?? null,
    );
    return cell;
  }

  async #fetch(first, end) {
    const pages = this.#pages;
    for (let page = Math.floor(first / PAGE); page * PAGE < end; page++) {
      if (pages.has(page)) continue;
      pages.set(page, []);
      try {
        const { total, items } = await this.#source(page * PAGE, PAGE);
        if (pages !== this.#pages) return;
        pages.set(page, items);
        this.#total = total;
      } catch (error) {
        pages.delete(page);
        throw error;
      }
      if (pages.size > KEPT_PAGES) pages.delete([...pages.keys()].find((old) => Math.abs(old - page) > 2));
      this.#paint();
    }
  }

  #move(event) {
    const { columns, step, speed } = this.#measure();
    const screen = columns * Math.max(1, Math.floor(innerHeight / step));
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -screen,
      PageDown: screen,
      Home: -Infinity,
      End: Infinity,
    };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const target = Math.max(0, Math.min(this.#total - 1, this.#current + moves[event.key]));
    const top = scrollY + this.element.getBoundingClientRect().top;
    scrollTo(0, top + (Math.floor(target / columns) * step - (innerHeight - step) / 2) / speed);
    [this.#current, this.#wantsFocus] = [target, true];
    this.#paint();
  }
}
