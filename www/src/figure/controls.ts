// The parameters, built from the metadata: the primary ones, and the rest in collapsed groups. The editors of the
// question, the prior and a summary open from buttons, and are in the deferred chunk.

import { repeat } from "lit/directives/repeat.js";
import { html, noChange, nothing, render, type TemplateResult } from "lit/html.js";
import type { Control } from "../../generated/engine.js";
import type { Editors, FigureContext } from "./context.ts";
import { type Draft, Field, getControlId } from "./field.ts";
import { type Icon, renderButton, renderIcon, renderMessage } from "./widgets.ts";

type EditorName = "prior" | "summary";

/** The controls that the prior's editor shows as sliders. */
const PRIOR_TERM_KEYS = ["prior-mean", "prior-sd"];
/** The index of "above" among the choices of `question`. */
const RELATION_ABOVE = 2;

export class Controls {
  readonly node = document.createElement("div");
  /** The question and its answer, which belong directly under the plots. */
  readonly questionNode = document.createElement("div");
  readonly #figure: FigureContext;
  readonly #drafts = new Map<string, Draft>();
  /** By a control's key: the key of the alternative that is shown in its place. */
  readonly #selectedForms = new Map<string, string>();
  #isExpanded = false;
  #editors?: Editors;
  #openEditor?: EditorName;

  constructor(figure: FigureContext) {
    this.#figure = figure;
  }

