// One approval request: the very texts that were put to the approver, and the decision.

import { get, getAll, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { inLocale, loadProfile } from "../core/locales.js";
import { editorUrl } from "../core/navigation.js";
import { mayIn, namesOf } from "../core/session.js";
import { localeName, sentence, when } from "../core/words.js";
import { lines } from "../editor/source.js";
import { change } from "../ui/dialogs.js";
import { field, textarea } from "../ui/forms.js";
import { badge, button, callout, card, figures, heading, table } from "../ui/widgets.js";
import { requestTitle } from "./approvals.js";

const CATEGORIES = ["zero", "one", "two", "few", "many", "other"];
const shown = (value, lang) =>
  lines(typeof value === "string" ? [[null, value]] : CATEGORIES.filter((name) => name in value).map((name) => [name, value[name]]), "", lang);

function decisions(request, mayDecide, mayCancel) {
  const url = `/v1/approval-requests/${request.id}`;
  const choice = (label, decision, style) => button(label, () => change(label, {
    lead: decision === "approve" && request.kind !== "licence" && "A string that has changed since the request is left as it is.",
    fields: field(decision === "approve" ? "Reason (optional)" : "Reason", textarea("reason", { required: decision !== "approve", maxlength: 2000 })),
    done: "Your decision is recorded",
    action: ({ reason }) => post(`${url}/decision`, { decision, reason }),
  }), style);
  const cancel = () => change("Cancel this request", { lead: "No translation changes.", submit: "Cancel the request", danger: true, action: () => post(`${url}/cancel`) });
  return [
    mayCancel && button("Cancel request", cancel, "quiet"),
    mayDecide && [choice("Reject", "reject", "danger"), choice("Request changes", "request_changes"), choice("Approve", "approve", "primary")],
  ];
}

function itemTable(project, request, context) {
  const texts = new Map(context.items.map((item) => [item.key, item]));
  const outcome = (item) => item.outcome && badge(item.outcome, item.changed ? `Skipped: ${item.changed} changed` : undefined);
  return table(request.items, [
    ["Key", (item) => h("a", { href: editorUrl(project, request.locale, { key: item.key_id }) }, h("code", item.path))],
    ["Source", (item) => shown(texts.get(item.key).source, project.source_locale), "wide-column"],
    ["Translation", (item) => shown(texts.get(item.key).target, request.locale), `wide-column ${inLocale(request.locale).dir}`],
    request.items.some((item) => item.outcome) && ["Outcome", outcome],
  ]);
}

const sampleView = (sample) => [
  figures([["Strings checked", sample.sample_size], ["Corrections", sample.corrections], ["Errors of meaning", sample.meaning_errors]]),
  card("What a licence allows", { lead: ["The sample is on record as: ", h("bdi", sample.sample_ref)] },
    h("p.body", "Strings of the class prose that pass the blocking checks can then be approved in this locale without a person reading each.")),
];

export default async function approvalPage({ project, id }) {
  const [request, inbox] = await Promise.all([get(`/v1/approval-requests/${id}`), getAll("/v1/approval-requests", "approval_requests")]);
  const [nameOf] = await Promise.all([namesOf([request.requested_by, request.decided_by]), ...[request.locale, project.source_locale].map(loadProfile)]);
  const context = JSON.parse(request.context);
  const isOpen = ["pending", "submitting"].includes(request.status);
  const mayCancel = isOpen && mayIn(project, "release");
  const lead = [badge(request.status), " Asked by ", h("bdi", nameOf(request.requested_by)), " ", when(request.created_at), isOpen && [", and expires ", when(request.expires_at)], "."];
  return [
    heading(`${requestTitle(request)}: ${localeName(request.locale)}`, lead, decisions(request, inbox.some((each) => each.id === id), mayCancel)),
    request.decided_at && callout(request.status === "approved" ? "good" : "warn",
      h("strong", sentence(request.status)), request.decided_by && [" by ", h("bdi", nameOf(request.decided_by))], " ", when(request.decided_at),
      request.reason && h("p.written", { dir: "auto" }, request.reason)),
    isOpen && request.channel === "futex" && callout("plain", "This request is decided in Futex."),
    request.has_more && callout("plain", "More strings were ready than one request takes. Ask again once this one is decided."),
    request.kind === "licence" ? sampleView(context.licence) : h(".card", itemTable(project, request, context)),
  ];
}
