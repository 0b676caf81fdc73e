// Numbers and names in words.

export const CATEGORIES = [
  "top",
  "bottom",
  "one-piece",
  "outerwear",
  "shoes",
  "bag",
  "hat",
  "jewellery",
  "accessory",
  "fabric",
  "other",
];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${value === 1 ? noun : noun.replace(/y$/, "ie") + "s"}`;
export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const price = (value) => (value === null ? "" : value.toFixed(2));
export const signed = (value, digits = 2) =>
  (Number(value.toFixed(digits)) < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

/** Rounded down, and never to 100%: the random looks are a sample. */
export function standing({ percentile }) {
  const share = percentile >= 99 ? Math.min(99.9, Math.floor(percentile * 10) / 10) : Math.floor(percentile);
  return `better than ${share}% of random looks`;
}
