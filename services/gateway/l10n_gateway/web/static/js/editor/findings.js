// The failed checks of the current string, and their waivers.

import { put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { sentence } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { field, textarea } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { button, callout } from "../ui/widgets.js";

/** With `waiving`, {url, revision, onChanged}, a blocking failure can be waived. */
export function findings(checks, waiving) {
  const failed = checks.filter((check) => check.status === "fail").sort((a, b) => b.blocking - a.blocking);
  if (!failed.length) return h("p.passed.small", icon("check"), "All checks pass");
  return failed.map((check) => {
    const { waiver } = check;
    const tone = waiver ? "plain" : check.blocking ? "bad" : "warn";
    const text = h("p", h("strong", { title: check.check }, `${sentence(check.name)}. `), check.detail,
      waiver && [" Waived: ", h("bdi", waiver.reason)]);
    return callout(tone, text, waiving && check.blocking && waiverButton(check, waiving));
  });
}

function waiverButton(check, { url, revision, onChanged }) {
  const waive = () =>
    ask("Waive this check", {
      lead: `${check.detail} The waiver is audited, and ends when the source or the translation changes.`,
      fields: field("Reason", textarea("reason", { required: true, maxlength: 2000 })),
      submit: "Waive",
      action: ({ reason }) => put(`${url}/${check.check}`, { reason, revision }),
    });
  const [label, action] = check.waiver ? ["End waiver", () => remove(`${url}/${check.check}`)] : ["Waive…", waive];
  return button(label, async () => (await action()) && onChanged(), "small");
}
