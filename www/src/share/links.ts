// The dialog's links, and the notices about them.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { MAX_LINK_LENGTH } from "../element/address.ts";
import { EXERCISE_FLAGS, parseExercise } from "../element/authoring/index.ts";
import type { RemoteSession } from "../engine/client.ts";
import type { DialogContext } from "./context.ts";
import { type AttributeList, listViewAttributes } from "./figure-attributes.ts";
import { labelOptions, renderCheckbox, renderCheckboxGroup, renderNotice, renderRadioGroup } from "./form-controls.ts";
import { describeScene } from "./readable-form.ts";
import { hasUserData, isLoopbackUrl, querySnapshot, withSessionCopy } from "./snapshot.ts";
import { createEmbedUrl } from "./snippets.ts";

/** Chat programs truncate longer links. */
const MAX_CHAT_LINK_LENGTH = 2000;

/** What a link opens: the figure as its author configured it, or the demo's page. */
type LinkTarget = "figure" | "page";

export class Links {
  readonly #dialog: DialogContext;
  /** By step, by whether the data are included, and by exercise. */
  readonly #scenes = new Map<string, string>();
  /** By the scene's part of a link. */
  readonly #readableForms = new Map<string, AttributeList | "pending" | "unavailable">();
  readonly #canIncludeData: boolean;
  #isDataRequested: boolean;
  #target: LinkTarget;
  /** The flags that the user has chosen, for a scene that is not an exercise yet. */
  #exercise: string[];

  /** The user's choices carry over from `previous`. */
  constructor(dialog: DialogContext, previous?: Links) {
    const { linkPrefix = "", scene, step } = dialog.snapshot;
    this.#dialog = dialog;
    this.#canIncludeData = linkPrefix.length + scene.length <= MAX_LINK_LENGTH;
    this.#isDataRequested = previous ? previous.#isDataRequested : true;
    this.#target = previous ? previous.#target : "figure";
    this.#exercise = previous ? previous.#exercise : [];
    this.#scenes.set(`${step} true `, scene);
  }

  /** Whether a link opens the scene without a file being loaded. */
  get isSelfContained(): boolean {
    const { metadata } = this.#dialog.snapshot;
    return hasUserData(metadata) ? this.#includesData : metadata.source !== "missing";
  }

