// Reads jobs as JSON, and answers each question with what i18next or intl-messageformat gives.
const fs = require("fs");
const i18next = require("i18next");
const { IntlMessageFormat } = require("intl-messageformat");

function withI18next(job, messages) {
  const instance = i18next.createInstance();
  instance.init({
    lng: job.locale,
    fallbackLng: false,
    resources: { [job.locale]: { translation: messages } },
    compatibilityJSON: job.variant === "i18next-v3" ? "v3" : "v4",
    keySeparator: "\u0001",
    nsSeparator: false,
    initImmediate: false,
    parseMissingKeyHandler: () => null,
  });
  return job.questions.map(([keys, count]) =>
    instance.t(keys.join("\u0001"), { count: count ?? undefined, skipInterpolation: true }),
  );
}

function withIcu(job, messages) {
  return job.questions.map(([keys]) => {
    const message = keys.reduce((inner, key) => inner?.[key], messages);
    try {
      const format = new IntlMessageFormat(message, job.locale, undefined, { ignoreTag: true });
      const all = (count) => new Proxy({}, { get: () => count, has: () => true });
      return Object.keys(job.categories).map((count) => format.format(all(Number(count))));
    } catch {
      return message ?? null;
    }
  });
}

function withChrome(job, messages) {
  return job.questions.map(([[key]]) => messages[key]?.message ?? null);
}

const readers = { icu: withIcu, chrome: withChrome };
const answers = JSON.parse(fs.readFileSync(0, "utf8")).map((job) =>
  (readers[job.variant] ?? withI18next)(job, JSON.parse(fs.readFileSync(job.path, "utf8"))),
);
process.stdout.write(JSON.stringify(answers));
