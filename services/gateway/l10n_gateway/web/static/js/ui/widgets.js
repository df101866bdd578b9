// The pieces that pages are made of.

import { h, newId } from "../core/dom.js";
import { STATES, number, percent, sentence } from "../core/words.js";
import { icon } from "./icons.js";
import { toastProblem } from "./toasts.js";

/** Runs its action one at a time, and says so if it fails. `style` is classes, such as "primary small". */
export function button(label, action, style = "", attributes = {}) {
  const element = h("button", { type: "button", class: style, ...attributes }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (problem) {
      toastProblem(problem);
    }
    element.ariaBusy = null;
  });
  return element;
}

/** A button that opens a list of [label, action, style]. Entries that are false are left out. */
export function menu(name, entries, face = icon("more")) {
  const id = newId();
  const items = entries.filter(Boolean).map(([label, action, style]) => {
    const choose = () => {
      list.hidePopover();
      return action();
    };
    return button(label, choose, style);
  });
  const list = h(".menu", { id, popover: "auto" }, items);
  const opener = h("button.quiet", { type: "button", popovertarget: id, "aria-label": name }, face);
  list.addEventListener("beforetoggle", () => {
    const { top, bottom, right } = opener.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = bottom + 36 * items.length + 20 < clientHeight;
    list.style.right = `${Math.min(clientWidth - right, clientWidth - 230)}px`;
    list.style.top = fitsBelow ? `${bottom + 4}px` : "auto";
    list.style.bottom = fitsBelow ? "auto" : `${clientHeight - top + 4}px`;
  });
  list.addEventListener("toggle", ({ newState }) => newState === "open" && items[0].focus());
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    items.at((items.indexOf(event.target) + step) % items.length).focus();
  });
  return items.length > 0 && h("span", opener, list);
}

export const heading = (title, lead, ...actions) =>
  h(".heading", h("div", h("h1", { dir: "auto" }, title), lead && h("p.muted", lead)), h(".actions", actions));

export const card = (title, { lead, actions }, ...content) =>
  h(
    "section.card",
    h("header", h("div", h("h2", title), lead && h("p.muted", lead)), h(".actions", actions)),
    content,
  );

export const empty = (symbol, title, advice, ...actions) =>
  h(".empty", icon(symbol), h("p.title", title), h("p.muted", advice), h(".actions", actions));

export const callout = (tone, ...content) =>
  h(`.callout.${tone}`, icon({ good: "check", bad: "blocked", warn: "warning" }[tone] ?? "info"), h("div", content));

const TONES = {
  good: ["active", "done", "completed", "verified", "on"],
  bad: ["rejected", "failed", "refused", "sample_failed", "off", "blocked"],
  warn: ["changes_requested", "stopped", "paused", "lapsed", "timed_out", "skipped_changed", "returned", "missing"],
  info: ["pending", "requested", "running", "queued", "submitting"],
};

export function badge(status, label = sentence(status)) {
  const tone = STATES.includes(status) ? status : Object.keys(TONES).find((each) => TONES[each].includes(status));
  return h("span.badge", { "data-tone": tone }, label);
}

/** Columns are [title, cell(row), class]. On a narrow screen each row becomes a block, labelled with the titles. */
export function table(rows, columns) {
  const shown = columns.filter(Boolean);
  const title = ([name, , style]) => h("th", { scope: "col", class: style }, name || h("span.unseen", "Actions"));
  const cell = (row, [name, content, style]) =>
    h("td", { class: name ? style : "end", "data-label": name }, h("div", content(row)));
  return h(
    "table",
    h("thead", h("tr", shown.map(title))),
    h("tbody", rows.map((row) => h("tr", shown.map((column) => cell(row, column))))),
  );
}

/** `parts` is [tone, amount] for each stretch. */
export function bar(parts, whole, label) {
  const stretches = parts.filter(([, amount]) => amount > 0).map(([tone, amount]) => {
    const stretch = h("span", { "data-tone": tone });
    stretch.style.width = `${(100 * amount) / whole}%`;
    return stretch;
  });
  return h(".bar", { role: "img", "aria-label": label, title: label }, stretches);
}

export function progressBar(counts) {
  const said = STATES.filter((state) => counts[state]).map((state) => `${sentence(state)}: ${number(counts[state])}`);
  return bar(STATES.slice(0, -1).map((state) => [state, counts[state]]), counts.total, said.join(", ") || "No strings");
}

export const translatedShare = (counts) => percent(counts.approved + counts.reviewed + counts.draft, counts.total);

export const dot = (state) => h("span.dot", { "data-tone": state });
export const legend = () => h("p.legend", STATES.map((state) => h("span", dot(state), sentence(state))));

/** Pairs of [label, value]. A pair that is false is left out. */
export const figures = (pairs) =>
  h("dl.figures", pairs.filter(Boolean).map(([label, value]) => h("div", h("dt", label), h("dd", value))));
