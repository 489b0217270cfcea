// One parameter's sliders and number inputs.

import { live } from "lit/directives/live.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Control, SliderValue } from "../../generated/engine.js";
import { EngineError } from "../engine/engine-error.ts";
import { createMessage, type MessageDescriptor } from "../i18n/texts.ts";
import type { FigureContext } from "./context.ts";
import { formatNumberInput, parseNumberInput } from "./number-input.ts";
import { ignoreSessionEnd, isCrash } from "./rejections.ts";
import { getStepCount, toFraction, toValue } from "./slider.ts";
import { getEventInput, renderButton, renderMessage, toTrackStyle } from "./widgets.ts";

/** With more numbers than this, a control is a grid of boxes with one common slider. */
const MAX_SLIDER_ROWS = 4;

/** The user's edits to one control that the scene does not hold yet. */
export interface Draft {
  /** The scene's values when the draft began. It is discarded when they change. */
  sceneValues: string;
  typed: Map<number, string>;
  error?: MessageDescriptor;
  inverse: boolean;
  selected: number;
  /** The slider being dragged keeps its range and its position until it is released. */
  sliding?: { index: number; entry: SliderValue; fraction: number };
}

export const getControlId = ({ key, instanceIndex }: Control): string => `${key}-${instanceIndex}`;

/** Another control for the same setting, as a standard deviation is for a precision. */
export interface NextForm {
  key: string;
  select(): void;
}

export class Field {
  readonly #figure: FigureContext;
  readonly #refresh: () => void;
  readonly #control: Control;
  readonly #draft: Draft;
  readonly #nextForm?: NextForm;
  readonly #entries: SliderValue[];
  /** A matrix's order, or 0 for a vector. */
  readonly #matrixOrder: number;
  readonly #label: MessageDescriptor;

  constructor(figure: FigureContext, control: Control, draft: Draft, refresh: () => void, nextForm?: NextForm) {
    this.#nextForm = nextForm;
    this.#figure = figure;
    this.#refresh = refresh;
    this.#control = control;
    this.#draft = draft;
    this.#entries = draft.inverse ? control.inverse : control.entries;
    this.#matrixOrder = control.widget === "matrix" ? Math.sqrt(this.#entries.length) : 0;
    this.#label = this.#getLabel(draft.inverse);
  }

  render(): TemplateResult {
    const { texts } = this.#figure;
    const control = this.#control;
    const { error, inverse } = this.#draft;
    const name = renderMessage(texts, this.#label);
    const [{ value }] = this.#entries;
    const selectOption = (index: number): unknown => this.#send([index], false);
    // The button cycles through a matrix, its inverse, and then the other forms.
    const nextForm = control.inverse.length > 0 && !inverse ? undefined : this.#nextForm;
    const swap = (): void => {
      Object.assign(this.#draft, { inverse: !inverse && !nextForm, typed: new Map(), error: undefined });
      nextForm?.select();
      this.#refresh();
    };
    const getSwapLabel = (): string =>
      texts.format("ui.swap", nextForm ? createMessage(`control.${nextForm.key}`) : this.#getLabel(!inverse));

    let body: TemplateResult;
    if (control.widget === "toggle") {
      body = html`<label class="toggle"><input type="checkbox" .checked=${live(value === 1)}
        @change=${(event: Event) => selectOption(Number(getEventInput(event).checked))}><span>${name}</span></label>`;
    } else if (control.widget === "choice") {
      const options = control.options.map(
        (option, index) => html`<option .selected=${live(index === value)}>${texts.format(option)}</option>`,
      );
      body = html`<label><span class="name">${name}</span>
        <select @change=${({ target }: Event) => selectOption((target as HTMLSelectElement).selectedIndex)}>${options}</select>
      </label>`;
    } else if (control.widget === "text") {
      body = html`<div class="name">${name}</div>${this.#renderTextBox()}`;
    } else {
      body = html`<div class="name"><span>${name}</span>
        ${control.inverse.length || nextForm ? renderButton({ icon: "swap", label: getSwapLabel(), onClick: swap }) : nothing}</div>${this.#renderNumbers()}`;
    }
    return html`<div class="control" data-control=${control.key} .style=${`--role-color:var(--${control.role},var(--faint))`}>
      ${body}<p class="validation-error" id=${getControlId(control)} role="alert">${error ? renderMessage(texts, error) : nothing}</p></div>`;
  }

  #getLabel(inverse: boolean): MessageDescriptor {
    const { key, instanceIndex } = this.#control;
    // A parameter with an instance for each column is labeled by that column's name.
    const columnName = this.#figure.player.metadata.names[instanceIndex] ?? "";
    return createMessage(`control.${key}${inverse ? ".inverse" : ""}`, instanceIndex + 1, columnName);
  }

  /** The entry on or above the diagonal that stands for `index`. */
  #toUpperTriangleIndex(index: number): number {
    const order = this.#matrixOrder;
    return order ? Math.min(index, (index % order) * order + Math.floor(index / order)) : index;
  }

  #formatIndex(index: number): string {
    const order = this.#matrixOrder;
    return order ? `${Math.floor(index / order) + 1},${(index % order) + 1}` : `${index + 1}`;
  }

