// The bar at the top of every page, a project's tabs, and what is shown without a session.

import { get, post, withQuery } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { projectUrl } from "../core/navigation.js";
import { may, mayIn, maySomewhere, me } from "../core/session.js";
import { count } from "../core/words.js";
import { countDrafts, forgetDrafts } from "../editor/drafts.js";
import { ask, show } from "./dialogs.js";
import { field, input, select } from "./forms.js";
import { icon } from "./icons.js";
import { button, menu } from "./widgets.js";

const logo = (side) => h("img", { src: document.querySelector("[rel=icon]").href, alt: "", width: side, height: side });
const link = (href, label, isCurrent) => h("a", { href, "aria-current": isCurrent && "page" }, label);

function chooseTheme() {
  const { dataset } = document.documentElement;
  const themes = [["system", "As the system"], ["light", "Light"], ["dark", "Dark"]];
  const onchange = ({ target }) => localStorage.setItem("theme", (dataset.theme = target.value));
  return show("Appearance", field("Theme", select("theme", themes, { value: dataset.theme, onchange })));
}

async function switchTenant() {
  const others = (await get("/auth/tenants")).tenants.filter((tenant) => !tenant.current);
  if (!others.length) return show("Switch organisation", h("p", `You are a member of ${me.tenant_name} only.`));
  return ask("Switch organisation", {
    fields: field("Organisation", select("tenant_id", others.map((tenant) => [tenant.tenant_id, tenant.name]))),
    action: async (values) => {
      await post("/auth/switch-tenant", values);
      location.assign("/");
    },
  });
}

function signOut() {
  const action = async () => {
    const ended = await post("/auth/logout");
    forgetDrafts();
    location.assign(ended.logout_url);
  };
  const drafts = countDrafts();
  const lead = `You have unsaved text for ${count(drafts, "string")}. Signing out removes it from this browser.`;
  return drafts ? ask("Sign out", { lead, danger: true, action }) : action();
}

export function topBar() {
  const path = location.pathname;
  const pages = [
    maySomewhere("approve") && ["inbox", "Inbox"],
    may("org_members-manage") && ["members", "Members"],
    may("org_members-manage") && ["service-accounts", "Service accounts"],
    may("org_usage-read") && ["usage", "AI usage"],
    may("org_audit-read") && ["audit", "Audit log"],
    may("org_settings-manage") && ["settings", "Settings"],
  ];
  const account = menu(
    `Account: ${me.name}`,
    [["Appearance…", chooseTheme], ["Switch organisation…", switchTenant], ["Sign out", signOut]],
    [h("span.avatar", { "data-initial": [...(me.name || "?")][0].toUpperCase() }), h("span.name", me.name), icon("down")],
  );
  return [
    button("Skip to the content", () => document.querySelector("main").focus(), "skip"),
    h("a.brand", { href: "/", "aria-label": `${me.tenant_name}: projects` }, logo(24), h("bdi", me.tenant_name)),
    h(
      "nav",
      { "aria-label": "Organisation" },
      link("/", "Projects", path === "/" || path.startsWith("/app/projects")),
      pages.filter(Boolean).map(([page, label]) => link(`/app/${page}`, label, path.startsWith(`/app/${page}`))),
    ),
    account,
  ];
}

export function projectBar(project, current) {
  const tabs = [
    ["", "Overview"],
    ["translate", "Translate"],
    ["files", "Files"],
    ["drafting", "AI drafting"],
    ["approvals", "Approvals"],
    ["releases", "Releases"],
    ["glossary", "Glossary"],
    ["style", "Style"],
    ["policy", "Policy"],
    mayIn(project, "manage") && ["settings", "Settings"],
  ];
  const links = tabs.filter(Boolean).map(([page, label]) => link(projectUrl(project, page), label, page === current));
  return h("nav.tabs", { "aria-label": "Project" }, h("bdi.project-name", project.name), links);
}

const signInUrl = (tenant) => withQuery("/auth/login", { tenant, next: location.pathname + location.search });
const LINK_ADVICE = [
  "Without single sign-on, open a link from the operator. ",
  h("code", "make run"), " prints one, and so does ", h("code", "l10n-admin sign-in-link"), ".",
];

export function drawSignedOut() {
  document.title = "Sign in · L10n";
  const tenant = input("tenant", { value: localStorage.getItem("tenant"), required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(signInUrl(tenant.value.trim()));
  };
  const form = h(
    "form",
    { onsubmit },
    field("Organisation id", tenant, "An administrator finds it under Settings."),
    h("button.primary", "Continue with single sign-on"),
  );
  fill(document.body, h("main.notice", h(".card", logo(40), h("h1", "Sign in to L10n"), form, h("p.muted", LINK_ADVICE))));
}

let isAsking = false;

/** Signing in happens in another tab, so that this one keeps all that was typed into it. */
export async function askToSignInAgain() {
  if (isAsking) return;
  isAsking = true;
  await show("Your session has ended", [
    h("p", "What you typed is still here. Sign in again in a new tab, then come back and carry on."),
    h("p", h("a", { href: signInUrl(me.tenant_id), target: "_blank" }, "Sign in again in a new tab")),
    h("p.muted", LINK_ADVICE),
  ]);
  isAsking = false;
}
