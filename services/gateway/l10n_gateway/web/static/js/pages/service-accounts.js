import { getAll, post, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { when } from "../core/words.js";
import { change, show } from "../ui/dialogs.js";
import { field, input } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { button, callout, card, empty, heading, menu, table } from "../ui/widgets.js";
import { loadAccess, roleChips } from "./grants.js";

const URL = "/v1/service-accounts";
const isActive = (each) => each.status === "active";

const addAccount = () =>
  change("Add a service account", {
    fields: field("Label", input("label", { required: true }), "What will use it, such as Release pipeline."),
    submit: "Add",
    action: (values) => post(URL, values),
  });

async function issueKey(account) {
  const issued = await change("Issue a key", {
    fields: field("Label (optional)", input("label")),
    submit: "Issue",
    action: ({ label }) => post(`${URL}/${account.id}/keys`, label ? { label } : {}),
  });
  if (!issued) return;
  const settings = `export L10N_URL=${location.origin}\nexport L10N_TENANT=${me.tenant_id}\nexport L10N_API_KEY=${issued.api_key}`;
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(settings);
    copy.textContent = "Copied";
  });
  await show("Your new key", [callout("warn", "Copy it now. It is not shown again."), h("pre", settings), h(".actions", copy)], { wide: true });
}

const revoke = (title, lead, url) => change(title, { lead, submit: "Revoke", danger: true, action: () => remove(url) });

async function accountCard(account, access) {
  const url = `${URL}/${account.id}`;
  const keys = (await getAll(`${url}/keys`, "keys")).filter(isActive);
  const actions = [
    button("Issue a key", () => issueKey(account), "small"),
    menu(`More for ${account.label}`, [["Revoke the account…", () => revoke(`Revoke ${account.label}`, "All its keys and roles end at once.", url), "danger"]]),
  ];
  return card(h("bdi", account.label), { actions }, h(".body", roleChips(account, account.label, access)), keys.length
    ? table(keys, [
        ["Key", (key) => [h("code", `${key.prefix}…`), " ", h("bdi.muted", key.label)], "wide-column"],
        ["Issued", (key) => when(key.created_at)],
        ["Last used", (key) => (key.last_used_at ? when(key.last_used_at) : "Never")],
        ["", (key) => button("Revoke", () => revoke("Revoke this key", "Whatever uses it is refused at once.", `${url}/keys/${key.key_id}`), "small danger")],
      ])
    : h("footer.muted", "It has no key yet. Give it a role, then issue one."));
}

export default async function serviceAccountsPage() {
  const [all, access] = await Promise.all([getAll(URL, "service_accounts"), loadAccess()]);
  const accounts = all.filter(isActive);
  const add = button([icon("plus"), "Add a service account"], addAccount, "primary");
  return [
    heading("Service accounts", "For CI, builds and scripts. Each has roles, and API keys.", accounts.length > 0 && add),
    accounts.length
      ? await Promise.all(accounts.map((account) => accountCard(account, access)))
      : h(".card", empty("keyboard", "No service accounts", "Add one for each program that uploads or downloads files.", add)),
  ];
}
