// The roles of a member or service account: showing, giving and taking them.

import { getAll, post, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { may, maySomewhere } from "../core/session.js";
import { localeName } from "../core/words.js";
import { change } from "../ui/dialogs.js";
import { field, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { anyLocaleField } from "../ui/pickers.js";
import { button } from "../ui/widgets.js";

// A template's name, what it allows, the narrowest scope that it takes, and the permissions that tell it from lesser ones.
const ROLES = {
  translator: ["Translator", "Reads, exports and translates.", "locale", "translate"],
  reviewer: ["Reviewer", "Also reviews and rejects.", "locale", "review"],
  approver: ["Approver", "Also approves, and decides requests.", "locale", "approve"],
  viewer: ["Viewer", "Only reads.", "project", "read"],
  terminologist: ["Terminologist", "Keeps the glossary and the style.", "project", "glossary-write"],
  publisher: ["Publisher", "Exports, and makes releases.", "project", "release"],
  project_manager: ["Project manager", "Does everything in a project.", "project", "manage"],
  ci: ["CI", "Uploads, exports, and runs AI drafting.", "project", "files-write", "jobs-run", "export"],
  push: ["Push", "Uploads files.", "project", "files-write"],
  build: ["Build", "Exports files, and downloads releases.", "project", "export"],
  runner: ["Runner", "Runs AI drafting.", "project", "jobs-run"],
  ws_admin: ["Workspace admin", "Makes and manages a workspace's projects.", "workspace", "admin"],
  member_manager: ["Member manager", "Manages members, accounts and roles, up to their own.", "tenant", "members-manage"],
  org_auditor: ["Auditor", "Reads the audit log.", "tenant", "audit-read"],
  org_billing: ["Billing", "Reads the AI usage.", "tenant", "usage-read"],
  org_admin: ["Administrator", "Does everything.", "tenant", "settings-manage"],
};

// Nobody gives or takes more than they hold.
const isWithinReach = (template) => may("org_admin") || ROLES[template]?.slice(3).every((permission) => maySomewhere(permission));

export async function loadAccess() {
  const [grants, projects, workspaces] = await Promise.all(["grants", "projects", "workspaces"].map((name) => getAll(`/v1/${name}`, name)));
  const held = Map.groupBy(grants.filter((grant) => grant.state === "granted"), (grant) => grant.principal_id);
  return { held, projects, workspaces };
}

function describe({ template, scope }, { projects, workspaces }) {
  const place = scope.project_id
    ? (projects.find((each) => each.id === scope.project_id)?.name ?? "one project")
    : scope.workspace_id && `${workspaces.find((each) => each.id === scope.workspace_id)?.name ?? "one"} workspace`;
  return [ROLES[template]?.[0] ?? template, place, scope.locale && localeName(scope.locale)].filter(Boolean).join(" · ");
}

function addRole(principal, name, { projects, workspaces }) {
  const [hint, place] = [h("span"), h(".stack")];
  const draw = (template) => {
    const [, meaning, narrowest] = ROLES[template];
    const places = [
      ...(narrowest === "workspace" ? [] : projects.map((each) => [`project_id ${each.id}`, each.name])),
      ...workspaces.map((each) => [`workspace_id ${each.id}`, `Every project in ${each.name}`]),
      ["", "Every project"],
    ];
    hint.textContent = meaning;
    place.hidden = narrowest === "tenant";
    place.replaceChildren(...[
      !place.hidden && field("Where", select("where", places)),
      narrowest === "locale" && anyLocaleField("Locale", "locale", {}, "Leave it empty for every locale."),
    ].filter(Boolean));
  };
  const offered = Object.keys(ROLES).filter(isWithinReach);
  draw(offered[0]);
  const roles = select("template", offered.map((template) => [template, ROLES[template][0]]), { onchange: (event) => draw(event.target.value) });
  return change(`Add a role for ${name}`, {
    fields: [field("Role", roles, hint), place],
    submit: "Add role",
    action: ({ template, where, locale }) => {
      const scope = { ...(where && Object.fromEntries([where.split(" ")])), ...(locale?.trim() && { locale: locale.trim() }) };
      return post("/v1/grants", { principal_id: principal.id, template, scope });
    },
  });
}

export function roleChips(principal, name, access) {
  const chips = (access.held.get(principal.id) ?? []).map((grant) => {
    const role = describe(grant, access);
    const revoke = () => change("Remove this role", { lead: `${name} will no longer be: ${role}.`, submit: "Remove", danger: true, action: () => remove(`/v1/grants/${grant.id}`) });
    return h("span.chip", h("bdi", role), isWithinReach(grant.template) && button(icon("close"), revoke, "quiet", { "aria-label": `Remove ${role} from ${name}` }));
  });
  return h(".chips", chips, button([icon("plus"), "Add role"], () => addRole(principal, name, access), "quiet small", { "aria-label": `Add role for ${name}` }));
}
