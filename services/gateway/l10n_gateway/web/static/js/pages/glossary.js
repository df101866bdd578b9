import { download, getAll, post, put, remove } from "../core/api.js";
import { debounced, fill, h } from "../core/dom.js";
import { mayIn } from "../core/session.js";
import { localeLabel, number } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { field, input, select, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { contentsOf, localeField } from "../ui/pickers.js";
import { badge, button, empty, heading, menu, table } from "../ui/widgets.js";

const TERMS_SHOWN = 200;
const KINDS = { term: "Translate as", dnt: "Do not translate", forbidden: "Forbidden" };
const TONES = { term: "draft", dnt: "pending", forbidden: "blocked" };

function editTerm({ url, locales }, term) {
  const text = (name) => input(name, { required: true, value: term?.[name] });
  const [source, target] = [field("In the source", text("source")), field("In the translation", text("target"))];
  const place = h(".stack");
  const draw = (kind) => fill(
    place,
    kind !== "forbidden" && source,
    kind !== "dnt" && target,
    localeField(locales, { all: kind === "term" ? undefined : "", value: term?.locale }),
  );
  draw(term?.kind ?? "term");
  return change(term ? "Edit entry" : "Add an entry", {
    fields: [
      !term && field("Rule", select("kind", Object.entries(KINDS), { onchange: (event) => draw(event.target.value) })),
      place,
      field("Note", textarea("note", { value: term?.note, maxlength: 1000, rows: 2 })),
    ],
    submit: "Save",
    action: (values) => {
      const entry = { kind: term?.kind, ...Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.trim() || null])) };
      return term ? put(`${url}/glossary/${term.id}`, entry) : post(`${url}/glossary`, entry);
    },
  });
}

const deleteTerm = (url, term) =>
  change(`Delete “${term.source ?? term.target}”`, { submit: "Delete", danger: true, action: () => remove(`${url}/glossary/${term.id}`) });

const importTerms = ({ url, locales }) =>
  change("Import a spreadsheet", {
    lead: "A CSV file with the columns of the export: kind, locale, source, target and note.",
    fields: [
      field("File", input("content", { type: "file", required: true })),
      field("Locale of rows that name none", select("locale", [["", "None"], ...locales.map((tag) => [tag, tag])])),
    ],
    submit: "Import",
    done: (report) => `${number(report.created)} added, ${number(report.updated)} updated, ${number(report.unchanged)} unchanged`,
    action: ({ content, locale }) => post(`${url}/glossary.csv`, content, { locale }),
  });

export default async function glossaryPage({ project }) {
  const [contents, terms] = await Promise.all([contentsOf(project), getAll(`/v1/projects/${project.id}/glossary`, "terms")]);
  const writes = mayIn(project, "glossary-write");
  const add = writes && button([icon("plus"), "Add an entry"], () => editTerm(contents), "primary");
  const upload = writes && button("Import CSV", () => importTerms(contents));
  const lead = "Terms show in the editor, guide the AI, and are checked in every translation.";
  if (!terms.length) {
    const advice = writes ? "Add the words that must be translated one way, kept as they are, or never used." : "A terminologist adds the project's terms.";
    return [heading("Glossary", lead), h(".card", empty("search", "No entries yet", advice, upload, add))];
  }

  const { compare } = new Intl.Collator(project.source_locale.split("-")[0]);
  terms.sort((a, b) => compare(a.source ?? a.target, b.source ?? b.target));
  const list = h(".card");
  function draw(search) {
    const found = terms.filter((term) => [term.source, term.target, term.note, term.locale].join("\n").toLowerCase().includes(search));
    fill(
      list,
      found.length ? table(found.slice(0, TERMS_SHOWN), [
        ["Source", (term) => h("strong", h("bdi", term.source ?? "–"))],
        ["Rule", (term) => badge(TONES[term.kind], KINDS[term.kind])],
        ["Translation", (term) => h("bdi", { lang: term.locale }, term.target ?? "–")],
        ["Locale", (term) => localeLabel(term.locale)],
        ["Note", (term) => term.note && h("bdi.muted", term.note)],
        writes && ["", (term) => menu(`More for ${term.source ?? term.target}`, [
          ["Edit…", () => editTerm(contents, term)],
          ["Delete…", () => deleteTerm(contents.url, term), "danger"],
        ])],
      ]) : empty("search", "No entry matches", "Try another word."),
      found.length > TERMS_SHOWN && h("footer.muted", `The first ${TERMS_SHOWN} of ${number(found.length)}. Search to find the others.`),
    );
  }
  draw("");
  const oninput = debounced(100, ({ target }) => draw(target.value.toLowerCase()));
  const search = input("q", { type: "search", "aria-label": "Search the glossary", placeholder: "Search", oninput });
  const save = button("Export CSV", () => download(`${project.slug}-glossary.csv`, `${contents.url}/glossary.csv`));
  return [heading("Glossary", lead, search, save, upload, add), list];
}
