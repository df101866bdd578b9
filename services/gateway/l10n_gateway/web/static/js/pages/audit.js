import { download, get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { namesOf } from "../core/session.js";
import { count, number, sentence, when } from "../core/words.js";
import { show } from "../ui/dialogs.js";
import { icon } from "../ui/icons.js";
import { button, callout, heading, menu, table } from "../ui/widgets.js";

const PAGE = 50;
let verification;

/** Events are numbered without gaps and listed oldest first, so the newest is found by halving. */
async function newestSeq() {
  const exists = async (seq) => (await get("/v1/audit/events", { after_seq: seq - 1, limit: 1 })).events.length > 0;
  let [low, high] = [0, PAGE];
  while (await exists(high)) [low, high] = [high, high * 16];
  while (high - low > PAGE) {
    const middle = Math.floor((low + high) / 2);
    if (await exists(middle)) low = middle;
    else high = middle;
  }
  return (await get("/v1/audit/events", { after_seq: low, limit: PAGE })).events.at(-1)?.seq ?? low;
}

const gist = ({ action, locale }) => [action, locale].filter((each) => typeof each === "string").join(" · ");

function verdict(result) {
  if (result.breaks.length) {
    const breaks = result.breaks.slice(0, 10).map((each) => h("li", `Event ${number(each.seq)}: ${each.detail}`));
    return callout("bad", h("strong", `The log has been altered in ${count(result.break_count, "place")}.`), " Export it, and tell the operator of this server.", h("ul", breaks));
  }
  const checked = `${count(result.events, "event")}, ${count(result.checkpoints_verified, "signed checkpoint")} and ${count(result.anchors_verified, "anchor")} were verified.`;
  return callout("good", h("strong", "The log is whole. "), checked, result.residual_tail > 0 && ` The newest ${number(result.residual_tail)} await a checkpoint.`);
}

export default async function auditPage({ query }) {
  const last = Number(query.to) > 0 ? Math.floor(query.to) : await newestSeq();
  const after = Math.max(0, last - PAGE);
  const { events } = await get("/v1/audit/events", { after_seq: after, limit: Math.max(1, last - after) });
  const nameOf = await namesOf(events.map((event) => event.actor_id));

  // A long log takes a while, so the events do not wait for it, and paging back does not repeat it.
  const status = h("div", { role: "status" }, callout("plain", "Verifying the log…"));
  if (!(query.to && verification)) verification = get("/v1/audit/verify");
  verification.then(verdict, (problem) => callout("warn", `The log was not verified. ${problem.message}`)).then((said) => fill(status, said));

  const save = (format) => () => download(`audit.${format}`, "/v1/audit/export", { query: { format } });
  const details = (event) => show(`Event ${number(event.seq)}`, h("pre", JSON.stringify(event, null, 2)), { wide: true });
  return [
    heading("Audit log", "Every change, chained by hashes and signed. It holds ids, and no names or texts.",
      menu("Export", [["NDJSON, to verify offline", save("ndjson")], ["CEF, for a SIEM", save("cef")]], [icon("download"), "Export"])),
    status,
    h(".card",
      table(events.reverse(), [
        ["Event", (event) => [h("span.muted", `${number(event.seq)} `), h("code", event.action), " ", h("span.muted", gist(event.payload))]],
        ["By", (event) => h("bdi", nameOf(event.actor_id))],
        ["On", (event) => [sentence(event.target_type), " ", h("code.muted", event.target_id.slice(-8))]],
        ["When", (event) => when(event.occurred_at)],
        ["", (event) => button("Details", () => details(event), "small quiet")],
      ]),
      (after > 0 || query.to) && h("footer.actions",
        query.to && h("a.button.small", { href: "/app/audit" }, "Newest"),
        after > 0 && h("a.button.small", { href: `/app/audit?to=${after}` }, "Older"))),
  ];
}
