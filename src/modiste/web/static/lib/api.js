// Calling the server.

export class Refusal extends Error {
  name = "Refusal";
  constructor(message, field, status) {
    super(message);
    Object.assign(this, { field, status });
  }
}

/** A query string. A list repeats its name, and a blank is left out. */
export function query(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((own) => [name, own]));
  const text = new URLSearchParams(
    pairs.filter(([, value]) => value !== undefined && value !== null && value !== ""),
  ).toString();
  return text && `?${text}`;
}

/** A tag for addresses, which escapes whatever is put in: at`/items/${id}`. */
export const at = (parts, ...values) => `/api${String.raw(parts, ...values.map(encodeURIComponent))}`;

export async function call(method, address, body, signal) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  let response;
  try {
    response = await fetch(address, { method, headers, body: isJson ? JSON.stringify(body) : body, signal });
  } catch (error) {
    throw error.name === "AbortError"
      ? error
      : new Refusal("The server cannot be reached. Nothing was lost: try again when it is back.");
  }
  if (response.ok) return response.status === 204 ? null : response.json();
  const { message, field } = await response
    .json()
    .catch(() => ({ message: `The server failed (${response.status}).` }));
  throw new Refusal(message, field, response.status);
}

export const get = (address, values, signal) => call("GET", address + query(values), undefined, signal);
export const post = (address, body, signal) => call("POST", address, body, signal);

export const picture = (item, kind = "tile") => at`/pictures/${kind}/${item.id}` + query({ v: item.photos[0] });

/** A map of items by id, in the order asked, without any that have been removed. */
export async function itemsById(ids) {
  const [distinct, found] = [[...new Set(ids)], new Map()];
  for (let start = 0; start < distinct.length; start += 50) {
    const page = await get(at`/items`, { id: distinct.slice(start, start + 50) });
    page.items.forEach((item) => found.set(item.id, item));
  }
  return found;
}
