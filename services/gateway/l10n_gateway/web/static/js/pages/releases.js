import { download, get, getAll, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { mayIn, namesOf } from "../core/session.js";
import { count, localeLabel, localeName, number, size, when } from "../core/words.js";
import { change, show } from "../ui/dialogs.js";
import { field, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { badge, button, empty, heading, menu, table } from "../ui/widgets.js";
import { FALLBACKS, PURPOSES, gateCard } from "./gate.js";

function nameWhatIsMissing(problem) {
  const groups = problem.body?.missing?.map(({ locale, purpose, state }) => `${localeName(locale)}: ${PURPOSES[purpose].toLowerCase()} (${state})`);
  if (groups) problem.message = `The release gate holds this back. ${groups.slice(0, 6).join("; ")}${groups.length > 6 ? "; and more" : ""}.`;
  throw problem;
}

const makeRelease = (url, fallback) =>
  change("Make a release", {
    lead: "A release holds every file in every locale that has an approved translation. It never changes afterwards.",
    fields: [
      field("Layout", select("layout", [["app", "Paths that the app expects"], ["locale", "A folder for each locale"]])),
      field("Strings that are not approved", select("fallback", FALLBACKS, { value: fallback })),
    ],
    submit: "Release",
    done: "The release is ready",
    action: (values) => post(url, values).catch(nameWhatIsMissing),
  });

const withdraw = (release) =>
  change(`Withdraw release ${release.number}`, {
    lead: "Nobody can download it again. This cannot be undone.",
    submit: "Withdraw",
    danger: true,
    action: () => post(`/v1/releases/${release.id}/withdraw`),
  });

async function showDetails(release) {
  const { checks } = await get(`/v1/releases/${release.id}/receipts`);
  const purposes = [...new Set(checks.map((check) => PURPOSES[check.purpose].toLowerCase()))].join(", ");
  return show(`Release ${release.number}`, [
    h("p", "Id ", h("code", release.id), h("br"), "SHA-256 ", h("code", release.sha256)),
    checks.length > 0 && h("p", `It passed the gate with ${count(checks.length, "receipt")}: ${purposes}.`),
    table(Object.entries(release.strings), [
      ["Locale", ([tag]) => localeLabel(tag)],
      ["Approved", ([, strings]) => number(strings.approved), "numeric"],
      ["Last approved", ([, strings]) => number(strings.last_approved), "numeric"],
      ["Source text", ([, strings]) => number(strings.fell_back), "numeric"],
    ]),
  ], { wide: true });
}

export default async function releasesPage({ project, query, signal }) {
  const url = `/v1/projects/${project.id}/releases`;
  const fallback = query.fallback === "last_approved" ? query.fallback : "source";
  const [records, gate] = await Promise.all([getAll(url, "releases"), gateCard(project, fallback, signal)]);
  const releases = records.map((release, index) => ({ ...release, number: index + 1 })).reverse();
  const nameOf = await namesOf(releases.map((release) => release.created_by));
  const releasing = mayIn(project, "release");
  const make = releasing && button([icon("plus"), "Make a release"], () => makeRelease(url, fallback), "primary");
  const save = (release) => download(`${project.slug}-${release.number}.zip`, `/v1/releases/${release.id}/bundle.zip`);
  const actions = (release) => [
    release.withdrawn ? badge("withdrawn") : mayIn(project, "export") && button([icon("download"), "Download"], () => save(release), "small"),
    menu(`More for release ${release.number}`, [
      ["Details…", () => showDetails(release)],
      releasing && !release.withdrawn && ["Withdraw…", () => withdraw(release), "danger"],
    ]),
  ];
  return [
    heading("Releases", "Fixed bundles of approved translations, ready to ship.", releases.length > 0 && make),
    gate,
    h(".card", releases.length
      ? table(releases, [
          ["Release", (release) => [h("strong", `Release ${release.number}`), h("p.muted", h("code", release.sha256.slice(0, 12)))]],
          ["Locales", (release) => (release.locales.length > 6 ? count(release.locales.length, "locale") : release.locales.join(", "))],
          ["Contents", (release) => `${count(release.entries, "file")}, ${size(release.size)}`],
          ["Made", (release) => [when(release.created_at), h("p.muted", h("bdi", nameOf(release.created_by)))]],
          ["", actions],
        ])
      : empty("download", "No releases yet", make ? "Approve some translations, then make a release." : "A publisher makes one from the approved translations.", make)),
  ];
}
