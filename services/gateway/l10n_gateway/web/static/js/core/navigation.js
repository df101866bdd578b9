// Moves between pages without loading the shell again. main.js draws them.

const draw = (kind) => dispatchEvent(new CustomEvent("draw-page", { detail: kind }));

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  draw("new");
}

/** Draws the same page again with fresh data, and keeps the scroll position and the focus. */
export const refresh = () => draw("again");

export const projectUrl = (project, page = "") => `/app/projects/${project.id}${page && `/${page}`}`;

export function editorUrl(project, locale, query = {}) {
  const given = Object.entries({ locale, ...query }).filter(([, value]) => value);
  return `${projectUrl(project, "translate")}?${new URLSearchParams(given)}`;
}

export function followLinks() {
  addEventListener("popstate", () => draw("new"));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const plain = !(event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey);
    if (link && plain && !link.target && /^\/(app\/|$)/.test(link.getAttribute("href"))) {
      event.preventDefault();
      go(link.href);
    }
  });
}
