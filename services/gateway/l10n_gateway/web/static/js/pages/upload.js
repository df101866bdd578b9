// Uploading a source file. A new version of a file is rehearsed first, so that nobody outdates strings unawares.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { refresh } from "../core/navigation.js";
import { count, number } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { checkbox, field, input, select } from "../ui/forms.js";
import { baseName } from "../ui/pickers.js";
import { toast } from "../ui/toasts.js";
import { figures } from "../ui/widgets.js";

// By the name that the server recognises a file as: its label, and the parameters of its upload.
const FORMATS = {
  json: ["JSON", { kind: "json" }],
  arb: ["Flutter ARB", { kind: "json", dialect: "arb" }],
  chrome: ["Browser extension JSON", { kind: "json", dialect: "chrome" }],
  formatjs: ["FormatJS JSON", { kind: "json", dialect: "formatjs" }],
  yaml: ["YAML", { kind: "yaml", profile: "flat" }],
  rails: ["Rails YAML", { kind: "yaml", profile: "rails" }],
  properties: ["Java properties", { kind: "properties" }],
  android: ["Android XML", { kind: "android" }],
  strings: ["Apple strings", { kind: "ios-strings" }],
  stringsdict: ["Apple stringsdict", { kind: "ios-stringsdict" }],
  po: ["gettext PO", { kind: "po" }],
};

const formatOf = (file) =>
  Object.keys(FORMATS).find((name) => {
    const { kind, profile = null, dialect = null } = FORMATS[name][1];
    return kind === file.format && profile === file.profile && dialect === file.dialect;
  });
export const formatLabel = (file) => FORMATS[formatOf(file)]?.[0] ?? file.format;

/** {format, locale}, as far as they can be told. They only fill in fields, so a failure leaves those to the user. */
export const recognise = (project, file) =>
  post("/v1/files/recognise", file.slice(0, 2 ** 20), { path: file.name, source_locale: project.source_locale }).catch(() => ({}));

function confirmChanges(preview, send) {
  const keys = (title, paths) =>
    paths.length > 0 && h("details", h("summary", title), h("pre", paths.slice(0, 100).join("\n"), paths.length > 100 && "\n…"));
  return ask(`Replace ${preview.path}`, {
    lead: `${count(preview.outdated, "translation")} will become outdated. Those of removed keys are kept, in case the keys return.`,
    fields: [
      figures([["Added", number(preview.added)], ["Changed", number(preview.changed)], ["Removed", number(preview.obsoleted)]]),
      keys("Changed keys", preview.changes.changed),
      keys("Removed keys", preview.changes.obsoleted),
    ],
    submit: "Replace",
    action: send,
  });
}

/** With `existing`, uploads a new version of that file. */
export async function uploadSource(project, { url, files }, existing) {
  const path = input("path", { required: true, maxlength: 512, value: existing?.path, readonly: Boolean(existing) });
  const labels = Object.entries(FORMATS).map(([name, [label]]) => [name, label]);
  const format = select("format", [["", "Choose…"], ...labels], { required: true, value: existing && formatOf(existing) });
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (!file || existing) return;
    const namesakes = files.filter((each) => baseName(each.path) === file.name);
    path.value = namesakes.length === 1 ? namesakes[0].path : file.name;
    format.value = "";
    format.value = (namesakes.length === 1 ? formatOf(namesakes[0]) : (await recognise(project, file)).format) ?? "";
  };
  const imported = await ask(existing ? "Upload a new version" : "Upload a source file", {
    fields: [
      field("File", input("content", { type: "file", required: true, onchange })),
      field("Path", path, "Where the file is in your repository. Releases use it."),
      field("Format", format),
      h("details", h("summary", "More options"), h("fieldset",
        checkbox("renames", "Carry translations over to keys that were only renamed", { value: "carry" }),
        checkbox("duplicates", "Where a key is repeated, take its last text", { value: "last" }))),
    ],
    submit: "Upload",
    action: async ({ content, format: name, ...options }) => {
      const known = files.find((file) => file.path === options.path);
      const query = { ...FORMATS[name][1], ...options, locale: name === "rails" ? known?.root_locale : null };
      const send = () => post(`${url}/files`, content, query);
      const preview = known && (await post(`${url}/files`, content, { ...query, dry_run: true }));
      return preview?.changed || preview?.obsoleted ? ((await confirmChanges(preview, send)) ?? false) : send();
    },
  });
  if (!imported) return;
  toast(`Uploaded ${imported.path}: ${count(imported.keys, "string")}, ${number(imported.added)} new`);
  refresh();
}
