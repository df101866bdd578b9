// Numbers, times, locales and states, in words.

import { h } from "./dom.js";

const numbers = new Intl.NumberFormat("en");
export const number = (value) => numbers.format(value);
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
export const sentence = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");
// Rounded down, so that 100% means all.
export const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 0}%`;

export function size(bytes) {
  if (bytes < 1024) return count(bytes, "byte");
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60]];
let relative;

export function when(timestamp) {
  const date = new Date(timestamp);
  const seconds = (date - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  relative ??= new Intl.RelativeTimeFormat("en");
  let text = unit ? relative.format(Math.round(seconds / length), unit) : "just now";
  if (Math.abs(seconds) > 30 * 86_400) text = date.toLocaleDateString("en", { dateStyle: "medium" });
  return h("time", { datetime: timestamp, title: date.toString() }, text);
}

const languages = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard" });

export function localeName(tag) {
  if (!tag || tag === "*") return "All locales";
  try {
    return languages.of(tag);
  } catch {
    return tag; // A valid tag that the browser does not take.
  }
}

export const localeLabel = (tag) => h("span.locale", localeName(tag), tag && tag !== "*" && [" ", h("code", tag)]);
export const localeChoices = (tags) => tags.map((tag) => [tag, `${localeName(tag)} (${tag})`]);

// In the order of a progress bar.
export const STATES = ["approved", "reviewed", "draft", "needs_attention", "outdated", "untranslated"];
export const ORIGINS = { human: "Typed", ai: "AI", import: "Imported" };

/** The one text that stands for a value in a list. */
export const gist = (text, forms) => text ?? forms?.other ?? "";
