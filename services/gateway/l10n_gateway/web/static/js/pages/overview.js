import { revise } from "../core/api.js";
import { h } from "../core/dom.js";
import { editorUrl, projectUrl } from "../core/navigation.js";
import { localesWith, mayIn } from "../core/session.js";
import { localeLabel, localeName, number, percent } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { icon } from "../ui/icons.js";
import { anyLocaleField, contentsOf } from "../ui/pickers.js";
import { button, card, empty, figures, heading, legend, menu, progressBar, table, translatedShare } from "../ui/widgets.js";
import { exportFile, exportXliff, importTranslations } from "./exchange.js";
import { uploadSource } from "./upload.js";

// Until targets are chosen, the locales shown are those that have translations.
const changeLocales = (contents, edit) =>
  revise(`${contents.url}/locales`, ({ locales }) => ({
    locales: edit(locales.length ? locales.map((each) => each.tag) : contents.locales),
  }));

const addLocales = (contents) =>
  change("Add locales", {
    fields: anyLocaleField("Locales", "locales", { required: true }, "BCP 47 tags with commas between, such as de, pt-BR, ar. Type a language's name to find its tag."),
    action: ({ locales }) => changeLocales(contents, (tags) => [...new Set([...tags, ...locales.split(/[\s,;]+/).filter(Boolean)])]),
  });

const removeLocale = (contents, locale) =>
  change(`Remove ${localeName(locale)}`, {
    lead: "Its translations are kept, and come back if you add it again.",
    submit: "Remove",
    danger: true,
    action: () => changeLocales(contents, (tags) => tags.filter((tag) => tag !== locale)),
  });

async function localeTable(project, contents) {
  const translatable = await localesWith("translate", project, contents.locales);
  const hasFiles = contents.files.length > 0;
  const tally = (...states) => ({ locale, keys }) => {
    const total = states.reduce((sum, state) => sum + keys[state], 0);
    return total ? h("a", { href: editorUrl(project, locale, { state: states.join() }) }, number(total)) : h("span.muted", "–");
  };
  const actions = ({ locale }) => menu(`More for ${localeName(locale)}`, [
    hasFiles && mayIn(project, "export") && ["Download a file…", () => exportFile(contents, { locale })],
    hasFiles && mayIn(project, "export") && ["Export XLIFF…", () => exportXliff(contents, { locale })],
    hasFiles && translatable.includes(locale) && ["Import translations…", () => importTranslations(project, contents, { locale })],
    mayIn(project, "manage") && ["Remove…", () => removeLocale(contents, locale), "danger"],
  ]);
  return table(contents.progress.locales, [
    ["Locale", ({ locale }) => h("a", { href: editorUrl(project, locale) }, localeLabel(locale))],
    ["Progress", ({ keys }) => progressBar(keys), "wide-column"],
    ["Translated", ({ keys }) => translatedShare(keys), "numeric"],
    ["To do", tally("untranslated", "outdated", "needs_attention"), "numeric"],
    ["To review", tally("draft"), "numeric"],
    ["To approve", tally("reviewed"), "numeric"],
    ["", actions],
  ]);
}

export default async function overviewPage({ project }) {
  const contents = await contentsOf(project);
  const { files, progress, locales } = contents;
  const add = (style) => mayIn(project, "manage") && button([icon("plus"), "Add locales"], () => addLocales(contents), style);
  const upload = mayIn(project, "files-write") && button([icon("upload"), "Upload a source file"], () => uploadSource(project, contents), "primary");
  const approved = progress.locales.reduce((sum, each) => sum + each.keys.approved, 0);
  const translate = files.length > 0 && locales.length > 0 && h("a.button.primary", { href: projectUrl(project, "translate") }, "Open the editor");
  return [
    heading(project.name, ["Written in ", localeLabel(project.source_locale)], translate),
    files.length
      ? figures([
          ["Strings", number(progress.keys)],
          ["Words", number(progress.words)],
          ["Files", number(files.length)],
          ["Approved", percent(approved, progress.keys * locales.length)],
        ])
      : h(".card", empty("upload", "No strings yet", upload ? "Upload the file that your app reads its source text from." : "A project manager uploads the source files.", upload)),
    locales.length
      ? card("Locales", { actions: add() }, await localeTable(project, contents), h("footer", legend()))
      : h(".card", empty("plus", "No locales yet", add() ? "Choose the languages to translate into." : "A project manager chooses the languages.", add(files.length ? "primary" : ""))),
  ];
}
