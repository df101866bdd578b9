// Translations in and out: the app's own files, and XLIFF.

import { download, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { refresh } from "../core/navigation.js";
import { grantedLocales, maySomewhere } from "../core/session.js";
import { count, localeName, number, sentence } from "../core/words.js";
import { ask, show } from "../ui/dialogs.js";
import { checkbox, field, input, select } from "../ui/forms.js";
import { anyLocaleField, baseName, fileField, localeField } from "../ui/pickers.js";
import { callout, figures, table } from "../ui/widgets.js";
import { recognise } from "./upload.js";

const NOTES_SHOWN = 50;
const nameOf = (files, id) => baseName(files.find((file) => file.id === id).path);

export const exportFile = ({ url, files, locales }, chosen) =>
  ask("Download a file", {
    fields: [
      fileField(files, chosen.file),
      localeField(locales, { value: chosen.locale }),
      field("Translations", select("state", [["approved", "Approved only"], ["usable", "All that pass the blocking checks"]])),
      field("Other strings", select("fallback", [["source", "Keep their source text"], ["omit", "Leave them out"]])),
    ],
    submit: "Download",
    action: ({ file, ...query }) => download(`${query.locale}-${nameOf(files, file)}`, `${url}/files/${file}/export`, { query }),
  });

export const exportXliff = ({ url, files, locales }, chosen) =>
  ask("Export XLIFF", {
    lead: "For an agency or a desktop translation tool.",
    fields: [
      fileField(files, chosen.file),
      localeField(locales, { value: chosen.locale }),
      field("Version", select("version", [["2.0", "XLIFF 2.0"], ["1.2", "XLIFF 1.2"]])),
      h("fieldset",
        checkbox("needs_work", "Only the strings that need work"),
        checkbox("notes", "Include context as notes", { checked: true }),
        checkbox("inline_codes", "Protect placeholders as inline codes", { checked: true })),
    ],
    submit: "Export",
    action: ({ file, locale, version }, data) => {
      const flags = Object.fromEntries(["needs_work", "notes", "inline_codes"].map((name) => [name, data.has(name)]));
      return download(`${nameOf(files, file)}.${locale}.xlf`, `${url}/xliff/export`, { body: { file, locale, version, ...flags } });
    },
  });

/** `notes` are [key, what happened]. */
async function showReport(locale, counts, notes, warning) {
  refresh();
  await show(`Imported into ${localeName(locale)}`, [
    figures(counts.map(([label, value], index) => (value > 0 || index === 0) && [label, number(value)])),
    warning && callout("warn", warning),
    notes.length > 0 && table(notes.slice(0, NOTES_SHOWN), [["Key", ([key]) => h("code", key)], ["Note", ([, note]) => note]]),
    notes.length > NOTES_SHOWN && h("p.muted", `And ${count(notes.length - NOTES_SHOWN, "more note")}.`),
  ], { wide: true });
}

function noteOn({ detail, reason, clamped, checks = [], result }) {
  const failures = checks.filter((check) => check.status === "fail").map((check) => check.detail);
  return [detail ?? (reason && `${sentence(reason)}.`), clamped && `Held back: ${clamped}.`, ...failures].filter(Boolean).join(" ") || sentence(result);
}

export async function importTranslations(project, { url, files }, chosen) {
  const granted = grantedLocales("translate", project);
  const locale = granted ? localeField(granted, { value: chosen.locale }) : anyLocaleField("Locale", "locale", { required: true, value: chosen.locale });
  const onchange = async ({ target }) => {
    const control = locale.querySelector("[name=locale]");
    const named = target.files[0] && (await recognise(project, target.files[0])).locale;
    if (named && (granted ? granted.includes(named) && !chosen.locale : !control.value)) control.value = named;
  };
  const states = [
    ["draft", "Drafts"],
    maySomewhere("review", project) && ["reviewed", "Reviewed"],
    maySomewhere("approve", project) && ["approved", "Approved"],
  ];
  const report = await ask("Import translations", {
    lead: "Bring in a translated file that your app already has.",
    fields: [
      field("Translated file", input("content", { type: "file", required: true, onchange })),
      field("Translation of", select("file", files.map((file) => [file.id, file.path]), { value: chosen.file })),
      locale,
      field("Import as", select("state", states), "A string that fails a blocking check goes no further than a draft."),
      checkbox("overwrite", "Replace translations that are already here", { value: "true" }),
    ],
    submit: "Import",
    action: ({ content, file, ...query }) => post(`${url}/files/${file}/translations`, content, query),
  });
  if (!report) return;
  const counts = [
    ["Written", report.written], ["Unchanged", report.unchanged], ["Kept as they were", report.kept], ["Refused", report.refused],
    ["Unknown keys", report.unknown_keys], ["Fail a check", report.blocked], ["Still missing", report.missing],
  ];
  await showReport(report.locale, counts, report.notes.map((note) => [note.key, noteOn(note)]));
}

export async function importXliff({ url }) {
  const report = await ask("Import XLIFF", {
    lead: "The document names its own file and locale.",
    fields: [
      field("XLIFF file", input("content", { type: "file", required: true })),
      h("fieldset",
        checkbox("partial", "Skip units that cannot be applied, and import the rest", { value: "true" }),
        checkbox("overwrite", "Replace translations that were changed here since the export", { value: "true" })),
    ],
    submit: "Import",
    action: ({ content, ...query }) => post(`${url}/xliff/import`, content, query),
  });
  if (!report) return;
  const noted = report.units.filter((unit) => unit.conflict || unit.clamped || unit.reason || unit.checks.some((check) => check.status === "fail"));
  const counts = [["Written", report.written], ["Unchanged", report.unchanged], ["Skipped", report.skipped]];
  const warning = report.conflicts > 0 && `${count(report.conflicts, "string")} had been changed here since the export.`;
  await showReport(report.locale, counts, noted.map((unit) => [unit.unit, noteOn(unit)]), warning);
}
