import { download, getAll, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { mayIn, namesOf } from "../core/session.js";
import { count, localeLabel, number, size, when } from "../core/words.js";
import { change, show } from "../ui/dialogs.js";
import { field, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { badge, button, empty, heading, menu, table } from "../ui/widgets.js";

const makeRelease = (url) =>
  change("Make a release", {
    lead: "A release holds every file in every locale that has an approved translation. It never changes afterwards.",
    fields: [
      field("Layout", select("layout", [["app", "Paths that the app expects"], ["locale", "A folder for each locale"]])),
      field("Strings that are not approved", select("fallback", [["source", "Use the source text"], ["last_approved", "Use the last approved text, if any"]])),
    ],
    submit: "Release",
    done: "The release is ready",
    action: (values) => post(url, values),
  });

const withdraw = (release) =>
  change(`Withdraw release ${release.number}`, {
    lead: "Nobody can download it again. This cannot be undone.",
    submit: "Withdraw",
    danger: true,
    action: () => post(`/v1/releases/${release.id}/withdraw`),
  });

const showDetails = (release) =>
  show(`Release ${release.number}`, [
    h("p", "Id ", h("code", release.id), h("br"), "SHA-256 ", h("code", release.sha256)),
    table(Object.entries(release.strings), [
      ["Locale", ([tag]) => localeLabel(tag)],
      ["Approved", ([, strings]) => number(strings.approved), "numeric"],
      ["Last approved", ([, strings]) => number(strings.last_approved), "numeric"],
      ["Source text", ([, strings]) => number(strings.fell_back), "numeric"],
    ]),
  ], { wide: true });

export default async function releasesPage({ project }) {
  const url = `/v1/projects/${project.id}/releases`;
  const releases = (await getAll(url, "releases")).map((release, index) => ({ ...release, number: index + 1 })).reverse();
  const nameOf = await namesOf(releases.map((release) => release.created_by));
  const releasing = mayIn(project, "release");
  const make = releasing && button([icon("plus"), "Make a release"], () => makeRelease(url), "primary");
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
