import { getAll, post, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { change, show } from "../ui/dialogs.js";
import { field, input } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { badge, button, heading, menu, table } from "../ui/widgets.js";
import { loadAccess, roleChips } from "./grants.js";

const nameOf = (member) => member.display_name ?? member.email;
const isLive = (member) => ["pending", "active"].includes(member.status);

const explainSignIn = (member) =>
  show(`How ${nameOf(member)} signs in`, [
    h("p", "L10n sends no mail. With single sign-on, give them this address:"),
    h("pre", `${location.origin}/auth/login?tenant=${me.tenant_id}`),
    h("p", "Without it, the operator of this server prints a link for them:"),
    h("pre", `l10n-admin sign-in-link ${me.tenant_id} '${member.email.replaceAll("'", "'\\''")}'`),
  ]);

async function addMember() {
  const member = await change("Add a member", {
    fields: [
      field("E-mail address", input("email", { required: true, inputmode: "email" })),
      field("Name", input("display_name", { maxlength: 200 }), "Colleagues see it in a string's history."),
    ],
    submit: "Add",
    action: ({ email, display_name }) => post("/v1/members", { email, display_name: display_name.trim() || null }),
  });
  if (member) await explainSignIn(member);
}

const removeMember = (member) =>
  change(`Remove ${nameOf(member)}`, {
    lead: "Their sessions and roles end at once. Their work, and their name beside it, stay.",
    submit: "Remove",
    danger: true,
    action: () => remove(`/v1/members/${member.id}`),
  });

const eraseMember = (member) =>
  change(`Erase ${nameOf(member)}`, {
    lead: "They are removed, and their name and address are deleted for good. Their work stays.",
    submit: "Erase",
    danger: true,
    action: () => post(`/v1/members/${member.id}/erase`),
  });

export default async function membersPage() {
  const [everyone, access] = await Promise.all([getAll("/v1/members", "members"), loadAccess()]);
  const members = everyone.filter((member) => member.status !== "erased").sort((a, b) => isLive(b) - isLive(a));
  return [
    heading("Members", "People can do nothing until they have a role.", button([icon("plus"), "Add a member"], addMember, "primary")),
    h(".card", table(members, [
      ["Member", (member) => [h("strong", h("bdi", nameOf(member))), member.display_name && h("p.muted", member.email)]],
      ["Status", (member) => badge(member.status, member.status === "pending" ? "Not signed in yet" : undefined)],
      ["Roles", (member) => isLive(member) && roleChips(member, nameOf(member), access)],
      ["", (member) => menu(`More for ${nameOf(member)}`, [
        isLive(member) && ["How to sign in…", () => explainSignIn(member)],
        isLive(member) && ["Remove…", () => removeMember(member), "danger"],
        ["Erase…", () => eraseMember(member), "danger"],
      ])],
    ])),
  ];
}
