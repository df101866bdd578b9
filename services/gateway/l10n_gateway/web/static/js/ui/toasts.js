import { h } from "../core/dom.js";
import { icon } from "./icons.js";

const area = document.body.appendChild(h(".toasts", { role: "status" }));

export function toast(message) {
  const note = h(".toast", icon("check"), h("span", message));
  area.replaceChildren(note);
  setTimeout(() => note.remove(), 4000);
}

/** A failure stays until it is closed, or something else is said. */
export function toastProblem(problem) {
  if (problem.status === undefined) reportError(problem);
  const close = h("button.quiet", { "aria-label": "Close", onclick: () => area.replaceChildren() }, icon("close"));
  area.replaceChildren(h(".toast.failed", icon("blocked"), h("span", problem.message), close));
}
