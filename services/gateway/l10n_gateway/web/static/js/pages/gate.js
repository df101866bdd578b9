// The release gate: the receipts that a release needs, how they stand, and giving one's own.

import { get, getAll, post, put } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { editorUrl, go } from "../core/navigation.js";
import { localesWith, mayIn } from "../core/session.js";
import { count, localeLabel, localeName, number } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { checkbox, select } from "../ui/forms.js";
import { badge, button, card, table } from "../ui/widgets.js";

export const FALLBACKS = [["source", "Use the source text"], ["last_approved", "Use the last approved text, if any"]];
export const PURPOSES = { quality: "Quality", qualified_human: "Qualified person", independent_model: "Independent model" };
const GIVEN_BY = {
  quality: "a publisher signs it off",
  qualified_human: "an approver of the locale signs it off",
  independent_model: "a service account that may review sends its receipt",
};
const WORST_FIRST = ["rejected", "failed", "missing", "pending", "verified"];
const ADVICE = { rejected: "The verifier refused these texts for good. Change them.", failed: "The verifier gave no verdict. Sign off again." };
const lacksReceipt = (check) => ["missing", "failed"].includes(check.state);

const setGate = (url, gate) =>
  change("Release gate", {
    lead: "A release then needs a verified receipt for each file in each locale. With none chosen, the gate is off.",
    fields: h("fieldset", Object.entries(PURPOSES).map(([value, label]) =>
      checkbox("purposes", `${label}: ${GIVEN_BY[value]}`, { value, checked: gate.purposes.includes(value) }))),
    submit: "Save",
    action: (_, data) => put(`${url}/release-gate`, { ...gate, purposes: data.getAll("purposes") }),
  });

function signOff(url, checks, fallback) {
  const [{ locale, purpose }] = checks;
  const shown = new Set(checks.map((check) => check.binding_sha256));
  return change(`Sign off ${localeName(locale)}`, {
    lead: `You give your word that you have checked what would ship now, in ${count(checks.length, "file")}. It is audited, and ends when a file changes.`,
    submit: "Sign off",
    action: async () => {
      const all = await getAll(`${url}/release-gate/bindings`, "checks", { locale, purpose, fallback });
      const same = all.filter((check) => shown.has(check.binding_sha256));
      if (same.length < checks.length) throw { status: 409, message: "The texts have changed since this page was loaded. Reload it, and check them again." };
      for (const { binding, binding_sha256 } of same) {
        const { receipt } = await post(`${url}/receipts`, { binding });
        const file = checks.find((check) => check.binding_sha256 === binding_sha256).file_id;
        await post(`${url}/release-gate/receipts`, { receipts: [{ binding_sha256, receipt }], retry: true }, { locale, file, fallback });
      }
    },
  });
}

async function statusTable(project, url, checks, fallback) {
  const groups = [...Map.groupBy(checks, (check) => `${check.locale} ${check.purpose}`).values()];
  const approvable = await localesWith("approve", project, [...new Set(checks.map((check) => check.locale))]);
  const maySign = ({ locale, purpose }) => (purpose === "quality" ? mayIn(project, "release") : purpose === "qualified_human" && approvable.includes(locale));
  const standing = (group) => {
    const state = WORST_FIRST.find((each) => group.some((check) => check.state === each));
    return [badge(state), ADVICE[state] && h("p.muted", ADVICE[state])];
  };
  const sign = (group) => maySign(group[0]) && group.some(lacksReceipt) &&
    button("Sign off…", () => signOff(url, group.filter(lacksReceipt), fallback), "small",
      { "aria-label": `Sign off ${localeName(group[0].locale)}: ${PURPOSES[group[0].purpose]}` });
  return table(groups, [
    ["Locale", ([{ locale }]) => h("a", { href: editorUrl(project, locale, { state: "approved" }) }, localeLabel(locale))],
    ["Receipt", ([{ purpose }]) => PURPOSES[purpose]],
    ["State", standing],
    ["Files verified", (group) => `${number(group.filter((check) => check.state === "verified").length)} of ${number(group.length)}`, "numeric"],
    ["", sign],
  ]);
}

/** Receipts are for exact bytes, so they depend on the `fallback` that the release will have. */
export async function gateCard(project, fallback, signal) {
  const url = `/v1/projects/${project.id}`;
  const gate = await get(`${url}/release-gate`);
  const edit = mayIn(project, "manage") && button(gate.purposes.length ? "Change…" : "Turn on…", () => setGate(url, gate));
  if (!gate.purposes.length) return edit && card("Release gate", { lead: "It is off. It can hold releases back until each file has been signed off.", actions: edit });
  const lead = `Before a file is released, ${gate.purposes.map((purpose) => GIVEN_BY[purpose]).join(", and ")}.`;
  if (!mayIn(project, "export")) return card("Release gate", { lead, actions: edit });

  // It takes an export of every file, so the page does not wait for it.
  const status = h(".gate", h("p.muted", "Checking the receipts…"));
  async function watch(pause) {
    if (signal.aborted) return;
    try {
      const { checks } = await get(`${url}/release-gate/status`, { fallback });
      fill(status, checks.length ? await statusTable(project, url, checks, fallback) : h("p.muted", "Nothing would ship yet. Approve some translations first."));
      if (checks.some((check) => check.state === "pending")) setTimeout(watch, pause, Math.min(2 * pause, 30_000));
    } catch (problem) {
      fill(status, h("p.muted", problem.message));
    }
  }
  watch(300);
  const onchange = ({ target }) => go(`?fallback=${target.value}`, { replace: true });
  const choice = h("label.actions", "Strings that are not approved", select("fallback", FALLBACKS, { value: fallback, onchange }));
  return card("Release gate", { lead, actions: edit }, status, h("footer.muted", choice));
}
