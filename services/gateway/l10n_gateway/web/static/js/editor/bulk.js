// The bar above the list: acts on the selected strings or, with none selected, on all that match the filters.

import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, number } from "../core/words.js";
import { ask, show } from "../ui/dialogs.js";
import { field, input, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toasts.js";
import { menu, table } from "../ui/widgets.js";
import { shortcut } from "./shortcuts.js";

// The action, its label, the permission that offers it, and the strings that it is for.
const TRANSITIONS = [
  ["review", "Mark reviewed", "review", "drafts"],
  ["approve", "Approve", "approve", "reviewed strings"],
  ["reject", "Reject", "review", "reviewed strings"],
  ["revoke", "Revoke approval", "approve", "approved strings"],
  ["confirm", "Confirm", "translate", "strings that are outdated or need attention"],
];

export function bulkBar(editor) {
  const { list, project, locale } = editor;
  const url = `/v1/projects/${project.id}/translations`;
  const onchange = () => {
    for (const row of list.rows.values()) row.box.checked = all.checked;
    draw();
  };
  const all = h("input", { type: "checkbox", "aria-label": "Select all that are shown", onchange });
  const tally = h("span.tally", { role: "status" });
  const actions = h("span");

  async function report(outcome) {
    if (!outcome) return;
    const refused = outcome.results.filter((each) => each.result === "refused");
    const reasons = [...Map.groupBy(refused, (each) => each.detail)].slice(0, 20);
    const summary = `${count(outcome.changed, "string")} changed`;
    if (refused.length) {
      await show(`${summary}, ${number(refused.length)} not`, table(reasons, [
        ["Why not", ([detail]) => detail],
        ["Strings", ([, items]) => number(items.length), "numeric"],
      ]));
    } else toast(summary);
    await editor.reload();
  }

  async function transition(action, label, subjects) {
    const { selected } = list;
    const keys = selected.map((string) => ({ key_id: string.key_id, revision: string.translation.revision || null }));
    const among = keys.length ? `the ${number(keys.length)} selected` : "all that match the filters, shown or not";
    await report(await ask(label, {
      lead: `This applies to the ${subjects} among ${among}.`,
      fields: action === "reject" ? field("Reason", textarea("reason", { maxlength: 2000 })) : [],
      action: ({ reason }) => post(`${url}/bulk-transition`, { locale, action, reason, ...(keys.length ? { keys } : { filter: editor.filter }) }),
    }));
  }

  const replace = async () =>
    report(await ask("Find and replace", {
      lead: "This applies to all translations that match the filters, shown or not. Each that changes becomes a draft.",
      fields: [field("Find", input("find", { required: true }), "Exact text, in this letter case."), field("Replace with", input("with"))],
      submit: "Replace",
      action: (values) => post(`${url}/bulk-edit`, { locale, filter: editor.filter, replace: values }),
    }));

  function draw() {
    const [selected, shown] = [list.selected.length, list.rows.size];
    all.checked = selected > 0 && selected === shown;
    all.indeterminate = selected > 0 && selected < shown;
    fill(tally, selected ? `${number(selected)} selected` : list.cursor ? `First ${count(shown, "string")}` : count(shown, "string"));
    const may = (permission) => shown > 0 && editor.permissions.includes(permission);
    const entries = TRANSITIONS.map(([action, label, needs, subjects]) => may(needs) && [`${label}…`, () => transition(action, label, subjects)]);
    entries.push(may("translate") && !selected && ["Find and replace…", replace]);
    const name = selected ? "Change selected" : "Change all";
    fill(actions, menu(name, entries, [name, icon("down")]));
    const opener = actions.querySelector("button");
    opener?.setAttribute("aria-keyshortcuts", shortcut("B")["aria-keyshortcuts"]);
  }

  return { element: h(".bulk", all, tally, actions), draw };
}
