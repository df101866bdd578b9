// oidc-provider on loopback. In place of its forms, it signs in whoever the header Test-Account describes.
import { createRequire } from "node:module";
import { createServer } from "node:http";
import { createPrivateKey, sign } from "node:crypto";
import { pathToFileURL } from "node:url";

const { modules, port, key, client } = JSON.parse(process.env.PROVIDER);
const entry = createRequire(`${modules}/`).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(entry));

const accounts = new Map();
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [client],
  jwks: { keys: [key] },
  cookies: { keys: ["only for tests"] },
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false }, backchannelLogout: { enabled: true } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => accounts.get(sub).claims }),
});

// An account may ask for a forged ID token: with other claims, another header, or signed by another key.
provider.use(async (context, next) => {
  await next();
  const forgery = context.body?.id_token && accounts.get(context.oidc.account.accountId).forgery;
  if (!forgery) return;
  const [header, claims] = context.body.id_token.split(".", 2).map((part) => JSON.parse(Buffer.from(part, "base64url")));
  const signed = [{ ...header, ...forgery.header }, { ...claims, ...forgery.claims }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const signature = sign("sha256", Buffer.from(signed), createPrivateKey({ key: forgery.key ?? key, format: "jwk" }));
  context.body.id_token = `${signed}.${forgery.header?.alg === "none" ? "" : signature.toString("base64url")}`;
});

const serve = provider.callback();
createServer(async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return serve(request, response);
  const account = JSON.parse(request.headers["test-account"]);
  const accountId = account.claims.sub;
  accounts.set(accountId, account);
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope("openid email");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}).listen(port, "127.0.0.1");
