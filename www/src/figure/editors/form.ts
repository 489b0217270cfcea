// The typed text and the error of one small form, and the inputs that the editors share.

import { live } from "lit/directives/live.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Control, Session } from "../../../generated/engine.js";
import { EngineError } from "../../engine/engine-error.ts";
import { createMessage, type MessageDescriptor } from "../../i18n/texts.ts";
import type { FigureContext } from "../context.ts";
import { parseNumberInput } from "../number-input.ts";
import type { ChangeMethod } from "../player.ts";
import { ignoreSessionEnd, isCrash } from "../rejections.ts";
import { getEventInput, renderMessage } from "../widgets.ts";

/** A text input for one number. */
export interface NumberBox {
  /** Unique within its form. */
  name: string;
  label: string;
  /** The scene's value, which is shown unless the user has typed another. */
  value?: number;
}

export const findControl = (figure: FigureContext, key: string): Control | undefined =>
  figure.player.metadata.controls.find((control) => control.key === key);

export const getValues = (control: Control | undefined): number[] => control?.entries.map(({ value }) => value) ?? [];

/** Without the rounding error of the multiplication. */
export const toPercent = (fraction: number): number => Number((100 * fraction).toPrecision(12));
export const fromPercent = (percent: number): number => Number((percent / 100).toPrecision(12));

export function renderSelect(
  label: string,
  options: string[],
  selectedIndex: number,
  onSelect: (index: number) => void,
): TemplateResult {
  return html`<select aria-label=${label} @change=${({ target }: Event) => onSelect((target as HTMLSelectElement).selectedIndex)}
    >${options.map((option, index) => html`<option .selected=${live(index === selectedIndex)}>${option}</option>`)}</select>`;
}

export class Form {
  /** By input name: text that the scene does not hold yet. */
  readonly typed = new Map<string, string>();

  readonly #figure: FigureContext;
  readonly #refresh: () => void;
  readonly #errorId: string;
  #error?: MessageDescriptor;

  constructor(figure: FigureContext, refresh: () => void, name: string) {
    this.#figure = figure;
    this.#refresh = refresh;
    this.#errorId = `${name}-error`;
  }

  reset(): void {
    this.typed.clear();
    this.#error = undefined;
  }

  showError(error: MessageDescriptor): void {
    this.#error = error;
    this.#refresh();
  }

  /** The number in each of `boxes`. If one has none, it shows why and returns undefined. */
  readNumbers(boxes: NumberBox[]): number[] | undefined {
    const numbers: number[] = [];
    for (const box of boxes) {
      const number = parseNumberInput(this.#getText(box));
      if (typeof number !== "number") return void this.showError(createMessage("probe.value", box.label, number));
      numbers.push(number);
    }
    return numbers;
  }

  /** Makes a change, and returns whether the engine accepted it. If not, the typed text stays, with the reason. */
  async send<M extends ChangeMethod>(method: M, ...args: Parameters<Session[M]>): Promise<boolean> {
    const sentTexts = new Map(this.typed);
    try {
      await this.#figure.player.change(method, ...args);
    } catch (cause) {
      if (cause instanceof EngineError && !isCrash(cause)) this.showError(cause.text);
      else ignoreSessionEnd(cause);
      return false;
    }
    for (const [name, text] of sentTexts) if (this.typed.get(name) === text) this.typed.delete(name);
    this.#error = undefined;
    this.#refresh();
    return true;
  }

  setParameter(key: string, values: number[]): Promise<boolean> {
    return this.send("set", key, 0, Float64Array.from(values), false, false);
  }

  renderBox(box: NumberBox, onChange?: () => void): TemplateResult {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== "Escape" || event.isComposing || this.typed.size === 0) return;
      event.preventDefault();
      this.reset();
      this.#refresh();
    };
    return html`<input type="text" spellcheck="false" autocomplete="off" name=${box.name} aria-label=${box.label}
      aria-describedby=${this.#errorId} .value=${live(this.#getText(box))} @keydown=${onKeyDown} @change=${onChange}
      @input=${(event: Event) => this.typed.set(box.name, getEventInput(event).value)}>`;
  }

  /** `fields`, a button that calls `onSubmit` as Enter in a box does, and the error. */
  renderWithSubmit(fields: unknown, onSubmit: () => void): TemplateResult {
    // A sandboxed frame blocks the submission of a `form` element.
    const onKeyDown = ({ key, isComposing, target }: KeyboardEvent): void => {
      if (key === "Enter" && !isComposing && target instanceof HTMLInputElement) onSubmit();
    };
    return html`<div class="editor-row" @keydown=${onKeyDown}>${fields}
      <button @click=${onSubmit}>${this.#figure.texts.format("editor.apply")}</button></div>${this.renderError()}`;
  }

  renderError(): TemplateResult {
    return html`<p class="validation-error" id=${this.#errorId} role="alert"
      >${this.#error ? renderMessage(this.#figure.texts, this.#error) : nothing}</p>`;
  }

  #getText({ name, value }: NumberBox): string {
    return this.typed.get(name) ?? String(value ?? "");
  }
}