  /** Discards text that was typed but not applied, or was rejected. Returns whether there was any. */
  discardDrafts(): boolean {
    const drafts = [...this.#drafts.values()];
    const hadText = drafts.some(({ typed }) => typed.size > 0);
    for (const draft of drafts) Object.assign(draft, { typed: new Map(), error: undefined });
    for (const editor of Object.values(this.#editors ?? {})) editor.reset();
    return hadText;
  }

  /** With `onlyId`, the other fields stay as they are: a slider asks for this in every frame. */
  render(onlyId?: string): void {
    const figure = this.#figure;
    this.#editors ??= figure.settings.deferred?.createEditors(figure, () => this.render());
    const { controls, quantities, summaryKinds } = figure.player.metadata;
    const offers = {
      prior: figure.shows("prior") && controls.some(({ key }) => key === "reference-prior"),
      summary: figure.shows("summary") && summaryKinds.length > 0,
    };
    // An editor that the `controls` attribute names is always open.
    const isOpen = (name: EditorName): boolean => offers[name] && (figure.lists(name) || this.#openEditor === name);
    const isAsking =
      quantities.length > 0 && controls.some(({ key, entries }) => key === "question" && entries[0].value > 0);
    const showsQuestion = isAsking && figure.shows("question");
    if (showsQuestion || isOpen("prior") || isOpen("summary")) figure.requestDeferred();
    const editors = this.#editors;
    const isPriorTerm = ({ key }: Control): boolean => PRIOR_TERM_KEYS.includes(key) && !figure.lists(key);
    const priorTerms = editors && isOpen("prior") ? controls.filter(isPriorTerm) : [];
    const renderEditor = (name: EditorName, fields?: unknown): unknown =>
      editors && isOpen(name)
        ? html`<div class="editor" role="group" aria-label=${figure.texts.format(`ui.edit-${name}`)}>${fields}${editors[name].render()}</div>`
        : nothing;
    const priorFields = priorTerms.map((control) => this.#renderField(control, [], onlyId));
    render(showsQuestion ? editors?.question.render() : nothing, this.questionNode);
    render(
      html`${this.#renderActions(offers, isAsking)}${renderEditor("summary")}
        ${renderEditor("prior", priorFields.length > 0 ? html`<div class="fields">${priorFields}</div>` : nothing)}
        ${this.#renderSettings(
          controls.filter((control) => !priorTerms.includes(control)),
          onlyId,
        )}`,
      this.node,
    );
  }

  /** The buttons that open an editor or clear the data. */
  #renderActions(offers: Record<EditorName, boolean>, isAsking: boolean): unknown {
    const figure = this.#figure;
    const { quantities, observations, schema } = figure.player.metadata;
    const renderAction = (icon: Icon, key: string, onClick: () => void, isExpanded?: boolean): TemplateResult =>
      html`<button class=${key.slice(3)} aria-expanded=${isExpanded ?? nothing} @click=${onClick}
        >${renderIcon(icon)}<span>${figure.texts.format(key)}</span></button>`;
    const renderToggle = (name: EditorName): unknown => {
      const toggle = (): void => {
        this.#openEditor = this.#openEditor === name ? undefined : name;
        if (!figure.settings.deferred) figure.host.loadDeferred();
        this.render();
      };
      return (
        offers[name] && !figure.lists(name) && renderAction(name, `ui.edit-${name}`, toggle, this.#openEditor === name)
      );
    };
    const ask = async (): Promise<void> => {
      if (!figure.settings.deferred) await figure.host.loadDeferred();
      const index = quantities.findIndex(({ isSelected }) => isSelected);
      await figure.applyChange("setQuestion", Math.max(0, index), RELATION_ABOVE);
      figure.render();
      this.questionNode.querySelector<HTMLElement>("select")?.focus();
    };
    const canAddPoints = schema && !schema.grouped && (figure.editablePanelId !== undefined || observations.length > 0);
    const actions = [
      quantities.length > 0 && !isAsking && figure.shows("question") && renderAction("question", "ui.ask", ask),
      renderToggle("prior"),
      renderToggle("summary"),
      canAddPoints &&
        figure.shows("clear") &&
        renderAction("clear", "ui.clear-data", () => figure.applyChange("clearData")),
    ];
    return actions.some(Boolean)
      ? html`<div class="editor-actions">${actions.map((action) => action || nothing)}</div>`
      : nothing;
  }

  /** `forms` are the controls among which the swap button cycles, starting with the stored one. */
  #renderField(control: Control, forms: Control[], onlyId?: string): unknown {
    const id = getControlId(control);
    const draft = this.#getDraft(control);
    if (onlyId && onlyId !== id) return noChange;
    const { key } = forms[(forms.indexOf(control) + 1) % forms.length] ?? control;
    const nextForm =
      key === control.key ? undefined : { key, select: () => this.#selectedForms.set(forms[0].key, key) };
    return new Field(this.#figure, control, draft, () => this.render(draft.sliding && id), nextForm).render();
  }

  #renderSettings(controls: Control[], onlyId?: string): unknown {
    const figure = this.#figure;
    const { texts } = figure;
    const showsAll = figure.shows("parameters");
    const isNamed = (key: string): boolean => figure.lists(key) && key !== "question";
    const available = controls.filter(({ key, isListed }) => (showsAll && isListed) || isNamed(key));
    const shown = available.filter(({ key, primary }) => primary || this.#isExpanded || isNamed(key));
    if (available.length === 0) return nothing;

    const renderField = (control: Control): unknown => {
      const alternatives = controls.filter(({ key, alternativeTo }) => alternativeTo === control.key && !isNamed(key));
      const selected = alternatives.find(({ key }) => key === this.#selectedForms.get(control.key));
      return this.#renderField(selected ?? control, [control, ...alternatives], onlyId);
    };
    const renderFields = (fields: Control[]): unknown => repeat(fields, getControlId, renderField);
    const renderGroup = (group: string): TemplateResult =>
      html`<div class="group" role="group" aria-labelledby="group-${group}">
        <p class="heading" id="group-${group}">${renderMessage(texts, `group.${group}`)}</p>
        <div class="fields">${renderFields(shown.filter((control) => control.group === group))}</div></div>`;
    const toggleExpanded = async (): Promise<void> => {
      // The expanded view's styles and strings are deferred.
      if (!figure.settings.deferred) await figure.host.loadDeferred();
      this.#isExpanded = !this.#isExpanded && Boolean(figure.settings.deferred);
      this.render();
    };
    const isExpandable = showsAll && available.some(({ primary }) => !primary);
    const groups = [...new Set(shown.map(({ group }) => group))];
    return html`<div class="controls ${this.#isExpanded ? "expanded" : ""}">
      <div class="groups">${this.#isExpanded ? repeat(groups, String, renderGroup) : html`<div class="fields">${renderFields(shown)}</div>`}</div>
      ${isExpandable ? renderButton({ icon: "settings", label: texts.format(this.#isExpanded ? "ui.fewer" : "ui.more"), showLabel: true, onClick: toggleExpanded }) : nothing}
    </div>`;
  }

  #getDraft(control: Control): Draft {
    const sceneValues = control.entries.map(({ value }) => value).join();
    const draft: Draft = this.#drafts.get(getControlId(control)) ?? {
      sceneValues,
      typed: new Map(),
      inverse: false,
      selected: 0,
    };
    if (draft.sceneValues !== sceneValues && draft.error && !draft.sliding) {
      draft.typed.clear();
      draft.error = undefined;
    }
    draft.sceneValues = sceneValues;
    draft.inverse &&= control.inverse.length > 0;
    this.#drafts.set(getControlId(control), draft);
    return draft;
  }
}
