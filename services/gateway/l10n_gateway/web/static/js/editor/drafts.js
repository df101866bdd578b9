// Text that was typed and not saved. It stays in this browser through reloads, crashes and ended sessions.

import { me } from "../core/session.js";

const prefix = () => `draft ${me.principal_id} `;
const nameOf = (keyId, locale) => `${prefix()}${keyId} ${locale}`;
// Where the browser's storage is full, this tab still remembers.
const unstored = new Map();
addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());

/** {value, revision}: what was typed, and the revision that it was typed over. */
export function draftOf(keyId, locale) {
  const name = nameOf(keyId, locale);
  return unstored.get(name) ?? JSON.parse(localStorage.getItem(name));
}

export function keepDraft(keyId, locale, draft) {
  const name = nameOf(keyId, locale);
  try {
    localStorage.setItem(name, JSON.stringify(draft));
    unstored.delete(name);
  } catch {
    unstored.set(name, draft);
  }
}

export function dropDraft(keyId, locale) {
  unstored.delete(nameOf(keyId, locale));
  localStorage.removeItem(nameOf(keyId, locale));
}

const stored = () => Object.keys(localStorage).filter((name) => name.startsWith(prefix()));
export const countDrafts = () => new Set([...stored(), ...unstored.keys()]).size;

export function forgetDrafts() {
  unstored.clear();
  for (const name of stored()) localStorage.removeItem(name);
}
