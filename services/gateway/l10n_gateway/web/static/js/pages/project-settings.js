import { download, patch, post, revise } from "../core/api.js";
import { h } from "../core/dom.js";
import { refresh } from "../core/navigation.js";
import { mayIn, me } from "../core/session.js";
import { count, localeLabel } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { field, form, input, textarea } from "../ui/forms.js";
import { anyLocaleField } from "../ui/pickers.js";
import { toast } from "../ui/toasts.js";
import { button, card, heading } from "../ui/widgets.js";

const changeSource = (url) =>
  change("Change the source locale", {
    lead: "Every translation becomes outdated, and every licence ends.",
    fields: anyLocaleField("Source locale", "source_locale", { required: true }),
    submit: "Change it",
    danger: true,
    action: (values) => revise(`${url}/source-locale`, () => values),
  });

const importMemory = (url) =>
  change("Import TMX", {
    lead: "Its translations are suggested in the editor. No string changes.",
    fields: field("TMX file", input("content", { type: "file", required: true })),
    submit: "Import",
    done: (report) => `${count(report.imported, "translation")} imported, ${report.skipped} skipped`,
    action: ({ content }) => post(`${url}/memory`, content),
  });

export default function projectSettingsPage({ project }) {
  if (!mayIn(project, "manage")) throw { status: 403 };
  const url = `/v1/projects/${project.id}`;
  const general = form({
    fields: [
      field("Name", input("name", { required: true, maxlength: 200, value: project.name })),
      field("Legal prefixes", textarea("prefixes", { value: project.legal_prefixes.join("\n") }),
        "One a line. A key that starts with one needs the legal quorum of approvers, and is never approved by request or policy."),
    ],
    submit: "Save",
    action: async ({ name, prefixes }) => {
      await patch(url, { name, legal_prefixes: prefixes.split("\n").map((line) => line.trim()).filter(Boolean) });
      toast("Saved");
      refresh();
    },
  });
  return [
    heading("Settings"),
    card("General", {}, general),
    card("Source locale", { lead: localeLabel(project.source_locale), actions: button("Change…", () => changeSource(url), "danger") }),
    card("Translation memory", {
      lead: "What is approved here is suggested for similar strings.",
      actions: [button("Export TMX", () => download(`${project.slug}.tmx`, `${url}/memory`)), button("Import TMX", () => importMemory(url))],
    }),
    card("For scripts", { lead: "A program also needs the key of a service account." },
      h(".body", h("pre", `Server   ${location.origin}\nTenant   ${me.tenant_id}\nProject  ${project.id}`))),
  ];
}
