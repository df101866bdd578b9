import { get, getAll, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { editorUrl, go, projectUrl } from "../core/navigation.js";
import { administers, may } from "../core/session.js";
import { count, localeName } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { field, input, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { anyLocaleField } from "../ui/pickers.js";
import { button, empty, heading, legend, progressBar, translatedShare } from "../ui/widgets.js";

const LOCALES_SHOWN = 6;

/** A name with too few Latin letters gets a random slug. */
function slugOf(name) {
  const slug = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, 63);
  return slug?.length > 1 ? slug : crypto.randomUUID().slice(0, 8);
}

export const createWorkspace = (name) => post("/v1/workspaces", { name, slug: slugOf(name) });

async function newProject(workspaces) {
  const where = workspaces.length > 1 && field("Workspace", select("workspace", workspaces.map((each) => [each.id, each.name])));
  const project = await ask("New project", {
    fields: [
      field("Name", input("name", { required: true, maxlength: 200 })),
      anyLocaleField("Source locale", "source_locale", { required: true, value: "en" }, "The language that your source files are written in."),
      where,
    ],
    submit: "Create project",
    action: async ({ workspace, ...values }) => {
      if (!workspaces.length) workspaces.push(await createWorkspace("Main"));
      return post("/v1/projects", { ...values, slug: slugOf(values.name), workspace_id: workspace ?? workspaces[0].id });
    },
  });
  if (project) go(projectUrl(project));
}

async function drawProgress(project, lead, body) {
  const progress = await get(`/v1/projects/${project.id}/progress`);
  const hidden = progress.locales.length - LOCALES_SHOWN;
  fill(lead, `${localeName(project.source_locale)} · ${count(progress.keys, "string")} · ${count(progress.words, "word")}`);
  const rows = progress.locales.slice(0, LOCALES_SHOWN).map(({ locale, keys }) =>
    h("a.locale-row", { href: editorUrl(project, locale) }, h("span", localeName(locale)), progressBar(keys), h("span.numeric.muted", translatedShare(keys))),
  );
  const more = hidden > 0 ? `${count(hidden, "more locale")}` : !rows.length && "No locales yet. Set the project up";
  fill(body, rows, more && h("a.small", { href: projectUrl(project) }, more));
}

export default async function projectsPage({ signal }) {
  const [projects, workspaces] = await Promise.all([getAll("/v1/projects", "projects"), getAll("/v1/workspaces", "workspaces")]);
  const own = workspaces.filter(administers);
  const create = () => (own.length > 0 || may("org_admin")) && button([icon("plus"), "New project"], () => newProject(own), "primary");
  if (!projects.length) {
    const advice = create() ? "A project holds one app's string files, and their translations." : "Ask an administrator for access to a project.";
    return [heading("Projects"), h(".card", empty("folder", "No projects yet", advice, create()))];
  }

  // Progress is fetched only for the cards that come into view.
  const loaders = new Map();
  const watcher = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      loaders.get(target)();
    }
  }, { rootMargin: "300px" });
  signal.addEventListener("abort", () => watcher.disconnect());

  function projectCard(project) {
    const [lead, body] = [h("p.muted.small", localeName(project.source_locale)), h(".body")];
    const title = h("h3", h("a", { href: projectUrl(project) }, h("bdi", project.name)));
    const element = h("article.card", { "data-name": project.name.toLowerCase() }, h("header", h("div", title, lead)), body);
    loaders.set(element, () => drawProgress(project, lead, body).catch((problem) => fill(body, h("p.muted", problem.message))));
    watcher.observe(element);
    return element;
  }

  const oninput = ({ target }) => {
    for (const each of loaders.keys()) each.hidden = !each.dataset.name.includes(target.value.toLowerCase());
  };
  const search = projects.length > 9 && input("q", { type: "search", "aria-label": "Find a project", placeholder: "Find a project", oninput });
  const groups = [...Map.groupBy(projects, (project) => project.workspace_id)].map(([id, members]) =>
    h("section.stack", h("h2.muted", h("bdi", workspaces.find((each) => each.id === id)?.name ?? "Shared with you")), h(".projects", members.map(projectCard))),
  );
  return [heading("Projects", null, search, create()), groups, legend()];
}
