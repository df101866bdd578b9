import { getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { empty, heading } from "../ui/widgets.js";
import { requestTable } from "./approvals.js";

export default async function inboxPage() {
  const [requests, projects] = await Promise.all([getAll("/v1/approval-requests", "approval_requests"), getAll("/v1/projects", "projects")]);
  const project = ["Project", (request) => h("bdi", projects.find((each) => each.id === request.project_id)?.name)];
  const home = h("a.button", { href: "/" }, "Go to projects");
  return [
    heading("Inbox", "Requests that wait for your decision, oldest first."),
    h(".card", requests.length
      ? await requestTable(requests, project)
      : empty("inbox", "Nothing waits for you", "Requests for approval appear here. You can also approve reviewed strings in a project's editor.", home)),
  ];
}
