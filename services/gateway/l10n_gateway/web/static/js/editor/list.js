// The strings that match the filters, fetched a page at a time as the list is scrolled.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { inLocale } from "../core/locales.js";
import { editorUrl } from "../core/navigation.js";
import { gist, sentence } from "../core/words.js";
import { icon } from "../ui/icons.js";
import { button, dot } from "../ui/widgets.js";
import { draftOf } from "./drafts.js";
import { shortcut } from "./shortcuts.js";

const PAGE = 50;

function withMatch(text, search) {
  const shown = text.slice(0, 300);
  const start = search ? shown.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (start < 0) return shown;
  const end = start + search.length;
  return [shown.slice(0, start), h("mark", shown.slice(start, end)), shown.slice(end)];
}

function flag(string) {
  if (!string.failed_checks.length) return null;
  const [tone, symbol, title] = string.blocked ? ["bad", "blocked", "Fails a blocking check"] : ["warn", "warning", "Has warnings"];
  return h("span.flag", { "data-tone": tone, role: "img", "aria-label": title, title }, icon(symbol));
}

export class StringList {
  /** By key id, in the list's order: {string, item, box, link}. */
  rows = new Map();
  cursor = null;
  #items = h("ul");
  #end = h("div");
  #loading = null;
  #current;

  /** `editor` has project, locale and filter, and is told of clicks: choose, onSelection. */
  constructor(editor, signal) {
    this.editor = editor;
    this.element = h(".rows", this.#items, this.#end);
    const nearEnd = new IntersectionObserver(
      // If this fails, the button is still there, and it reports its own failure.
      ([entry]) => entry.isIntersecting && this.loadMore().catch(() => {}),
      { root: this.element, rootMargin: "600px" },
    );
    nearEnd.observe(this.#end);
    signal.addEventListener("abort", () => nearEnd.disconnect());
  }

  #fetch(cursor) {
    const { project, locale, filter } = this.editor;
    return get(`/v1/projects/${project.id}/strings`, { locale, ...filter, cursor, limit: PAGE });
  }

  /** Starts again under the present filters. False if a later call has overtaken this one. Rows wait for `ready`. */
  async load(ready) {
    const loading = (this.#loading = Promise.all([this.#fetch(), ready]).finally(() => this.#settle(loading)));
    this.latest = loading;
    const [page] = await loading;
    if (this.latest !== loading) return false;
    this.rows.clear();
    fill(this.#items);
    this.element.scrollTop = 0;
    this.#add(page);
    return true;
  }

  #settle(loading) {
    if (this.#loading === loading) this.#loading = null;
  }

  loadMore() {
    if (this.#loading || !this.cursor) return Promise.resolve(this.#loading);
    const { latest } = this;
    const loading = this.#fetch(this.cursor)
      .then((page) => this.latest === latest && this.#add(page))
      .finally(() => this.#settle(loading));
    return (this.#loading = loading);
  }

  #add(page) {
    const { project, locale, filter } = this.editor;
    for (const string of page.strings) {
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.editor.choose(string.key_id);
      };
      const link = h("a", { href: editorUrl(project, locale, { ...filter, key: string.key_id }), onclick, tabindex: -1 });
      const onchange = () => this.editor.onSelection();
      const box = h("input", { type: "checkbox", "aria-label": `Select ${string.path}`, onchange, tabindex: -1 });
      this.rows.set(string.key_id, { link, box, item: this.#items.appendChild(h("li", box, link)) });
      this.update(string);
    }
    this.cursor = page.next_cursor;
    fill(this.#end, this.cursor && button("Show more", () => this.loadMore(), "more"));
    this.mark(this.#current, { scroll: false });
    this.editor.onSelection();
  }

  /** For an empty list on a narrow screen, where nothing is beside it. */
  showInstead(content) {
    fill(this.#end, content);
  }

  update(string) {
    const row = this.rows.get(string.key_id);
    if (!row) return;
    const { project, locale, filter } = this.editor;
    const { state, text, forms } = string.translation;
    row.string = string;
    fill(
      row.link,
      h(".about", h("code", withMatch(string.path, filter.q)), draftOf(string.key_id, locale) && h("strong", "Unsaved"),
        flag(string), h("span.flag", { role: "img", "aria-label": sentence(state), title: sentence(state) }, dot(state))),
      h("p", inLocale(project.source_locale), withMatch(gist(string.source, string.source_forms), filter.q) || "\u00a0"),
      h("p.muted", inLocale(locale), withMatch(gist(text, forms), filter.q) || "—"),
    );
  }

  /** Only the current row is a tab stop, so that Tab leaves a long list at once. */
  mark(keyId, { scroll = true } = {}) {
    for (const [id, isCurrent] of [[this.#current, false], [keyId, true]]) {
      const row = this.rows.get(id);
      if (!row) continue;
      row.link.ariaCurrent = isCurrent ? "true" : null;
      row.link.tabIndex = row.box.tabIndex = isCurrent ? 0 : -1;
      row.box.ariaKeyShortcuts = isCurrent ? shortcut("T")["aria-keyshortcuts"] : null;
      if (isCurrent && scroll) row.item.scrollIntoView({ block: "nearest" });
    }
    this.#current = keyId;
  }

  /** The id one step before or after. From a string that is not listed, the first. */
  async beside(keyId, step) {
    const position = [...this.rows.keys()].indexOf(keyId) + step;
    if (position >= this.rows.size) await this.loadMore();
    return [...this.rows.keys()][position];
  }

  get selected() {
    return [...this.rows.values()].filter((row) => row.box.checked).map((row) => row.string);
  }
}
