// Fields that choose among a project's files and locales.

import { get, getAll } from "../core/api.js";
import { h, newId } from "../core/dom.js";
import { localeChoices, localeName } from "../core/words.js";
import { field, input, select } from "./forms.js";

/** The project's files, its progress, and the tags of the locales that it is translated into. */
export async function contentsOf(project) {
  const url = `/v1/projects/${project.id}`;
  const [files, progress] = await Promise.all([getAll(`${url}/files`, "files"), get(`${url}/progress`)]);
  return { url, files, progress, locales: progress.locales.map((each) => each.locale) };
}

export const fileField = (files, value) =>
  field("File", select("file", files.map((file) => [file.id, file.path]), { required: true, value }));

/** `all` is the value that stands for every locale, where that may be chosen. */
export function localeField(locales, { all, value } = {}) {
  const tags = value && value !== all ? [...new Set([...locales, value])] : locales;
  const choices = [all !== undefined && [all, "All locales"], ...localeChoices(tags)];
  return field("Locale", select("locale", choices, { required: all === undefined, value }));
}

let known;

/** Takes any tag, and suggests those that CLDR knows by their English names. */
export function anyLocaleField(label, name, attributes, hint = "A BCP 47 tag, such as de or pt-BR. Type a language's name to find it.") {
  const suggestions = h("datalist", { id: newId() });
  (known ??= get("/v1/locales")).then(
    ({ locales }) => suggestions.append(...locales.map(({ tag }) => h("option", { value: tag }, localeName(tag)))),
    () => (known = undefined), // The field works without suggestions.
  );
  const made = field(label, input(name, { list: suggestions.id, ...attributes }), hint);
  made.append(suggestions);
  return made;
}

export const baseName = (path) => path.split("/").at(-1);
