// The translation's text areas: one, or one for each plural form. A value is {text} or {forms}, as the API takes it.

import { fill, h, newId } from "../core/dom.js";
import { inLocale } from "../core/locales.js";
import { localeName, sentence } from "../core/words.js";

export const textOf = (value, category) => value.text ?? value.forms?.[category] ?? value.forms?.other ?? "";
export const examplesOf = (form) => form.examples.join(", ") + (form.has_more ? ", …" : "");

export class Fields {
  #areas = new Map();
  #current;
  #lineBreak;

  constructor(brief, { locale }, { readOnly, onInput, onEnter }) {
    const { string } = brief;
    // A text area turns CRLF into LF, which must not count as an edit or change the file's line breaks.
    const model = string.translation.revision ? string.translation : { text: string.source, forms: string.source_forms };
    this.#lineBreak = textOf(model).includes("\r\n") ? "\r\n" : "\n";
    this.forms = brief.forms;

    // For browsers in which a text area cannot grow with its text.
    const height = Math.min(12, textOf(model).split("\n").reduce((sum, line) => sum + 1 + Math.floor(line.length / 40), 0));
    const rows = (this.forms.length ? this.forms : [null]).map((form) => {
      const area = h("textarea", { id: newId(), rows: height, ...inLocale(locale), readonly: readOnly });
      const length = (string.max_length ?? string.min_length) != null && h("span.length");
      area.addEventListener("focus", () => (this.#current = area));
      area.addEventListener("input", onInput);
      area.addEventListener("keydown", (event) => {
        // Enter also ends an input method's composition, which Safari reports as key code 229.
        if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
        const isForced = event.ctrlKey || event.metaKey;
        if (!isForced && matchMedia("(pointer: coarse)").matches) return; // A phone has no Shift+Enter.
        event.preventDefault();
        const unfilled = this.#unfilled();
        if (unfilled && area.value && !isForced && !readOnly) unfilled.focus();
        else if (!event.repeat) onEnter();
      });
      this.#areas.set(form?.category, { area, length, isOptional: form?.is_optional });
      const label = form
        ? h("label", { for: area.id }, h("strong", sentence(form.category)), " ",
            h("span", form.is_optional ? "0, optional" : examplesOf(form)))
        : h("label.unseen", { for: area.id }, `Translation in ${localeName(locale)}`);
      return h(form ? ".target.plural" : ".target", label, area, length);
    });
    this.limits = [string.min_length && `at least ${string.min_length}`, string.max_length && `at most ${string.max_length}`];
    this.element = h(".targets", rows);
    this.#current = this.#areas.values().next().value.area;
    this.#current.dataset.firstFocus = "";
  }

  #unfilled() {
    return [...this.#areas.values()].find(({ area, isOptional }) => !area.value && !isOptional)?.area;
  }

  get isComplete() {
    return !this.#unfilled();
  }

  get value() {
    const read = ({ area }) => area.value.replaceAll("\n", this.#lineBreak);
    if (!this.forms.length) return { text: read(this.#areas.get(undefined)) };
    const wanted = [...this.#areas].filter(([, each]) => each.area.value || !each.isOptional);
    return { forms: Object.fromEntries(wanted.map(([category, each]) => [category, read(each)])) };
  }

  #textFor(value, category) {
    return this.#areas.get(category).isOptional ? (value.forms?.[category] ?? "") : textOf(value, category);
  }

  set value(value) {
    for (const [category, { area }] of this.#areas) area.value = this.#textFor(value, category);
  }

  holds(value) {
    const same = ([category, { area }]) => area.value === this.#textFor(value, category).replace(/\r\n?/g, "\n");
    return [...this.#areas].every(same);
  }

  /** Types at the caret, in a way that Undo can take back. */
  insert(text, area = this.#current) {
    area.focus();
    if (document.execCommand("insertText", false, text)) return;
    area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
    area.dispatchEvent(new Event("input"));
  }

  replace(value) {
    for (const [category, { area }] of [...this.#areas].reverse()) {
      area.select();
      this.insert(this.#textFor(value, category), area);
    }
  }

  showLengths() {
    for (const { area, length } of this.#areas.values()) {
      if (length) fill(length, `${[...area.value].length} typed; `, this.limits.filter(Boolean).join(", "));
    }
  }

  focus() {
    this.#current.focus();
  }
}
