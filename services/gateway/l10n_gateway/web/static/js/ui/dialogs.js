import { h, newId } from "../core/dom.js";
import { refresh } from "../core/navigation.js";
import { form } from "./forms.js";
import { toast } from "./toasts.js";

function open(title, content, wide) {
  const id = newId();
  const dialog = h(wide ? "dialog.wide" : "dialog", { "aria-labelledby": id }, h("h2", { id }, title), content);
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0; // The focus may be on a button at the end.
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve));
  return { dialog, closed: closed.then(() => dialog.remove()) };
}

/** Resolves when it is closed. */
export function show(title, content, { wide } = {}) {
  const close = h("button.primary", { onclick: () => dialog.close() }, "Close");
  const { dialog, closed } = open(title, [content, h(".actions.end", close)], wide);
  return closed;
}

/** A form in a dialog. Resolves to what `action` returns, or to undefined if it is cancelled. */
export async function ask(title, { lead, fields = [], submit = title, danger, action, wide }) {
  let result;
  const beside = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const finish = async (...values) => {
    result = (await action(...values)) ?? true;
    dialog.close();
  };
  const content = form({ fields: [lead && h("p.muted", lead), fields], submit, danger, action: finish, beside });
  const { dialog, closed } = open(title, content, wide);
  await closed;
  return result;
}

/** As `ask`; then says `done`, and draws the page again. */
export async function change(title, { done, ...options }) {
  const result = await ask(title, options);
  if (result) {
    if (done) toast(typeof done === "function" ? done(result) : done);
    refresh();
  }
  return result;
}
