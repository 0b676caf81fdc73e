// A look: its picture, its score in parts and pair by pair, and what can be done with it.

import { at, post, query } from "../lib/api.js";
import { dialog, fill, h, key, singly, table, toast } from "../lib/dom.js";
import { select } from "../lib/forms.js";
import { redraw } from "../lib/routes.js";
import { capital, price, signed, standing } from "../lib/words.js";
import { openItem } from "./item.js";
import { photo, tile } from "./tile.js";

const PARTS = {
  colour: "How well the palettes match",
  shape: "How well the silhouettes match",
  texture: "Cloth, pattern, detail and all that remains",
  graph: "How often pieces like these were worn together",
};
const VERDICTS = {
  approved: ["Approve", "Keep it, and learn from it", "a"],
  rejected: ["Reject", "Never again, and learn against it", "r"],
  hidden: ["Hide", "Never again, but learn nothing", "h"],
};

export const judge = (items, verdict) => post(at`/verdicts`, { items, verdict });

export const pictureChoice = () =>
  select(
    {
      "aria-label": "Pictures",
      value: localStorage.boards ?? "",
      onchange: ({ target }) => ((localStorage.boards = target.value), redraw()),
    },
    [
      ["", "Laid flat"],
      ["whole", "Whole photos"],
    ],
  );

/** Boards whose bars share one scale. `options` are those of `board`. */
export function boards(looks, items, options = {}) {
  const values = looks.flatMap((look) => Object.values(look.parts));
  const range = [Math.min(0, ...values), Math.max(1e-9, ...values)];
  return h(
    "div.boards",
    {},
    looks.map((look) => board(look, new Map(Object.entries(items)), range, options)),
  );
}

/**
 * With `conditions`, pieces can be swapped and the look judged. `pinned` ids stay, `pin` pins or unpins one, and
 * `judged` hears of each verdict.
 */
function board(look, items, range, { conditions, pinned = [], pin, judged, keys }) {
  const element = h("article.board");
  let verdict = null;

  const decide = singly(async (choice) => {
    const next = choice === verdict ? null : choice;
    await judge(look.items, next);
    verdict = next;
    mark();
    await judged?.(look, verdict);
  });

  function mark() {
    element.dataset.verdict = verdict ?? "";
    element
      .querySelectorAll("[data-choice]")
      .forEach((button) => (button.ariaPressed = button.dataset.choice === verdict));
  }

  async function swap(id) {
    const found = await post(at`/swap`, { ...conditions, items: look.items, piece: id, count: 18 });
    const choose = singly(async (other) => {
      const scored = await post(at`/score`, {
        items: look.items.map((own) => (own === id ? other : own)),
        method: conditions.method,
      });
      [look, verdict, items] = [scored.looks[0], null, new Map(Object.entries(scored.items))];
      box.close();
      draw();
      element.querySelectorAll(".pieces li")[look.items.indexOf(other)].querySelector(".swap").focus();
    });
    const offer = ({ item, score }) =>
      tile(found.items[item], () => choose(item), { note: `${signed(score)} (${signed(score - look.score)})` });
    if (!found.swaps.length) return toast("Nothing else can take its place.");
    const box = dialog(
      "large",
      `In place of ${items.get(id).label}`,
      h("p.muted", {}, "The look’s score with each, and the change."),
      h("div.tiles", {}, found.swaps.map(offer)),
    );
  }

  function piece(item) {
    const isPinned = pinned.includes(item.id);
    return h(
      "li",
      {},
      h(
        "button.name",
        { onclick: () => openItem(item.id), title: item.id },
        photo(item, "thumbnail"),
        h("span", {}, item.label),
        h("small", {}, price(item.price)),
      ),
      pin &&
        h(
          "button.quiet",
          { "aria-pressed": isPinned, "aria-label": `Pin ${item.label}`, onclick: () => pin(item.id) },
          isPinned ? "Pinned" : "Pin",
        ),
      conditions &&
        !isPinned &&
        h("button.quiet.swap", { "aria-label": `Swap ${item.label}`, onclick: () => swap(item.id) }, "Swap"),
    );
  }

  function draw() {
    const pieces = look.items.map((id) => items.get(id)).filter(Boolean);
    const address =
      at`/board` +
      query({
        item: pieces.map((item) => item.id),
        whole: localStorage.boards ? true : "",
        v: pieces.map((item) => item.photos[0].slice(-16) + item.category[0]).join(""),
      });
    const cost =
      pieces.every((item) => item.price !== null) && price(pieces.reduce((sum, item) => sum + item.price, 0));
    const button = ([choice, [text, title, letter]]) =>
      h(
        "button",
        { title, "data-choice": choice, onclick: () => decide(choice) },
        text,
        keys && key(letter.toUpperCase()),
      );
    fill(
      element,
      h("img", { src: address, alt: pieces.map((item) => item.label).join(", "), width: 840, height: 840 }),
      h(
        "div.total",
        {},
        h("b", {}, signed(look.score)),
        h("span", {}, (look.partial ? "Partial; " : "") + standing(look)),
      ),
      conditions && h("div.verdicts", {}, Object.entries(VERDICTS).map(button)),
      bars(look, range),
      h("ul.pieces", {}, pieces.map(piece), cost && h("li.cost", {}, h("span", {}, "Together"), cost)),
      h(
        "details",
        {},
        h("summary", {}, "Why, pair by pair"),
        look.explanation && h("p", {}, look.explanation.sentence),
        pairs(look, items),
      ),
    );
    mark();
  }

  draw();
  return element;
}

function bars({ parts }, range) {
  const [low, high] = [Math.min(range[0], ...Object.values(parts)), Math.max(range[1], ...Object.values(parts))];
  const share = (value) => `${(100 * value) / (high - low)}%`;
  const bar = ([name, title]) => {
    const style = {
      "margin-left": share(Math.min(parts[name], 0) - low),
      width: share(Math.abs(parts[name])),
      background: `var(--${name})`,
    };
    return [
      h("dt", { title }, capital(name)),
      h("dd", {}, h("span.track", {}, h("i", { style })), signed(parts[name])),
    ];
  };
  return h("dl.parts", {}, Object.entries(PARTS).map(bar));
}

function pairs(look, items) {
  const end = (id) =>
    items.has(id) &&
    Object.assign(photo(items.get(id), "thumbnail"), {
      alt: items.get(id).label,
      title: items.get(id).label,
      loading: "lazy",
    });
  const row = (pair) => [
    h("span.ends", {}, pair.items.map(end)),
    ...Object.keys(PARTS).map((name) => signed(pair.parts[name])),
    h("b", {}, signed(pair.score)),
  ];
  return table(
    ["Pair", ...Object.keys(PARTS).map(capital), "Sum"],
    look.pairs.toSorted((a, b) => b.score - a.score).map(row),
  );
}
