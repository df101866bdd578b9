import { get, getAll, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { editorUrl, projectUrl, refresh } from "../core/navigation.js";
import { mayIn } from "../core/session.js";
import { count, localeLabel, localeName, number, sentence, when } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { checkbox } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { contentsOf } from "../ui/pickers.js";
import { badge, bar, button, callout, card, empty, figures, heading, table } from "../ui/widgets.js";

const JOBS_SHOWN = 20;
const OPTIONS = {
  include_outdated: "Also replace outdated translations",
  include_drafts: "Also replace the AI's own earlier drafts",
  retry_failed: "Try the strings that failed before",
};
const isOpen = (job) => ["queued", "running", "paused"].includes(job.state);

function checkAll({ target }) {
  for (const box of target.form.elements.locales) box.checked = target.checked;
}

const start = ({ url, progress }) =>
  change("Draft with AI", {
    lead: "Untranslated strings get a draft, from the memory where it has an exact match. What people wrote stays.",
    fields: [
      h("fieldset", h("legend", "Locales"), progress.locales.length > 3 && checkbox(null, h("strong", "All"), { checked: true, onchange: checkAll }), progress.locales.map(({ locale, keys }) =>
        checkbox("locales", [localeName(locale), h("span.muted", ` · ${number(keys.untranslated)} untranslated`)], { value: locale, checked: true }))),
      h("fieldset", h("legend", "Options"), Object.entries(OPTIONS).map(([name, label]) => checkbox(name, label))),
    ],
    submit: "Start",
    action: (_, data) => {
      // To the API, no locale means all of them.
      if (!data.has("locales")) throw { status: 400, message: "Choose at least one locale." };
      const options = Object.fromEntries(Object.keys(OPTIONS).map((name) => [name, data.has(name)]));
      return post(`${url}/translate-jobs`, { locales: data.getAll("locales"), ...options });
    },
  });

function jobBody(project, job) {
  const said = job.total === null ? "Counting the strings…" : `${number(job.done)} of ${count(job.total, "string")}`;
  const problems = table(job.problems, [
    ["Key", ({ locale, path }) => h("a", { href: editorUrl(project, locale, { q: path }) }, h("code", path))],
    ["Locale", ({ locale }) => localeLabel(locale)],
    ["Reason", ({ reason }) => sentence(reason)],
  ]);
  return [
    h("div", h("p.muted.small", said), bar([["draft", job.drafted], ["bad", job.failed], ["warn", job.skipped]], job.total, said)),
    job.stopped && callout(job.state === "failed" ? "bad" : "warn", job.stopped_detail, job.resumes_at && [" It goes on ", when(job.resumes_at), "."]),
    figures([["Drafted", job.drafted], ["From memory", job.tm_reused], ["Failed", job.failed], ["Need a person", job.needs_human], ["Tokens", job.tokens]]
      .map(([label, value]) => [label, number(value)])),
    !isOpen(job) && job.problems.length > 0 && h("details", h("summary", "Strings that were left"), problems),
  ];
}

function jobCard(project, job, signal) {
  const body = h(".body.stack", jobBody(project, job));
  const watch = async () => {
    if (signal.aborted) return;
    const now = await get(`/v1/translate-jobs/${job.id}`).catch((problem) => (problem.status === 401 ? null : job));
    if (!now || signal.aborted) return;
    if (now.state !== job.state) return refresh();
    fill(body, jobBody(project, (job = now)));
    setTimeout(watch, job.state === "paused" ? 10_000 : 1000);
  };
  if (isOpen(job)) setTimeout(watch, 500);
  const cancel = isOpen(job) && mayIn(project, "jobs-run") && button("Stop", () => post(`/v1/translate-jobs/${job.id}/cancel`).then(refresh), "small");
  const review = job.drafted > 0 && h("a.button.small", { href: editorUrl(project, job.locales[0], { state: "draft", origin: "ai" }) }, "Review the drafts");
  const title = job.locales.length > 4 ? count(job.locales.length, "locale") : job.locales.map(localeName).join(", ");
  return card(title, { lead: ["Started ", when(job.created_at)], actions: [badge(job.state), review, cancel] }, body);
}

export default async function draftingPage({ project, signal }) {
  const [contents, jobs] = await Promise.all([contentsOf(project), getAll(`/v1/projects/${project.id}/translate-jobs`, "jobs")]);
  const isReady = contents.files.length > 0 && contents.locales.length > 0;
  const begin = isReady && mayIn(project, "jobs-run") && !jobs.some(isOpen) && button([icon("spark"), "Draft with AI"], () => start(contents), "primary");
  const nothing = isReady
    ? empty("spark", "No drafting yet", begin ? "Let the AI fill in what is untranslated, following your glossary and style." : "A project manager can start it.", begin)
    : empty("spark", "Nothing to draft yet", "The project needs a source file and a locale first.", h("a.button", { href: projectUrl(project) }, "Go to the overview"));
  return [
    heading("AI drafting", "Drafts go through the same checks and review as any other translation.", jobs.length > 0 && begin),
    jobs.length ? jobs.slice(-JOBS_SHOWN).reverse().map((job) => jobCard(project, job, signal)) : h(".card", nothing),
  ];
}
