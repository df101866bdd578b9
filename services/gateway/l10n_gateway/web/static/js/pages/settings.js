import { get, getAll, patch, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { refresh } from "../core/navigation.js";
import { may, me } from "../core/session.js";
import { change } from "../ui/dialogs.js";
import { field, form, input } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toasts.js";
import { button, card, heading, table } from "../ui/widgets.js";
import { createWorkspace } from "./projects.js";

const editWorkspace = (workspace) =>
  change(workspace ? "Rename the workspace" : "Add a workspace", {
    fields: field("Name", input("name", { required: true, maxlength: 200, value: workspace?.name })),
    submit: "Save",
    action: ({ name }) => (workspace ? patch(`/v1/workspaces/${workspace.id}`, { name }) : createWorkspace(name)),
  });

export default async function settingsPage() {
  if (!may("org_settings-manage")) throw { status: 403 };
  const [settings, workspaces] = await Promise.all([get("/v1/settings"), getAll("/v1/workspaces", "workspaces")]);
  const general = form({
    fields: [
      field("Name", input("display_name", { required: true, value: settings.display_name })),
      field("Approvers of a legal string", input("quorum", { type: "number", min: 1, required: true, value: settings.legal_approval_quorum }),
        "How many different approvers must agree on the same text."),
    ],
    submit: "Save",
    action: async ({ display_name, quorum }) => {
      await put("/v1/settings", { display_name, legal_approval_quorum: Number(quorum) });
      toast("Saved");
      refresh();
    },
  });
  return [
    heading("Settings"),
    card("Organisation", { lead: ["Its id is ", h("code", me.tenant_id)] }, general),
    card(
      "Workspaces",
      { lead: "Groups of projects. A role in a workspace covers all its projects.", actions: button([icon("plus"), "Add a workspace"], () => editWorkspace()) },
      workspaces.length > 0 && table(workspaces, [
        ["Name", (workspace) => h("bdi", workspace.name)],
        ["Slug", (workspace) => h("code", workspace.slug)],
        ["", (workspace) => button("Rename", () => editWorkspace(workspace), "small")],
      ]),
    ),
  ];
}
