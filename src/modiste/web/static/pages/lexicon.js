// The lexicon: the words that people use of cloth, on a map of their attributes.

import { at, get } from "../lib/api.js";
import { empty, fill, h, heading, table } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { capital, count, number, percent } from "../lib/words.js";
import { descriptionsDialog } from "../parts/descriptions.js";

const INKS = [
  "#b0452c",
  "#33506e",
  "#4f7049",
  "#96701a",
  "#7b4b8a",
  "#1f7880",
  "#b5487c",
  "#7a5230",
  "#5064c8",
  "#6f741c",
  "#26231f",
  "#b8621c",
];
const [WIDTH, HEIGHT] = [1200, 640];

export default async function lexicon(root, { signal, overview }) {
  const [found, studies] = await Promise.all([
    get(at`/lexicon`, {}, signal),
    overview.items ? get(at`/studies`, {}, signal) : [],
  ]);
  const sources = studies.filter((study) => study.kind === "descriptions" && study.answers).map((study) => study.name);
  const make = (kind) =>
    h(kind, { onclick: () => descriptionsDialog("lexicon", sources) }, found ? "Make another" : "Make a lexicon");
  const tune = overview.items > 0 && h("button", { onclick: () => descriptionsDialog("tune", sources) }, "Tune search");
  if (!found) {
    const lead = h("p", {}, "It is made from descriptions: those accepted in a study, or a table of your own.");
    return fill(root, heading("Lexicon", "", tune), empty("There is no lexicon yet", lead, make("button.primary")));
  }
  const { counts, lemmas, attributes } = found;
  const names = attributes.toSorted((a, b) => b.lemmas - a.lemmas).map((use) => use.attribute);
  const ink = (name) => (names.includes(name) ? INKS[names.indexOf(name) % INKS.length] : "var(--muted)");
  const about = (entry) =>
    `${entry.attribute ?? "No attribute"}; ${count(entry.frequency, "use")}: ${entry.types.join(", ")}`;
  const list = h("ol.lemmas");
  const map = wordMap(
    lemmas.filter((entry) => entry.place),
    ink,
    about,
  );
  const chips = [null, ...names].map((name) =>
    h(
      "button.chip",
      { onclick: () => show(name) },
      name && h("i", { style: { background: ink(name) } }),
      capital(name ?? "all"),
    ),
  );

  function show(name) {
    chips.forEach((chip, index) => (chip.ariaPressed = index === names.indexOf(name) + 1));
    map
      .querySelectorAll("a")
      .forEach((word) => word.classList.toggle("faded", name !== null && word.dataset.attribute !== name));
    const word = (entry, rank) =>
      (name === null || entry.attribute === name) &&
      h(
        "li",
        { value: rank + 1 },
        h(
          "a",
          {
            href: link("catalogue", { text: entry.lemma }),
            title: about(entry),
            style: { color: ink(entry.attribute) },
          },
          entry.lemma,
        ),
      );
    fill(list, lemmas.slice(0, counts.lexicon).map(word));
  }

  const use = ({ attribute, share, rank_product, lemmas: size }) => [
    h("span", { style: { color: ink(attribute) } }, capital(attribute)),
    percent(share),
    rank_product.toFixed(2),
    number(size),
    h(
      "span.prose",
      {},
      lemmas
        .filter((entry) => entry.attribute === attribute)
        .slice(0, 8)
        .map((entry) => entry.lemma)
        .join(", "),
    ),
  ];
  const lead = `${count(counts.lexicon, "word")} cover ${percent(lemmas[counts.lexicon - 1].coverage)} of the average description, over ${count(counts.descriptions, "description")}. Choose one to search for it.`;
  fill(
    root,
    heading("Lexicon", lead, make("button"), tune),
    h("div.chips.sideways", {}, chips),
    h("div.map.scrolls", {}, map),
    h(
      "section",
      {},
      h("h2", {}, "Attributes, from the first mentioned"),
      table(
        ["Attribute", "Mentioned in", "Rank product", "Words", h("span.prose", {}, "Most prominent")],
        attributes.map(use),
      ),
    ),
    h("section", {}, h("h2", {}, "In order of prominence"), list),
  );
  show(null);
}

/** Words near each other mean like things. Each takes the nearest free spot to its own, the most prominent first. */
function wordMap(entries, ink, about) {
  const axis = (index, length) => {
    const values = entries.map((entry) => entry.place[index]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (entry) => 50 + ((length - 100) * (entry.place[index] - low)) / (high - low || 1);
  };
  const [across, down, taken] = [axis(0, WIDTH), axis(1, HEIGHT), []];
  const word = (entry, rank) => {
    const size = 12 + 13 / Math.sqrt(1 + rank / 4);
    const box = { width: 0.6 * size * entry.lemma.length + 5, height: size + 2 };
    const isFree = () =>
      Math.abs(box.x - WIDTH / 2) < (WIDTH - box.width) / 2 &&
      Math.abs(box.y - HEIGHT / 2) < (HEIGHT - box.height) / 2 &&
      taken.every(
        ({ x, y, width, height }) =>
          2 * Math.abs(x - box.x) > width + box.width || 2 * Math.abs(y - box.y) > height + box.height,
      );
    for (let turn = 0; turn === 0 || (turn < 900 && !isFree()); turn++) {
      Object.assign(box, {
        x: across(entry) + 5 * Math.sqrt(turn) * Math.cos(2.4 * turn),
        y: down(entry) + 4 * Math.sqrt(turn) * Math.sin(2.4 * turn),
      });
    }
    taken.push(box);
    const text = h(
      "svg:text",
      { x: box.x, y: box.y, "font-size": size, style: { fill: ink(entry.attribute) } },
      entry.lemma,
    );
    return h(
      "svg:a",
      { href: link("catalogue", { text: entry.lemma }), tabindex: -1, "data-attribute": entry.attribute },
      h("svg:title", {}, about(entry)),
      text,
    );
  };
  return h(
    "svg:svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "group",
      "aria-label": "The most prominent words, coloured by attribute",
    },
    entries.map(word),
  );
}
