// Finds the page for the address, and draws it. A page is a module whose default export returns its content.

import { get } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { followLinks, refresh } from "./core/navigation.js";
import { loadMe, me } from "./core/session.js";
import { sentence } from "./core/words.js";
import { askToSignInAgain, drawSignedOut, projectBar, topBar } from "./ui/frame.js";
import { button, empty } from "./ui/widgets.js";

const PAGES = {
  "": "pages/projects",
  inbox: "pages/inbox",
  members: "pages/members",
  "service-accounts": "pages/service-accounts",
  usage: "pages/usage",
  audit: "pages/audit",
  settings: "pages/settings",
  "projects/:/": "pages/overview",
  "projects/:/translate": "editor/page",
  "projects/:/files": "pages/files",
  "projects/:/drafting": "pages/drafting",
  "projects/:/approvals": "pages/approvals",
  "projects/:/approvals/:": "pages/approval",
  "projects/:/releases": "pages/releases",
  "projects/:/glossary": "pages/glossary",
  "projects/:/style": "pages/style",
  "projects/:/policy": "pages/policy",
  "projects/:/settings": "pages/project-settings",
};

const [top, tabs, main] = [h("header.top"), h("div"), h("main", { tabindex: -1 })];
let leaving = new AbortController();

async function build(signal) {
  const path = location.pathname.replace(/^\/(app\/)?/, "").replace(/\/$/, "");
  const [, projectId, tab = "", id] = path.match(/^projects\/([\w-]+)(?:\/([\w-]+)(?:\/([\w-]+))?)?$/) ?? [];
  const pattern = projectId ? `projects/:/${tab}${id ? "/:" : ""}` : path;
  // Fetched for every page, as grants change while the app is open.
  const signedIn = loadMe();
  let project;
  try {
    if (!Object.hasOwn(PAGES, pattern)) throw { status: 404, message: "There is no page at this address." };
    let page;
    [page, project] = await Promise.all([
      import(`./${PAGES[pattern]}.js`),
      projectId && get(`/v1/projects/${projectId}`),
      signedIn,
    ]);
    const query = Object.fromEntries(new URLSearchParams(location.search));
    return { project, tab, content: await page.default({ project, id, query, signal }) };
  } catch (problem) {
    await signedIn.catch(() => {});
    return { project, tab, problem, content: failure(problem) };
  }
}

function failure(problem) {
  if (problem.status === undefined) reportError(problem);
  const home = h("a.button", { href: "/" }, "Go to projects");
  const [title, advice, action] = {
    403: ["You may not see this page", "Ask an administrator for access.", home],
    404: ["Not found", problem.message, home],
  }[problem.status] ?? ["This page did not load", problem.message, button("Try again", refresh, "primary")];
  return [h("h1.unseen", title), empty("warning", title, advice, action)];
}

const nameOf = (element) => element.ariaLabel ?? element.textContent;

async function draw(kind) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  main.ariaBusy = "true";
  const { project, tab, content, problem } = await build(signal);
  if (signal.aborted) return;
  if (!me.principal_id && problem?.status === 401) return drawSignedOut();

  const focused = main.contains(document.activeElement) && nameOf(document.activeElement);
  if (me.principal_id) fill(top, topBar());
  fill(tabs, project && projectBar(project, tab));
  fill(main, content).ariaBusy = null;
  document.body.classList.toggle("editing", Boolean(main.querySelector(".editor")));
  const title = tab ? sentence(tab) : !project && main.querySelector("h1")?.textContent;
  document.title = [title, project?.name, "L10n"].filter(Boolean).join(" · ");

  if (kind === "again") {
    const same = [...main.querySelectorAll("button, a, input")].find((each) => nameOf(each) === focused);
    if (!document.querySelector("dialog[open]")) (same ?? main).focus({ preventScroll: true });
    return;
  }
  for (const dialog of problem ? [] : document.querySelectorAll("dialog")) dialog.close();
  for (const current of document.querySelectorAll("nav [aria-current]")) current.scrollIntoView({ inline: "center" });
  scrollTo(0, 0);
  (main.querySelector("[data-first-focus]") ?? (kind === "new" ? main : null))?.focus({ preventScroll: true });
}

document.body.prepend(top, tabs, main);
followLinks();
addEventListener("draw-page", (event) => draw(event.detail));
addEventListener("session-ended", () => me.principal_id && askToSignInAgain());
draw("first");
