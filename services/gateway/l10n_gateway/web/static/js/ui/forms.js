// Labelled fields, and forms that keep what was typed when the server refuses it.

import { fill, h, newId } from "../core/dom.js";

export function field(label, control, hint) {
  const hintId = hint && newId();
  control.id ||= newId();
  if (hint) control.setAttribute("aria-describedby", hintId);
  return h(".field", h("label", { for: control.id }, label), control, hint && h("p.hint", { id: hintId }, hint));
}

export const input = (name, attributes = {}) => h("input", { name, autocomplete: "off", dir: "auto", ...attributes });
export const textarea = (name, attributes = {}) => h("textarea", { name, rows: 3, dir: "auto", ...attributes });

/** Choices are [value, label]. */
export const select = (name, choices, attributes = {}) =>
  h("select", { name, ...attributes }, choices.filter(Boolean).map(([value, label]) => h("option", { value }, label)));

export const checkbox = (name, label, attributes = {}) =>
  h("label.choice", h("input", { type: "checkbox", name, ...attributes }), h("span", label));

export function problemText(problem) {
  const { line, column } = problem.body ?? {};
  const isPlaced = !line || /\bline \d/i.test(problem.message);
  return isPlaced ? problem.message : `Line ${line}, column ${column}: ${problem.message}`;
}

/** `action` gets the fields' values by name, and the FormData. */
export function form({ fields, submit, danger, action, beside }) {
  const said = h("p.problem", { role: "alert" });
  const send = h(danger ? "button.destructive" : "button.primary", submit);
  const element = h("form", fields, said, h(".actions.end", beside, send));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (send.ariaBusy) return;
    send.ariaBusy = "true";
    fill(said);
    try {
      const data = new FormData(element);
      await action(Object.fromEntries(data), data);
    } catch (problem) {
      if (problem.status === undefined) reportError(problem);
      fill(said, problemText(problem));
      element.elements.namedItem(problem.body?.field)?.focus?.();
    }
    send.ariaBusy = null;
  });
  return element;
}
