import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { me } from "../core/session.js";
import { number, percent, when } from "../core/words.js";
import { bar, callout, card, figures, heading } from "../ui/widgets.js";

const advice = (title, text, command) => callout("warn", h("strong", title), h("p", text), h("p", h("code", command)));

export default async function usagePage() {
  const { ai_tokens: tokens, ai_enabled: isEnabled } = await get("/v1/usage");
  const said = `${percent(tokens.used, tokens.limit)} of the daily cap is used`;
  return [
    heading("AI usage", "Tokens that AI drafting has spent today, in all projects. The day begins at 00:00 UTC."),
    !isEnabled && advice("AI drafting is off", "No text leaves this server until its operator records your consent:",
      `l10n-admin tenant ai ${me.tenant_id} --enable --operator-approved REFERENCE`),
    tokens.capped
      ? [
          figures([["Used today", number(tokens.used)], ["Remaining", number(tokens.remaining)], ["Daily cap", number(tokens.limit)], ["Starts anew", when(tokens.reset_at)]]),
          card(said, { lead: "At the cap, drafting pauses until the next day. The operator of this server can raise it." },
            h(".body", bar([[tokens.remaining ? "info" : "bad", tokens.used]], Math.max(tokens.limit, tokens.used), said))),
        ]
      : advice("There is no daily cap yet", "Drafting is refused until the operator sets one:", `l10n-admin tenant ai-cap ${me.tenant_id} TOKENS`),
  ];
}
