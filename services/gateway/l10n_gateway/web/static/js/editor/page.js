// The editor: filters, the list and the current string, all kept in the address.

import { get, getAll } from "../core/api.js";
import { debounced, fill, h } from "../core/dom.js";
import { loadProfile } from "../core/locales.js";
import { editorUrl, go, projectUrl } from "../core/navigation.js";
import { me } from "../core/session.js";
import { ORIGINS, STATES, localeChoices, sentence } from "../core/words.js";
import { input, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { toast, toastProblem } from "../ui/toasts.js";
import { button, empty, progressBar, translatedShare } from "../ui/widgets.js";
import { bulkBar } from "./bulk.js";
import { StringList } from "./list.js";
import { Pane, fetchBrief } from "./pane.js";
import { listenForShortcuts, shortcut, showShortcuts } from "./shortcuts.js";

const FILTERS = ["q", "state", "qa", "origin", "file"];
const TO_DO = "untranslated,outdated,needs_attention";
// The next string is fetched ahead. A save checks the revision, so a stale one is never written over.
const AHEAD_MILLISECONDS = 60_000;

class Editor {
  permissions = [];
  files = [];
  #work = h(".work");
  #share = h(".share");
  #ahead = {};
  #opening = 0;

  constructor(project, query, signal) {
    Object.assign(this, { project, signal, locale: query.locale, keyId: query.key });
    this.filter = Object.fromEntries(FILTERS.filter((name) => query[name]).map((name) => [name, query[name]]));
    this.list = new StringList(this, signal);
    this.bulk = bulkBar(this);
    this.element = h(".editor", { "data-view": query.key ? "string" : "list" });
  }

  async start() {
    const url = `/v1/projects/${this.project.id}`;
    const profiles = Promise.all([this.locale, this.project.source_locale].map(loadProfile));
    const [progress, files] = await Promise.all([
      get(`${url}/progress`),
      getAll(`${url}/files`, "files"),
      this.list.load(profiles).then(() => this.#fetchAhead(this.keyId ?? this.#first)),
    ]);
    this.files = files;
    this.#drawProgress(progress);
    const strings = h("section.strings", { "aria-label": "Strings" }, this.bulk.element, this.list.element);
    fill(this.element, h("h1.unseen", "Translate"), this.#filters(progress), strings, this.#work);
    listenForShortcuts(this.element, this.signal);
    await this.#open(this.keyId ?? this.#first, { focus: false }).catch((problem) => {
      toastProblem(problem);
      return this.#open(this.#first, { focus: false });
    });
    requestAnimationFrame(() => this.list.mark(this.keyId));
    return this.element;
  }

  get #first() {
    return this.list.rows.keys().next().value;
  }

  #filters(progress) {
    const apply = ({ target }) => {
      if (target.value) this.filter[target.name] = target.value;
      else delete this.filter[target.name];
      this.reload({ fromTop: true }).catch(toastProblem);
    };
    const choice = (name, label, choices) =>
      select(name, choices, { "aria-label": label, value: this.filter[name] ?? "", onchange: apply });
    const locales = [...new Set([...progress.locales.map((each) => each.locale), this.locale])];
    const onchange = ({ target }) => go(editorUrl(this.project, target.value, { ...this.filter, key: this.keyId }));
    const search = input("q", {
      type: "search", value: this.filter.q, maxlength: 1000, oninput: debounced(200, apply), ...shortcut("S"),
      "aria-label": "Search", placeholder: "Search keys and texts",
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && (event.preventDefault(), this.pane?.fields.focus()),
    });
    return h(
      ".filters",
      { role: "search" },
      select("locale", localeChoices(locales), { "aria-label": "Locale", value: this.locale, onchange }),
      search,
      choice("state", "State", [["", "Any state"], [TO_DO, "To do"], ...STATES.toReversed().map((state) => [state, sentence(state)])]),
      choice("qa", "Checks", [["", "Any checks"], ["blocking", "Blocked"], ["failed", "Blocked or warned"], ["passed", "All passed"]]),
      choice("origin", "Origin", [["", "Any origin"], ...Object.entries(ORIGINS)]),
      this.files.length > 1 && choice("file", "File", [["", "All files"], ...this.files.map((file) => [file.id, file.path])]),
      this.#share,
      button(icon("keyboard"), showShortcuts, "quiet", { "aria-label": "Keyboard shortcuts", title: "Keyboard shortcuts", ...shortcut("H") }),
    );
  }

  #drawProgress(progress) {
    const counts = progress.locales.find((each) => each.locale === this.locale)?.keys;
    fill(this.#share, counts && [h("span", `${translatedShare(counts)} translated`), progressBar(counts)]);
  }

  #refreshProgress = debounced(500, async () => {
    const progress = await get(`/v1/projects/${this.project.id}/progress`, { locale: this.locale }).catch(() => null);
    if (progress) this.#drawProgress(progress);
  });

  #fetchAhead(keyId) {
    const brief = keyId && fetchBrief(keyId, this.locale).catch(() => null);
    this.#ahead = { keyId, brief, until: Date.now() + AHEAD_MILLISECONDS };
  }

  async #open(keyId, { focus = true } = {}) {
    const [opening, ahead] = [++this.#opening, this.#ahead];
    this.#ahead = {};
    const fetched = ahead.keyId === keyId && Date.now() < ahead.until && (await ahead.brief);
    const brief = keyId && (fetched || (await fetchBrief(keyId, this.locale)));
    if (opening !== this.#opening || this.signal.aborted) return;
    this.keyId = keyId;
    history.replaceState(null, "", editorUrl(this.project, this.locale, { ...this.filter, key: keyId }));
    this.list.mark(keyId);
    this.pane = brief && new Pane(brief, this, this.#navigation());
    if (!brief) {
      fill(this.#work, this.#nothing());
      return this.list.showInstead(this.#nothing());
    }
    if (String(this.permissions) !== String(brief.permissions)) {
      this.permissions = brief.permissions;
      this.bulk.draw();
    }
    this.list.update(brief.string);
    fill(this.#work, this.pane.element, this.pane.aids).scrollTop = 0;
    if (focus) this.pane.fields.focus();
    this.list.beside(keyId, 1).then((next) => opening === this.#opening && this.#fetchAhead(next), () => {});
  }

  #nothing() {
    if (!this.files.length) {
      const link = h("a.button", { href: projectUrl(this.project, "files") }, "Go to files");
      return empty("folder", "There is nothing to translate yet", "Strings appear here once a source file is uploaded.", link);
    }
    const link = h("a.button", { href: editorUrl(this.project, this.locale) }, "Clear the filters");
    return empty("search", "No string matches", "Change the search or the filters to see more.", link);
  }

  #navigation() {
    const step = (symbol, label, key, by) =>
      button(icon(symbol), () => this.#step(by), "quiet", { "aria-label": label, title: label, ...shortcut(key) });
    const toList = () => {
      this.element.dataset.view = "list";
      this.list.rows.get(this.keyId)?.link.focus();
    };
    return {
      back: button(icon("back"), toList, "quiet to-list", { "aria-label": "Back to the list" }),
      steps: [step("up", "Previous string", "ArrowUp", -1), step("down", "Next string", "ArrowDown", 1)],
    };
  }

  async #step(by) {
    const keyId = await this.list.beside(this.keyId, by);
    if (keyId) await this.#open(keyId);
    return keyId;
  }

  choose(keyId) {
    this.element.dataset.view = "string";
    this.#open(keyId).catch(toastProblem);
  }

  /** Goes on from `pane`, unless another string has been opened meanwhile. */
  async next(pane) {
    if (pane !== this.pane || (await this.#step(1))) return;
    toast("That was the last string in this list.");
    await this.reopen(pane);
  }

  async reopen(pane) {
    if (pane === this.pane) await this.#open(this.keyId);
  }

  async reload({ fromTop } = {}) {
    if (!(await this.list.load())) return;
    this.#ahead = {};
    this.#refreshProgress();
    await this.#open(!fromTop && this.list.rows.has(this.keyId) ? this.keyId : this.#first, { focus: !fromTop });
  }

  onChanged(string) {
    this.list.update(string);
    this.#refreshProgress();
  }

  onTyped(string) {
    this.list.update(string);
  }

  onSelection() {
    this.bulk.draw();
  }
}

/** The locale last worked in; or else one that the person has a grant for; or else the first. */
async function usualLocale(project) {
  const tags = (await get(`/v1/projects/${project.id}/progress`)).locales.map((each) => each.locale);
  const wanted = [localStorage.getItem(`locale ${project.id}`), ...me.grants.map((grant) => grant.scope.locale)];
  return wanted.find((tag) => tags.includes(tag)) ?? tags[0];
}

export default async function editorPage({ project, query, signal }) {
  const locale = query.locale ?? (await usualLocale(project));
  if (!locale) {
    const link = h("a.button.primary", { href: projectUrl(project) }, "Go to the overview");
    return [h("h1.unseen", "Translate"), empty("folder", "No locale to translate into", "A project manager chooses the locales on the overview.", link)];
  }
  const content = await new Editor(project, { ...query, locale }, signal).start();
  localStorage.setItem(`locale ${project.id}`, locale);
  return content;
}
