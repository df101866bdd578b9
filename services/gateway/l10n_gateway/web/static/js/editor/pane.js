// The current string: editing it, saving it, and moving it through review.

import { get, post, put } from "../core/api.js";
import { debounced, fill, h } from "../core/dom.js";
import { ORIGINS, localeName, sentence } from "../core/words.js";
import { ask } from "../ui/dialogs.js";
import { field, textarea } from "../ui/forms.js";
import { toast, toastProblem } from "../ui/toasts.js";
import { badge, button, callout } from "../ui/widgets.js";
import { aidsView } from "./aids.js";
import { draftOf, dropDraft, keepDraft } from "./drafts.js";
import { Fields, examplesOf, textOf } from "./fields.js";
import { findings } from "./findings.js";
import { keyHint, shortcut } from "./shortcuts.js";
import { lines, sourceChange, sourceOf, sourceView } from "./source.js";

export const fetchBrief = (keyId, locale) => get(`/v1/keys/${keyId}/brief/${locale}`);

export class Pane {
  #isBusy = false;
  #status = h("span.actions");
  #notice = h("div", { role: "alert" });
  #findings = h(".findings", { "aria-live": "polite" });
  #footer = h("footer.actions");

  /** `editor` has project, files and locale, and is told of changes: onChanged, onTyped, reopen, next. */
  constructor(brief, editor, navigation) {
    Object.assign(this, { brief, editor, keyId: brief.string.key_id, locale: editor.locale });
    this.url = `/v1/keys/${this.keyId}/translations/${this.locale}`;
    this.mayEdit = brief.permissions.includes("translate") && !brief.obsolete;
    const onInput = () => this.#typed();
    this.fields = new Fields(brief, editor, { readOnly: !this.mayEdit, onInput, onEnter: () => this.#saveAndNext() });

    const draft = this.mayEdit && draftOf(this.keyId, this.locale);
    this.fields.value = draft ? draft.value : this.stored;
    // The revision that the text in the fields was typed over.
    this.base = draft && this.isDirty ? draft.revision : this.stored.revision;
    if (draft && !this.isDirty) dropDraft(this.keyId, this.locale);

    const insert = this.mayEdit && ((text) => this.fields.insert(text));
    const copy = () => this.fields.replace(sourceOf(brief.string));
    const inline = brief.inline_forms.map((form) => `${form.category} (${examplesOf(form)})`).join("; ");
    this.element = h(
      "section.pane",
      { "aria-label": "Current string" },
      h("header", navigation.back, h("h2", { dir: "auto" }, brief.string.path), brief.string.legal && badge("paused", "Legal"), navigation.steps),
      sourceView(brief, editor, { insert, onChanged: () => editor.reopen(this) }),
      sourceChange(brief, editor.project.source_locale),
      h(
        "section",
        h(".caption", h("h3", localeName(this.locale)), this.#status,
          this.mayEdit && button(["Copy source", keyHint("C")], copy, "quiet small last", shortcut("C"))),
        this.fields.element,
        inline && h("p.hint", `Plural forms of this locale: ${inline}.`),
      ),
      // These stay in view, however many forms there are above them.
      h(".outcome", this.#findings, this.#notice, this.#footer),
    );
    this.aids = h("aside.aids", { "aria-label": "Aids", tabindex: 0 }, aidsView(brief, editor, this.mayEdit && this.fields));
    this.#draw();
    if (this.isDirty) this.#check();
    if (this.base !== this.stored.revision) this.#showConflict();
  }

  get stored() {
    return this.brief.string.translation;
  }

  get isDirty() {
    return !this.fields.holds(this.stored);
  }

  #typed() {
    if (this.isDirty) keepDraft(this.keyId, this.locale, { value: this.fields.value, revision: this.base });
    else dropDraft(this.keyId, this.locale);
    this.fields.showLengths();
    if (this.isDirty !== this.drawnDirty) {
      this.#draw();
      this.editor.onTyped(this.brief.string);
    }
    this.#checkSoon();
  }

  #checkSoon = debounced(200, () => this.element.isConnected && this.#check());

  async #check() {
    if (!this.isDirty) return;
    const { value, isComplete } = this.fields;
    if (!isComplete) return fill(this.#findings);
    let found;
    try {
      found = findings((await post(`/v1/keys/${this.keyId}/annotations/${this.locale}`, value)).checks);
    } catch (problem) {
      found = problem.status === 422 ? callout("bad", h("p", problem.message)) : null;
    }
    if (this.isDirty && this.fields.holds(value)) fill(this.#findings, found);
  }

  #draw() {
    const { stored, brief } = this;
    const isDirty = (this.drawnDirty = this.isDirty);
    this.fields.showLengths();
    fill(this.#status, badge(stored.state), stored.origin === "ai" && badge("", ORIGINS.ai), isDirty && badge("paused", "Unsaved"));
    if (!isDirty) {
      const waiving = brief.permissions.includes("approve") && {
        url: `/v1/keys/${this.keyId}/waivers/${this.locale}`,
        revision: stored.revision,
        onChanged: () => this.editor.reopen(this),
      };
      fill(this.#findings, stored.revision > 0 && findings(brief.string.failed_checks, waiving));
    }
    fill(this.#footer, this.mayEdit ? this.#buttons(isDirty) : h("p.muted", this.#whyReadOnly()));
  }

  #whyReadOnly() {
    if (this.brief.obsolete) return "This key is no longer in its file.";
    return `You may read ${localeName(this.locale)}, but not change it. Ask an administrator for access.`;
  }

  #buttons(isDirty) {
    const { permissions, actions } = this.brief;
    // Saving makes a draft, which can go on to review at once.
    const offered = isDirty ? permissions.filter((each) => each === "review") : actions;
    const approval = offered.includes("approve") ? ["approve"]
      : offered.includes("review") && permissions.includes("approve") && ["review", "approve"];
    const action = (label, key, run) => button([label, keyHint(key)], run, "", shortcut(key));
    return [
      button([isDirty ? "Save and next" : "Next", h("kbd", { "aria-hidden": "true" }, "Enter")], () => this.#saveAndNext(), "primary"),
      offered.includes("confirm") && action("Still fits", "K", () => this.#move(["confirm"])),
      offered.includes("review") && action("Mark reviewed", "R", () => this.#move(["review"])),
      approval && action("Approve", "A", () => this.#move(approval)),
      offered.includes("reject") && action("Reject…", "X", () => this.#reject()),
      offered.includes("revoke") && button("Revoke approval", () => this.#move(["revoke"], { stay: true })),
      isDirty && button("Discard", () => this.#discard(), "quiet"),
    ];
  }

  #discard() {
    this.base = this.stored.revision;
    this.fields.replace(this.stored);
    fill(this.#notice);
  }

  /** Runs one change at a time. Whatever goes wrong, the fields keep their text. */
  async #attempt(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    fill(this.#notice);
    try {
      await work();
    } catch (problem) {
      await this.#explain(problem);
    }
    this.#isBusy = false;
  }

  async #explain(problem) {
    if (problem.status === undefined) reportError(problem);
    if (!this.element.isConnected) return toastProblem(problem);
    if (["revision_mismatch", "invalid_transition"].includes(problem.code) && (await this.#reload().catch(() => false))) {
      if (draftOf(this.keyId, this.locale) && this.isDirty) return this.#showConflict();
      toast("This string had changed meanwhile. Here it is as it stands.");
      return this.editor.reopen(this);
    }
    const title = this.isDirty ? "Not saved. Your text is kept in this browser." : "Nothing was changed.";
    fill(this.#notice, callout("bad", h("strong", title), h("p", problem.message)));
  }

  #showConflict() {
    const theirs = (this.brief.forms.length ? this.brief.forms : [{}]).map(({ category }) => [category, textOf(this.stored, category)]);
    const overwrite = () => {
      this.base = this.stored.revision;
      return this.#saveAndNext();
    };
    this.#draw();
    fill(this.#notice, callout(
      "warn",
      h("strong", "Someone changed this while you were typing. Your text is kept above. Theirs is:"),
      lines(theirs, "", this.locale),
      h(".actions", button("Save mine instead", overwrite), button("Keep theirs", () => this.#discard())),
    ));
  }

  async #reload() {
    this.brief = await fetchBrief(this.keyId, this.locale);
    this.editor.onChanged(this.brief.string);
    return true;
  }

  /** False if the source is no longer the one that was shown: the text then needs another look. */
  async #save() {
    const [{ value }, shown] = [this.fields, JSON.stringify(sourceOf(this.brief.string))];
    this.brief.string.translation = await put(this.url, { ...value, revision: this.base });
    this.base = this.stored.revision;
    // More may have been typed while the request was under way.
    if (this.isDirty) keepDraft(this.keyId, this.locale, { value: this.fields.value, revision: this.base });
    else dropDraft(this.keyId, this.locale);
    await this.#reload().catch(() => this.editor.onChanged(this.brief.string));
    this.#draw();
    if (shown === JSON.stringify(sourceOf(this.brief.string))) return true;
    toastProblem({ status: 409, message: "The source changed while you were typing. Your text is saved as a draft: check that it still fits." });
    await this.editor.reopen(this);
    return false;
  }

  #saveAndNext() {
    return this.#attempt(async () => {
      if (!this.isDirty) return this.editor.next(this);
      if (!(await this.#save()) || this.isDirty) return;
      if (!this.brief.string.blocked) return this.editor.next(this);
      toast("Saved as a draft. It cannot be reviewed until the checks pass.");
      await this.editor.reopen(this);
    });
  }

  #move(actions, { stay, reason } = {}) {
    return this.#attempt(async () => {
      if (this.isDirty && !(await this.#save())) return;
      for (const action of actions) {
        this.brief.string.translation = await post(`${this.url}/transition`, { action, reason, revision: this.stored.revision });
        this.editor.onChanged(this.brief.string);
      }
      const moved = this.stored;
      toast(moved.quorum ? `${moved.approvals} of ${moved.quorum} approvals. Another approver must agree.` : `${sentence(moved.state)}: ${this.brief.string.path}`);
      if (stay) await this.editor.reopen(this);
      else await this.editor.next(this);
    });
  }

  async #reject() {
    const given = await ask("Reject this translation", {
      fields: field("Reason", textarea("reason", { maxlength: 2000 }), "The translator sees it in the history."),
      submit: "Reject",
      action: (values) => values,
    });
    if (given) await this.#move(["reject"], given);
  }
}
