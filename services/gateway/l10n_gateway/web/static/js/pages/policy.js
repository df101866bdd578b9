// Licences for policy approval, and the switch that stops it.

import { get, post, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { projectUrl, refresh } from "../core/navigation.js";
import { mayIn } from "../core/session.js";
import { count, localeLabel, localeName, number, sentence, when } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { field, input } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { contentsOf, fileField, localeField } from "../ui/pickers.js";
import { badge, button, card, empty, heading, table } from "../ui/widgets.js";

const whole = (label, name, min) => field(label, input(name, { type: "number", min, required: true }));

const recordSample = ({ url, locales }) =>
  change("Record a sample", {
    lead: "A sample has at least 300 strings. With at most 5% corrections and no error of meaning, an approver is asked for a licence. A worse sample ends the locale's licence.",
    fields: [
      localeField(locales),
      h(".field-row", whole("Strings checked", "sample_size", 300), whole("Corrections", "corrections", 0), whole("Errors of meaning", "meaning_errors", 0)),
      field("Reference", input("sample_ref", { required: true }), "Where the sample and its findings are on record."),
    ],
    submit: "Record",
    done: (licence) => (licence.state === "requested" ? "An approver has been asked for the licence" : "Recorded. The sample earns no licence"),
    action: ({ locale, sample_ref, ...counts }) =>
      post(`${url}/licences`, { locale, sample_ref, ...Object.fromEntries(Object.entries(counts).map(([name, value]) => [name, Number(value)])) }),
  });

const approveByPolicy = ({ url, files }, locale) =>
  change(`Approve ${localeName(locale)} by policy`, {
    lead: "This approves the file's draft and reviewed strings of the class prose that pass the blocking checks, unread.",
    fields: fileField(files),
    submit: "Approve",
    done: ({ approved, skipped }) => `${count(approved, "string")} approved. Left: ${skipped.class} not prose, ${skipped.legal} legal, ${skipped.qa} failing a check`,
    action: ({ file }) => post(`${url}/policy-approve`, { file, locale }),
  });

function standing(project, licence) {
  if (licence.state === "requested") return h("a", { href: projectUrl(project, `approvals/${licence.approval_request_id}`) }, "See the request");
  if (licence.state === "active") return ["Expires ", when(licence.expires_at)];
  return licence.lapse_reason && sentence(licence.lapse_reason);
}

export default async function policyPage({ project }) {
  const url = `/v1/projects/${project.id}`;
  const [contents, { licences }, { switches }] = await Promise.all([contentsOf(project), get(`${url}/licences`), get(`${url}/policy`)]);
  // A locale that is no target can have translations and a licence too, so it needs its switch.
  const licensed = licences.filter(({ state }) => state === "active").map(({ locale }) => locale);
  for (const locale of [...contents.locales, ...licensed]) {
    if (!switches.some((each) => each.locale === locale)) switches.push({ locale, enabled: true });
  }
  const manages = mayIn(project, "manage");
  const isLicensed = (locale) => licensed.includes(locale);
  const record = mayIn(project, "release") && contents.locales.length > 0 && button([icon("plus"), "Record a sample"], () => recordSample(contents));
  const actions = ({ locale, enabled }) => [
    enabled && isLicensed(locale) && mayIn(project, "release") && button("Approve by policy…", () => approveByPolicy(contents, locale), "small"),
    manages && button(enabled ? "Turn off" : "Turn on", () => put(`${url}/policy`, { locale, enabled: !enabled }).then(refresh), "small",
      { "aria-label": `${enabled ? "Turn off" : "Turn on"} for ${localeName(locale)}` }),
  ];
  return [
    heading("Policy approval", "In a locale with a licence, plain prose that passes the checks can be approved without a person reading each string."),
    card("Kill switch", { lead: "Turning a locale off stops policy approval at once. Its licence, and what is approved, stay." }, switches.length
      ? table(switches, [
          ["Locale", ({ locale }) => localeLabel(locale)],
          ["Policy approval", ({ locale, enabled }) => (!enabled ? badge("off", "Stopped") : isLicensed(locale) ? badge("on", "Allowed") : badge("", "Needs a licence"))],
          ["", actions],
        ])
      : empty("plus", "No locales yet", "Choose the project's locales on its overview.")),
    card("Licences", { actions: record }, licences.length
      ? table(licences.reverse(), [
          ["Locale", (licence) => localeLabel(licence.locale)],
          ["State", (licence) => [badge(licence.state), h("p.muted", standing(project, licence))]],
          ["Sample", (licence) => [count(licence.sample_size, "string"), h("p.muted", h("bdi", licence.sample_ref))]],
          ["Corrections", (licence) => number(licence.corrections), "numeric"],
          ["Errors of meaning", (licence) => number(licence.meaning_errors), "numeric"],
          ["Recorded", (licence) => when(licence.created_at)],
        ])
      : empty("check", "No licences yet", "Have a native reader check a sample of drafts. A publisher or project manager records the result here.")),
  ];
}
