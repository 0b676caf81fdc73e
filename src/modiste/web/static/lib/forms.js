// Form controls. A refusal that names a field is shown at that field.

import { h, singly } from "./dom.js";

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

export const tick = (label, attributes) =>
  h("label.tick", {}, h("input", { type: "checkbox", ...attributes }), h("span", {}, label));

/** `options` are [value, text] pairs. */
export const select = (attributes, options) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value }, text)),
  );

/** `submit` is given the form's values, by name. */
export function form(name, submit, ...content) {
  const problem = h("p.problem", { role: "alert" });
  const element = h(name, {}, content, problem);
  const send = singly(async () => {
    problem.textContent = "";
    element.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
    element.setAttribute("aria-busy", true);
    try {
      await submit(new FormData(element));
    } catch (error) {
      if (error.name === "AbortError") return;
      if (error.name !== "Refusal") throw error;
      problem.textContent = error.message;
      const control = element.elements.namedItem(error.field?.split(".")[0] ?? "");
      control?.setAttribute?.("aria-invalid", true);
      control?.focus?.();
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  element.addEventListener("submit", (event) => (event.preventDefault(), send()));
  return element;
}

export const submit = (...text) => h("button.primary", { type: "submit" }, text);
