// States a prior as an interval, or chooses the reference prior.

import { html, nothing, type TemplateResult } from "lit/html.js";
import type { Control } from "../../../generated/engine.js";
import type { Editor, FigureContext } from "../context.ts";
import { roundForRange } from "../slider.ts";
import { renderMessage } from "../widgets.ts";
import { Form, findControl, fromPercent, getValues, toPercent } from "./form.ts";

/** Each has a low endpoint, a high endpoint and the mass between them. */
const INTERVAL_KEYS = ["prior-noise-interval", "prior-interval"];
const ENDPOINT_DIGITS = 3;

export class PriorEditor implements Editor {
  readonly #figure: FigureContext;
  readonly #refresh: () => void;
  readonly #forms: Form[];
  /** By key: the interval that the user last stated, and the scene's own description of the prior that it gave. */
  readonly #stated = new Map<string, { numbers: number[]; sceneValues: string }>();

  constructor(figure: FigureContext, refresh: () => void) {
    this.#figure = figure;
    this.#refresh = refresh;
    this.#forms = INTERVAL_KEYS.map((key) => new Form(figure, refresh, `editor-${key}`));
  }

  reset(): void {
    for (const form of this.#forms) form.reset();
  }

  render(): TemplateResult {
    const figure = this.#figure;
    const intervals = INTERVAL_KEYS.map((key, index) => {
      const control = findControl(figure, key);
      return control ? this.#renderInterval(control, this.#forms[index]) : nothing;
    });
    const isReference = getValues(findControl(figure, "reference-prior"))[0] === 1;
    const selectReference = (): void => {
      this.reset();
      figure.applyChange("set", "reference-prior", 0, Float64Array.of(1), false, false);
    };
    return html`${intervals}<div class="editor-row">
      <button aria-pressed=${isReference} aria-describedby="reference-prior-note" @click=${selectReference}
        >${figure.texts.format("control.reference-prior")}</button>
      <small id="reference-prior-note">${figure.texts.format("editor.reference-prior")}</small></div>`;
  }

  #renderInterval(control: Control, form: Form): TemplateResult {
    const figure = this.#figure;
    const { texts } = figure;
    const { key } = control;
    const sceneValues = getValues(control);
    const [min, max, sceneMass] = sceneValues;
    // A skewed interval's lower end must keep its own digits.
    const range = { ...control.entries[0], min, max, log: false };
    const described = [min, max].map((endpoint) => roundForRange(endpoint, range, ENDPOINT_DIGITS));
    const stated = this.#stated.get(key);
    const [low, high, mass] = stated?.sceneValues === sceneValues.join() ? stated.numbers : [...described, sceneMass];
    const boxes = [
      { name: "low", label: texts.format("term.low"), value: low },
      { name: "high", label: texts.format("term.high"), value: high },
      { name: "percent", label: texts.format("editor.percent"), value: toPercent(mass) },
    ];
    const submit = async (): Promise<void> => {
      const typed = form.readNumbers(boxes);
      const numbers = typed && [typed[0], typed[1], fromPercent(typed[2])];
      if (!numbers || !(await form.setParameter(key, numbers))) return;
      this.#stated.set(key, { numbers, sceneValues: getValues(findControl(figure, key)).join() });
      this.#refresh();
    };
    const [lowBox, highBox, percentBox] = boxes.map((box) => form.renderBox(box));
    const fields = html`<span class="editor-phrase">${percentBox}${texts.format("editor.percent-between")}</span>
      <span class="editor-phrase">${lowBox}${texts.format("editor.and")}${highBox}</span>`;
    return html`<div role="group" data-control=${key} aria-labelledby="${key}-name">
      <p class="name" id="${key}-name"><span>${renderMessage(texts, `control.${key}`)}</span></p>${form.renderWithSubmit(fields, submit)}</div>`;
  }
}
