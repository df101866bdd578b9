// The REST API, as any client calls it, on the session's cookie.

export class Problem extends Error {
  constructor(status, body) {
    const detail = body.detail ?? `The server answered ${status}. Try again.`;
    super(status === 500 && body.request_id ? `${detail} It is ${body.request_id}.` : detail);
    Object.assign(this, { status, code: body.code, body });
  }
}

let tenantId;
/** Another tab may switch tenant. Naming ours makes the server refuse, where it would act in the other. */
export function bindTenant(id) {
  tenantId = id;
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

async function send(method, path, query, body, etag) {
  const isFile = body instanceof Blob;
  const headers = {
    ...(tenantId && { "L10n-Tenant": tenantId }),
    ...(etag && { "If-Match": etag }),
    ...(method !== "GET" && { "Idempotency-Key": crypto.randomUUID() }),
    ...(body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" }),
  };
  let response;
  try {
    response = await fetch(withQuery(path, query), { method, headers, body: isFile ? body : JSON.stringify(body) });
  } catch {
    throw new Problem(0, { detail: "The server did not answer. Check your connection, and try again." });
  }
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("session-ended"));
  throw new Problem(response.status, await response.json().catch(() => ({})));
}

const json = (method) => async (path, body, query) => (await send(method, path, query, body)).json();
export const [post, put, patch, remove] = ["POST", "PUT", "PATCH", "DELETE"].map(json);
export const get = (path, query) => json("GET")(path, undefined, query);

/** Reads a resource, and puts back what `edit` makes of it, unless it has changed in between. */
export async function revise(path, edit) {
  const current = await send("GET", path);
  // A proxy that compresses makes the tag weak.
  const etag = current.headers.get("ETag").replace(/^W\//, "");
  return (await send("PUT", path, {}, edit(await current.json()), etag)).json();
}

/** Every item of a paged list. */
export async function getAll(path, name, query) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...query, limit: 500, cursor });
    items.push(...page[name]);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/** Saves a reply as a file. With a body, it is a POST. */
export async function download(name, path, { query, body } = {}) {
  const url = URL.createObjectURL(await (await send(body ? "POST" : "GET", path, query, body)).blob());
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