  #getEntryName(index: number): MessageDescriptor {
    return this.#entries.length > 1 ? createMessage("ui.entry", this.#label, this.#formatIndex(index)) : this.#label;
  }

  #renderTextBox(): TemplateResult {
    const { typed, error } = this.#draft;
    const text = typed.get(0) ?? String.fromCodePoint(...this.#entries.map(({ value }) => value));
    const commit = async (event: Event): Promise<void> => {
      const input = getEventInput(event);
      const characters = [...input.value];
      await this.#send(
        characters.map((character) => character.codePointAt(0) as number),
        false,
      );
      const position = this.#draft.error?.args?.[0];
      if (typeof position !== "number" || !input.matches(":focus")) return;
      const getOffset = (count: number): number => characters.slice(0, count).join("").length;
      input.setSelectionRange(getOffset(position - 1), getOffset(position));
    };
    return html`<input type="text" class="expression" spellcheck="false" autocomplete="off" autocapitalize="off"
      aria-label=${this.#figure.texts.format(this.#label)} aria-describedby=${getControlId(this.#control)}
      aria-invalid=${Boolean(error)} .value=${live(text)}
      @input=${(event: Event) => typed.set(0, getEventInput(event).value)} @change=${commit}>`;
  }

  #renderNumbers(): unknown {
    const figure = this.#figure;
    if (this.#control.widget === "seed") {
      const reseed = (): unknown => figure.applyChange("reseed", this.#control.key);
      const label = figure.texts.format("ui.reseed");
      return html`<div class="row seed">${renderButton({ icon: "replay", label, showLabel: true, onClick: reseed })}${this.#renderNumberBox(0)}</div>`;
    }
    const indices = [...this.#entries.keys()];
    const distinctIndices = indices.filter((index) => this.#toUpperTriangleIndex(index) === index);
    const renderRow = (index: number, box: unknown): TemplateResult =>
      html`<div class="row">${indices.length > 1 ? html`<small aria-hidden="true">${this.#formatIndex(index)}</small>` : nothing}
        ${this.#renderSlider(index)}${box}</div>`;
    if (distinctIndices.length <= MAX_SLIDER_ROWS)
      return distinctIndices.map((index) => renderRow(index, this.#renderNumberBox(index)));
    return html`<div class="cells" .style=${`--columns:${this.#matrixOrder || "auto-fill"}`}>
      ${indices.map((index) => this.#renderNumberBox(this.#toUpperTriangleIndex(index)))}</div>${renderRow(Math.min(this.#draft.selected, indices.length - 1), nothing)}`;
  }

  #renderNumberBox(index: number): TemplateResult {
    const draft = this.#draft;
    const typed = draft.typed.get(index);
    const selectEntry = (): void => {
      draft.selected = index;
      this.#refresh();
    };
    return html`<input type="text" spellcheck="false" autocomplete="off" class=${draft.selected === index ? "selected" : ""}
      aria-label=${this.#figure.texts.format(this.#getEntryName(index))} aria-describedby=${getControlId(this.#control)}
      aria-invalid=${Boolean(draft.error) && typed !== undefined} .value=${live(typed ?? formatNumberInput(this.#entries[index]))}
      @focus=${selectEntry} @input=${(event: Event) => draft.typed.set(index, getEventInput(event).value)}
      @change=${() => draft.typed.size > 0 && this.#commit(false)} @keydown=${(event: KeyboardEvent) => this.#onKeyDown(event, index)}>`;
  }

  #onKeyDown(event: KeyboardEvent, index: number): void {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.isComposing) return;
    if (direction) {
      this.#draft.typed.set(index, String(this.#getAdjacentValue(this.#entries[index], direction)));
      this.#commit(false);
    } else if (event.key === "Escape" && this.#draft.typed.size > 0) {
      this.#draft.typed.clear();
      this.#showError(undefined);
    } else return;
    event.preventDefault();
  }

  #getAdjacentValue(entry: SliderValue, direction: number): number {
    if (entry.integer) return entry.value + direction;
    const fraction = toFraction(entry) + direction / getStepCount(entry);
    return fraction < -0.01 || fraction > 1.01 ? entry.value : toValue(entry, fraction);
  }

  #renderSlider(index: number): TemplateResult {
    const draft = this.#draft;
    const dragState = draft.sliding?.index === index ? draft.sliding : undefined;
    const entry = dragState?.entry ?? this.#entries[index];
    const fraction = dragState?.fraction ?? toFraction(entry);
    const onSlide = (event: Event): void => {
      const newFraction = getEventInput(event).valueAsNumber / getStepCount(entry);
      const sliding = event.type === "input";
      let value = toValue(entry, newFraction);
      // On a logarithmic slider one step may be less than one, and an arrow key must still move it.
      if (entry.integer && !dragState && value === entry.value) value += Math.sign(newFraction - fraction);
      const text = sliding ? String(value) : draft.typed.get(index);
      if (text !== undefined) draft.typed.set(index, text);
      draft.sliding = sliding ? { index, entry, fraction: newFraction } : undefined;
      this.#commit(sliding);
    };
    return html`<input type="range" max=${getStepCount(entry)} .value=${live(String(Math.round(fraction * getStepCount(entry))))}
      .style=${toTrackStyle(fraction)} aria-label=${this.#figure.texts.format("ui.slider", this.#getEntryName(index))}
      aria-valuetext=${formatNumberInput(this.#entries[index])} @input=${onSlide} @change=${onSlide}>`;
  }

  /** Sends everything typed, since a matrix may be valid only once several entries have changed. */
  #commit(sliding: boolean): void {
    const values = this.#entries.map((entry, index) => {
      const typed = this.#draft.typed.get(this.#toUpperTriangleIndex(index));
      return typed === undefined ? entry.value : parseNumberInput(typed);
    });
    if (values.every((value) => typeof value === "number")) this.#send(values, sliding);
    else this.#showError(values.find((value) => typeof value !== "number"));
  }

  #send(values: number[], sliding: boolean): Promise<void> {
    const { key, instanceIndex } = this.#control;
    const { typed, inverse } = this.#draft;
    const sentTexts = new Map(typed);
    return this.#figure.player.change("set", key, instanceIndex, Float64Array.from(values), inverse, sliding).then(
      () => {
        if (!sliding) for (const [index, text] of sentTexts) if (typed.get(index) === text) typed.delete(index);
        this.#showError(undefined);
      },
      (cause) =>
        cause instanceof EngineError && !isCrash(cause) ? this.#showError(cause.text) : ignoreSessionEnd(cause),
    );
  }

  #showError(error: MessageDescriptor | undefined): void {
    this.#draft.error = error;
    this.#refresh();
  }
}
