// The source of the current string: its placeholders, its context, and what has changed in it.

import { put } from "../core/api.js";
import { h } from "../core/dom.js";
import { inLocale } from "../core/locales.js";
import { mayIn } from "../core/session.js";
import { localeName, sentence } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { field, input, select, textarea } from "../ui/forms.js";
import { button, callout } from "../ui/widgets.js";
import { difference } from "./difference.js";
import { textOf } from "./fields.js";
import { keyHint, shortcut } from "./shortcuts.js";

export const sourceOf = (string) => ({ text: string.source, forms: string.source_forms });
const marked = (part) => (part.kind === "prose" ? part.text : h("span.token", { "data-kind": part.kind }, part.text));

/** Lines of [category, content]. A plain key has one, with no category. */
export function lines(entries, style, lang) {
  const line = (content) => h(`p.written${style}`, inLocale(lang), content);
  if (!entries[0][0]) return line(entries[0][1]);
  return h(".forms", entries.map(([category, content]) => [h("span.category", sentence(category)), line(content)]));
}

function inserts(brief, insert) {
  const parts = brief.source.flatMap((form) => form.parts).filter(({ kind }) => !["prose", "structure"].includes(kind));
  const buttons = [...new Set(parts.map((part) => part.text))].map((text, index) => {
    const key = index < 9 && String(index + 1);
    return button([h("span.unseen", "Insert "), h("code", text), key && keyHint(key)], () => insert(text), "small", key ? shortcut(key) : {});
  });
  return buttons.length > 0 && h(".chips.inserts", buttons);
}

function editContext(project, string) {
  const length = (name) => input(name, { type: "number", min: 1, value: string[name] });
  const classes = [["", "None"], ["prose", "Prose: policy may approve it"], ["claim", "Claim"], ["legal", "Legal"]];
  return ask("Context and limits", {
    lead: "They hold for every locale, and outlast uploads.",
    fields: [
      field("Context", textarea("context", { value: string.context, maxlength: 2000 }), "Where the text appears, and what it means."),
      h(".field-row", field("Shortest", length("min_length")), field("Longest", length("max_length"))),
      field("Class", select("class", classes, { value: string.class ?? "" })),
    ],
    submit: "Save",
    action: (values) => {
      const entry = {
        path: string.path,
        context: values.context || null,
        min_length: Number(values.min_length) || null,
        max_length: Number(values.max_length) || null,
        class: values.class || null,
      };
      return put(`/v1/projects/${project.id}/files/${string.file_id}/context`, { keys: [entry] });
    },
  });
}

export function sourceView(brief, { project, files }, { insert, onChanged }) {
  const { string } = brief;
  const lang = project.source_locale;
  const edit = async () => (await editContext(project, string)) && onChanged();
  return h(
    "section",
    h(
      ".caption",
      h("h3", localeName(lang)),
      h("span.plain", files.find((file) => file.id === string.file_id)?.path),
      mayIn(project, "files-write") && button("Edit context", edit, "quiet small last"),
    ),
    lines(brief.source.map((form) => [form.category, form.parts.map(marked)]), ".source", lang),
    string.context && h("p.context.written", { dir: "auto" }, string.context),
    insert && inserts(brief, insert),
  );
}

export function sourceChange(brief, lang) {
  const { previous_source: before, translation } = brief.string;
  if (!before || translation.state !== "outdated") return null;
  const now = sourceOf(brief.string);
  const changes = brief.source.map(({ category }) => [category, difference(textOf(before, category), textOf(now, category))]);
  return callout("warn", h("strong", "The source has changed since this was translated"), lines(changes, "", lang));
}
