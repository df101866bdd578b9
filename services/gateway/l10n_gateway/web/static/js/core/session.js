// Who is signed in. Their permissions only decide what is offered: the services decide what is done.

import { bindTenant, get } from "./api.js";
import { isSameLocale } from "./locales.js";

export const me = {};
let permissions = new Set();

export async function loadMe() {
  Object.assign(me, await get("/v1/me"));
  permissions = new Set(me.permissions);
  bindTenant(me.tenant_id);
  localStorage.setItem("tenant", me.tenant_id);
}

export const may = (permission) => permissions.has(permission);
export const mayIn = (project, permission) => may(`p_${project.short_id}_${permission}`);
export const administers = (workspace) => may(`ws_${workspace.short_id}_admin`);

/** Whether it is held at all, if only for one locale: in this project or, without one, in the tenant. */
export function maySomewhere(permission, project) {
  const prefix = project ? `p_${project.short_id}_` : "";
  return me.permissions.some((name) => name.startsWith(prefix) && name.endsWith(`_${permission}`));
}

/** The tags for which a locale permission is held, or null if it is for all. */
export function grantedLocales(permission, project) {
  if (mayIn(project, `anyloc_${permission}`)) return null;
  return me.permissions.flatMap((name) => name.match(`^p_${project.short_id}_loc_(.+)_${permission}$`)?.[1] ?? []);
}

/** Those of `tags` for which a locale permission is held. */
export async function localesWith(permission, project, tags) {
  const granted = grantedLocales(permission, project);
  if (!granted) return tags;
  const matches = await Promise.all(tags.map((tag) => Promise.all(granted.map((each) => isSameLocale(tag, each)))));
  return tags.filter((_, index) => matches[index].includes(true));
}

const PROCESSES = { operator: "The operator", ai: "AI drafting" };

/** What to call each of these principals. */
export async function namesOf(ids) {
  const wanted = [...new Set(ids)].filter((id) => /^[0-9a-f-]{36}$/.test(id));
  const names = { [me.principal_id]: me.name };
  const others = wanted.filter((id) => id !== me.principal_id);
  while (others.length) Object.assign(names, (await get("/v1/names", { ids: others.splice(0, 100).join() })).names);
  return (id) => names[id] ?? (wanted.includes(id) ? `Member ${id.slice(-6)}` : PROCESSES[id] ?? (id || "L10n"));
}
