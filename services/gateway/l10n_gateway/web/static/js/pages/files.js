import { download, getAll, patch, post, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { editorUrl, refresh } from "../core/navigation.js";
import { mayIn, maySomewhere } from "../core/session.js";
import { number, when } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { field, input, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { baseName, contentsOf } from "../ui/pickers.js";
import { button, card, empty, heading, menu, table } from "../ui/widgets.js";
import { exportFile, exportXliff, importTranslations, importXliff } from "./exchange.js";
import { formatLabel, uploadSource } from "./upload.js";

const SYNTAXES = {
  icu: "ICU", i18next: "i18next", ruby: "Ruby", printf: "printf", "java-messageformat": "Java MessageFormat",
  vue: "Vue", chrome: "Chrome", none: "No placeholders",
};

const editFile = (url, file) =>
  change("File settings", {
    fields: [
      field("Path", input("path", { required: true, value: file.path })),
      field("Message syntax", select("syntax", Object.entries(SYNTAXES), { value: file.syntax }), "How the checks find placeholders."),
      field("Own placeholders", input("placeholder_pattern", { value: file.placeholder_pattern }), "By example, such as %name%. Most files need none."),
    ],
    submit: "Save",
    done: "Saved",
    action: (values) => patch(`${url}/files/${file.id}`, values),
  });

const deleteFile = (url, file) =>
  change(`Delete ${file.path}`, {
    lead: "Its strings and translations leave the project. You can restore them from this page.",
    submit: "Delete",
    danger: true,
    action: () => remove(`${url}/files/${file.id}`),
  });

export default async function filesPage({ project }) {
  const [contents, deleted] = await Promise.all([contentsOf(project), getAll(`/v1/projects/${project.id}/files`, "files", { deleted: true })]);
  const { url, files, locales } = contents;
  const [writes, exports] = [mayIn(project, "files-write"), mayIn(project, "export")];
  const translates = maySomewhere("translate", project);
  const upload = writes && button([icon("upload"), "Upload a source file"], () => uploadSource(project, contents), "primary");
  const actions = (file) => menu(`More for ${file.path}`, [
    writes && ["Upload a new version…", () => uploadSource(project, contents, file)],
    translates && ["Import translations…", () => importTranslations(project, contents, { file: file.id })],
    exports && ["Download the source", () => download(baseName(file.path), `${url}/files/${file.id}/export`)],
    exports && locales.length > 0 && ["Download a translation…", () => exportFile(contents, { file: file.id })],
    exports && locales.length > 0 && ["Export XLIFF…", () => exportXliff(contents, { file: file.id })],
    writes && ["Settings…", () => editFile(url, file)],
    writes && ["Delete…", () => deleteFile(url, file), "danger"],
  ]);
  const restore = (file) => writes && button("Restore", () => post(`${url}/files/${file.id}/restore`).then(refresh), "small");
  return [
    heading("Files", "Exports keep each file as you wrote it. Only the translated values change.", files.length > 0 && [
      translates && button("Import XLIFF", () => importXliff(contents)),
      translates && button("Import translations", () => importTranslations(project, contents, {})),
      upload,
    ]),
    h(".card", files.length
      ? table(files, [
          ["Path", (file) => h("a", { href: editorUrl(project, null, { file: file.id }) }, h("bdi", file.path))],
          ["Format", (file) => [formatLabel(file), h("span.muted", ` · ${SYNTAXES[file.syntax]}`)]],
          ["Strings", (file) => number(file.keys), "numeric"],
          ["Words", (file) => number(file.words), "numeric"],
          ["Version", (file) => file.version, "numeric"],
          ["Updated", (file) => when(file.updated_at)],
          ["", actions],
        ])
      : empty("upload", "No files yet", writes ? "Upload JSON, YAML, properties, Android, Apple or PO files." : "A project manager uploads the source files.", upload)),
    deleted.length > 0 && card("Deleted files", {}, table(deleted, [
      ["Path", (file) => h("bdi", file.path)],
      ["Deleted", (file) => when(file.deleted_at)],
      ["", restore],
    ])),
  ];
}
