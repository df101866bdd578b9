// What the server knows of a locale. The pages have no language rules of their own.

import { get } from "./api.js";

const profiles = new Map();

export async function loadProfile(tag) {
  if (!profiles.has(tag)) profiles.set(tag, await get(`/v1/locales/${encodeURIComponent(tag)}/profile`));
  return profiles.get(tag);
}

/** The attributes of a text in this locale. Left to guess, a browser lays out Arabic that starts with %d from the left. */
export const inLocale = (tag) => ({ lang: tag, dir: profiles.get(tag)?.direction ?? "auto" });

/** Two spellings may be one locale, as zh-TW and zh-Hant-TW are. */
export async function isSameLocale(one, other) {
  if (one === other || one.split("-")[0] !== other.split("-")[0]) return one === other;
  const [first, second] = await Promise.all([one, other].map(loadProfile));
  return first.identity_key === second.identity_key;
}
