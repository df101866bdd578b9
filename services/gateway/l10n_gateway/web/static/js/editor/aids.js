// Beside the current string: matches from memory, glossary terms, style, and history.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { inLocale } from "../core/locales.js";
import { namesOf } from "../core/session.js";
import { ORIGINS, gist, sentence, when } from "../core/words.js";
import { badge, button } from "../ui/widgets.js";
import { difference } from "./difference.js";
import { keyHint, shortcut } from "./shortcuts.js";

const EVENTS = {
  write: "Saved unchanged", outdate: "The source changed", review: "Reviewed", reject: "Rejected", approve: "Approved",
  revoke: "Approval revoked", confirm: "Confirmed to fit", sign_off: "One approval towards the quorum", waive: "Check waived", unwaive: "Waiver ended",
};

const section = (title, content) => h("section", h("h3.caption", title), content);
const list = (items) => h("ul", items.map((item) => h("li", item)));
const none = (text) => h("p.muted.small", text);
const written = (content, lang, style = "") => h(`span.written${style}`, inLocale(lang), content);

/** `fields` is absent for someone who may only read. */
export function aidsView(brief, { project, locale }, fields) {
  const { key_id: keyId, source, source_forms: sourceForms, translation } = brief.string;
  const aid = (content, use, attributes) => (fields && use ? button(content, use, "aid", attributes) : h(".aid", content));

  async function memory() {
    const { suggestions } = await get(`/v1/keys/${keyId}/suggestions/${locale}`);
    if (!suggestions.length) return none("No similar text has been approved yet.");
    return list(suggestions.map((match, index) => aid(
      [
        h("span.caption", badge(match.match === "exact" ? "done" : "pending", `${match.score}%`), ORIGINS[match.origin],
          fields && index === 0 && h("span.last", keyHint("M"))),
        written(difference(match.source, gist(source, sourceForms)), project.source_locale, ".muted.small"),
        written(match.target, locale),
      ],
      () => fields.replace(match.forms ? { forms: match.forms } : { text: match.target }),
      index === 0 ? shortcut("M") : {},
    )));
  }

  async function history(cursor) {
    const page = await get(`/v1/keys/${keyId}/translations/${locale}/history`, { cursor, limit: 10 });
    const nameOf = await namesOf(page.history.map((entry) => entry.actor_id));
    const entries = list(page.history.map((entry, index) => {
      const before = page.history.slice(index + 1).find((each) => each.action === "write");
      const [text, older] = [entry, before].map((each) => each && gist(each.text, each.forms));
      const isEdit = text && JSON.stringify([older, before?.forms]) !== JSON.stringify([text, entry.forms]);
      return aid(
        [
          h("span.caption", badge(entry.state), h("bdi", nameOf(entry.actor_id)), h("span.last", when(entry.at))),
          isEdit ? written(older ? difference(older, text) : text, locale) : h("span.muted.small", EVENTS[entry.action] ?? sentence(entry.action)),
          entry.reason && written(`“${entry.reason}”`, null, ".small"),
        ],
        isEdit && (() => fields.replace(entry)),
        { title: "Use this text" },
      );
    }));
    if (page.next_cursor) {
      const showOlder = async () => last.replaceWith(...(await history(page.next_cursor)).children);
      const last = entries.appendChild(h("li", button("Show older", showOlder, "small")));
    }
    return entries;
  }

  const terms = brief.terms.map((term) => aid(
    [
      h("span", h("bdi", term.source), term.kind === "dnt" ? h("span.muted", ": do not translate") : [" → ", h("strong", h("bdi", term.target))]),
      term.note && written(term.note, null, ".muted.small"),
    ],
    () => fields.insert(term.target || term.source),
  ));
  const later = (load) => {
    const place = h("div", none("Loading…"));
    load().then((content) => fill(place, content), (problem) => fill(place, none(problem.message)));
    return place;
  };
  return [
    terms.length > 0 && section("Glossary", list(terms)),
    section("Memory", later(memory)),
    brief.styles.length > 0 && section("Style", list(brief.styles.map((text) => aid(written(text, null, ".small"))))),
    section("History", translation.revision ? later(history) : none("Nobody has translated this yet.")),
  ];
}