  get #includesData(): boolean {
    return this.#canIncludeData && this.#isDataRequested;
  }

  /** The scene's part of a link. It is empty until the engine has encoded it. */
  getScene(step = this.#dialog.snapshot.step): string {
    const { snapshot, closeSignal } = this.#dialog;
    const includesData = this.#includesData || !hasUserData(snapshot.metadata);
    const key = `${step} ${includesData} ${this.#exercise}`;
    if (!this.#scenes.has(key)) {
      this.#scenes.set(key, "");
      const flags = this.#exercise.join();
      const encode = async (session: RemoteSession): Promise<string> => {
        if (flags) await session.call("setExercise", parseExercise(flags));
        return session.call("link", step, snapshot.texts.language, includesData);
      };
      const encoded = (flags ? withSessionCopy : querySnapshot)(snapshot, { signal: closeSignal }, encode);
      this.#dialog.trackTask(encoded.then((scene) => this.#scenes.set(key, scene)));
    }
    return this.#scenes.get(key) ?? "";
  }

  /** The attributes that declare the scene of `getScene`, without its step. */
  getReadableForm(): AttributeList | "pending" | "unavailable" {
    const { snapshot, closeSignal } = this.#dialog;
    const scene = this.getScene();
    if (scene && !this.#readableForms.has(scene)) {
      this.#readableForms.set(scene, "pending");
      const description = withSessionCopy({ ...snapshot, scene }, { signal: closeSignal }, (session) =>
        describeScene(session, snapshot.texts),
      );
      this.#dialog.trackTask(description.then((form) => this.#readableForms.set(scene, form ?? "unavailable")));
    }
    return this.#readableForms.get(scene) ?? "pending";
  }

  getUrl(step?: number): string | undefined {
    const { linkPrefix, siteUrl, host } = this.#dialog.snapshot;
    const scene = this.getScene(step);
    if (!linkPrefix || !scene) return undefined;
    const opensFigure = siteUrl && this.#hasTargets && this.#target === "figure";
    const url = opensFigure ? createEmbedUrl(siteUrl, listViewAttributes(host), scene) : linkPrefix + scene;
    return url.length <= MAX_LINK_LENGTH ? url : undefined;
  }

  renderTargetPicker(): unknown {
    const dialog = this.#dialog;
    const options = labelOptions<LinkTarget>(dialog, "share.target", ["figure", "page"]);
    return this.#hasTargets
      ? renderRadioGroup(dialog, "share.target", options, this.#target, (target) => (this.#target = target))
      : nothing;
  }

  /** The links of a scene that is an exercise already keep its flags. */
  renderExercisePicker(): unknown {
    const dialog = this.#dialog;
    const { exercise, source, schema } = dialog.snapshot.metadata;
    if (Object.values(exercise).includes(true)) return nothing;
    const hasNoEffect: Record<string, boolean> = {
      "lock-data": !schema,
      "hide-truth": !schema || source !== "simulated",
    };
    const options = labelOptions(
      dialog,
      "share.exercise",
      EXERCISE_FLAGS.filter((flag) => !hasNoEffect[flag]),
    );
    return html`${renderCheckboxGroup(dialog, "share.exercise", options, this.#exercise, (flags) => (this.#exercise = flags))}
      ${this.#exercise.length > 0 ? html`<p class="help-text">${dialog.renderMessage("share.exercise.about")}</p>` : nothing}`;
  }

  /** Whether the figure differs from the one on the demo's page. A link to the host page opens this figure anyway. */
  get #hasTargets(): boolean {
    const { siteUrl, host } = this.#dialog.snapshot;
    return Boolean(siteUrl) && !host.isOnSite && listViewAttributes(host).length > 0;
  }

  renderNoSiteNotice(): TemplateResult {
    return renderNotice("error", this.#dialog.renderMessage("share.no-site"), this.#renderFileButton());
  }

  /** `baseUrl` is what the link or snippet points to. */
  renderNotices(destination: "chat" | "page", baseUrl = this.#dialog.snapshot.linkPrefix): TemplateResult {
    if (!baseUrl) return this.renderNoSiteNotice();
    const dialog = this.#dialog;
    const { metadata } = dialog.snapshot;
    const fileButton = this.#renderFileButton();
    const { length } = this.getUrl() ?? "";
    const checkbox = renderCheckbox(dialog, dialog.renderMessage("share.with-data"), this.#includesData, () => {
      this.#isDataRequested = !this.#isDataRequested;
    });
    const aboutData = dialog.renderMessage(this.isSelfContained ? "share.holds-data" : "share.lacks-data");
    const mayBeTruncated = destination === "chat" && length > MAX_CHAT_LINK_LENGTH;
    return html`${this.#canIncludeData ? nothing : renderNotice("error", dialog.renderMessage("share.too-large"), fileButton)}
      ${hasUserData(metadata) && this.#canIncludeData ? renderNotice("note", aboutData, checkbox) : nothing}
      ${metadata.source === "missing" ? renderNotice("note", aboutData) : nothing}
      ${mayBeTruncated ? renderNotice("error", dialog.renderMessage("share.long", length, MAX_CHAT_LINK_LENGTH), fileButton) : nothing}
      ${isLoopbackUrl(baseUrl) ? renderNotice("note", dialog.renderMessage("share.local", new URL(baseUrl).host)) : nothing}`;
  }

  #renderFileButton(): TemplateResult {
    const dialog = this.#dialog;
    return html`<button @click=${() => dialog.openFileTab()}>${dialog.renderMessage("share.to-file")}</button>`;
  }
}
