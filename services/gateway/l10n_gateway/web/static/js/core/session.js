// Who is signed in. Their permissions only decide what is offered: the services decide what is done.

import { bindTenant, get } from "./api.js";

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

/** Whether a locale permission is held for some locale: of this project or, without one, of any. */
export function mayInSomeLocale(permission, project) {
  const prefix = project ? `p_${project.short_id}_` : "p_";
  return me.permissions.some((name) => name.startsWith(prefix) && name.endsWith(`_${permission}`));
}

/** What to call each of these principals. */
export async function namesOf(ids) {
  const wanted = [...new Set(ids)].filter((id) => /^[0-9a-f-]{36}$/.test(id));
  const names = { [me.principal_id]: me.name };
  const others = wanted.filter((id) => id !== me.principal_id);
  while (others.length) Object.assign(names, (await get("/v1/names", { ids: others.splice(0, 100).join() })).names);
  return (id) => names[id] ?? (wanted.includes(id) ? `Member ${id.slice(-6)}` : id || "L10n");
}
