import { getAll, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { go, projectUrl } from "../core/navigation.js";
import { mayIn, namesOf } from "../core/session.js";
import { count, localeLabel, when } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { icon } from "../ui/icons.js";
import { contentsOf, fileField, localeField } from "../ui/pickers.js";
import { badge, button, empty, heading, table } from "../ui/widgets.js";

export const requestTitle = (request) => (request.kind === "licence" ? "Licence for policy approval" : count(request.item_count, "translation"));
const requestUrl = (request) => projectUrl({ id: request.project_id }, `approvals/${request.id}`);

/** `place` is the column that says where each request belongs. */
export async function requestTable(requests, place) {
  const nameOf = await namesOf(requests.map((request) => request.requested_by));
  return table(requests, [
    ["Request", (request) => h("a", { href: requestUrl(request) }, requestTitle(request))],
    place,
    ["Locale", (request) => localeLabel(request.locale)],
    ["Asked", (request) => [when(request.created_at), h("p.muted", h("bdi", nameOf(request.requested_by)))]],
    ["Status", (request) => badge(request.status)],
  ]);
}

async function requestApproval({ url, files, locales }) {
  const request = await ask("Request approval", {
    lead: "An approver gets up to 200 of the file's drafts and reviewed strings to decide at once. Legal keys, and strings that fail a blocking check, are left out.",
    fields: [fileField(files), localeField(locales)],
    submit: "Send request",
    action: (values) => post(`${url}/approval-requests`, values),
  });
  if (request) go(requestUrl(request));
}

export default async function approvalsPage({ project }) {
  const [contents, requests] = await Promise.all([contentsOf(project), getAll(`/v1/projects/${project.id}/approval-requests`, "approval_requests")]);
  const canAsk = contents.files.length > 0 && contents.locales.length > 0 && mayIn(project, "release");
  const create = canAsk && button([icon("plus"), "Request approval"], () => requestApproval(contents), "primary");
  const file = ["File", (request) => h("bdi", contents.files.find((each) => each.id === request.file_id)?.path ?? "–")];
  return [
    heading("Approvals", "Batches of translations that were put to an approver.", requests.length > 0 && create),
    h(".card", requests.length
      ? await requestTable(requests.reverse(), file)
      : empty("inbox", "No requests yet", "When drafts are ready, a publisher or project manager asks for approval here. Approvers can also approve in the editor.", create)),
  ];
}
