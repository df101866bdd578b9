import { get, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { mayIn } from "../core/session.js";
import { localeLabel, localeName } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { checkbox, field, select, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { contentsOf, localeField } from "../ui/pickers.js";
import { badge, button, card, empty, heading, menu, table } from "../ui/widgets.js";

const SCOPES = { default: "All strings", legal: "Legal strings" };
const INVISIBLES = { LRM: "Left-to-right mark", RLM: "Right-to-left mark", ALM: "Arabic letter mark", ZWSP: "Zero-width space" };

const editStyle = ({ url, locales }, styles, style) =>
  change(style ? `Style for ${localeName(style.locale)}` : "Add an instruction", {
    fields: [
      !style && h(".field-row", localeField(locales, { all: "*" }), field("For", select("scope", Object.entries(SCOPES)))),
      field("Instruction", textarea("text", { required: true, rows: 6, maxlength: 8000, value: style?.text })),
      checkbox("register", "Address the reader formally, and warn of informal address", { value: "formal", checked: Boolean(style?.register) }),
    ],
    submit: "Save",
    action: (values) => {
      if (styles.some((each) => each.locale === values.locale && each.scope === values.scope)) {
        throw { status: 409, message: "There is an instruction for these strings already. Edit that one." };
      }
      return put(`${url}/style`, { locale: style?.locale, scope: style?.scope, ...values });
    },
  });

const deleteStyle = (url, { locale, scope }) =>
  change("Delete this instruction", { submit: "Delete", danger: true, action: () => put(`${url}/style`, { locale, scope, text: "" }) });

const allowInvisibles = ({ url, locales }, setting) =>
  change("Allow invisible characters", {
    fields: [
      !setting && localeField(locales, { all: "*" }),
      h("fieldset", Object.entries(INVISIBLES).map(([name, label]) =>
        checkbox("allowed", `${label} (${name})`, { value: name, checked: setting?.allowed.includes(name) }))),
    ],
    submit: "Save",
    action: ({ locale = setting.locale }, data) => put(`${url}/invisible-characters`, { locale, allowed: data.getAll("allowed") }),
  });

export default async function stylePage({ project }) {
  const url = `/v1/projects/${project.id}`;
  const [contents, { styles }, invisibles] = await Promise.all([contentsOf(project), get(`${url}/style`), get(`${url}/invisible-characters`)]);
  const [writes, manages] = [mayIn(project, "glossary-write"), mayIn(project, "manage")];
  const add = writes && button([icon("plus"), "Add an instruction"], () => editStyle(contents, styles), "primary");
  return [
    heading("Style", "Translators see these instructions in the editor, and the AI follows them.", styles.length > 0 && add),
    h(".card", styles.length
      ? table(styles, [
          ["Locale", (style) => localeLabel(style.locale)],
          ["For", (style) => [SCOPES[style.scope], " ", style.register && badge("pending", "Formal")]],
          ["Instruction", (style) => h("p.written", { dir: "auto" }, style.text)],
          writes && ["", (style) => menu(`More for ${localeName(style.locale)}, ${SCOPES[style.scope]}`, [
            ["Edit…", () => editStyle(contents, styles, style)],
            ["Delete…", () => deleteStyle(url, style), "danger"],
          ])],
        ])
      : empty("spark", "No instructions yet", writes ? "Say how the product should sound: its tone, and how it addresses people." : "A terminologist writes them.", add)),
    card(
      "Invisible characters",
      {
        lead: "They fail a blocking check unless they are allowed. Persian, Hebrew and Khmer need some.",
        actions: manages && button("Allow for a locale", () => allowInvisibles(contents)),
      },
      invisibles.locales.length > 0 && table(invisibles.locales, [
        ["Locale", (setting) => localeLabel(setting.locale)],
        ["Allowed", (setting) => setting.allowed.map((name) => INVISIBLES[name]).join(", ")],
        manages && ["", (setting) => button("Edit", () => allowInvisibles(contents, setting), "small")],
      ]),
    ),
  ];
}
