// The editor's keys. A control names its own with `shortcut`, so a key does just what a click on it would.

import { h } from "../core/dom.js";
import { show } from "../ui/dialogs.js";
import { table } from "../ui/widgets.js";

// On a Mac, Option with a letter or digit types a character that translators need.
const isMac = /Mac|iPhone|iPad/.test(navigator.platform);
const modifierOf = (key) => (isMac && !key.startsWith("Arrow") ? "Control" : "Alt");
const SIGNS = { ArrowUp: "↑", ArrowDown: "↓" };

export const shortcut = (key) => ({ "aria-keyshortcuts": `${modifierOf(key)}+${key}` });
const written = (key) => `${modifierOf(key).replace("Control", "Ctrl")}+${SIGNS[key] ?? key}`;
export const keyHint = (key) => h("kbd", { "aria-hidden": "true" }, written(key));

export function listenForShortcuts(root, signal) {
  const press = (event) => {
    if (event.isComposing || event.metaKey || event.shiftKey || document.querySelector("dialog[open]")) return;
    if (event.altKey === event.ctrlKey) return; // Both at once is AltGr.
    if (event.code.startsWith("Numpad")) return; // With Alt, these type a character by its number.
    // By position where the layout has no Latin letter or digit on the key.
    const key = /^[a-z\d]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
    const control = root.querySelector(`[aria-keyshortcuts="${event.altKey ? "Alt" : "Control"}+${key}"]`);
    if (!control) return;
    event.preventDefault();
    if (event.repeat && !key.startsWith("Arrow")) return; // A key that is held down must not approve string after string.
    if (control.type === "search") control.focus();
    else control.click();
  };
  addEventListener("keydown", press, { signal });
}

export function showShortcuts() {
  const rows = [
    ["Save, and go to the next string", h("kbd", "Enter")],
    ["New line", h("kbd", "Shift+Enter")],
    ...[
      ["Next string", "ArrowDown"],
      ["Previous string", "ArrowUp"],
      ["Insert the first placeholder, and so on up to 9", "1"],
      ["Copy the source", "C"],
      ["Use the best match from memory", "M"],
      ["Mark as reviewed", "R"],
      ["Approve", "A"],
      ["Reject", "X"],
      ["Confirm that the text still fits", "K"],
      ["Select the string, for a bulk action", "T"],
      ["Open the bulk actions", "B"],
      ["Search", "S"],
      ["Show these shortcuts", "H"],
    ].map(([what, key]) => [what, h("kbd", written(key))]),
  ];
  return show("Keyboard shortcuts", table(rows, [["To", (row) => row[0]], ["Press", (row) => row[1], "numeric"]]));
}
