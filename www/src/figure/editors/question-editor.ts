// The question as a sentence of inputs, with its answer, and the choice of credible interval.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { createMessage } from "../../i18n/texts.ts";
import type { Editor, FigureContext } from "../context.ts";
import { renderButton, renderMessage } from "../widgets.ts";
import { Form, findControl, fromPercent, getValues, type NumberBox, renderSelect, toPercent } from "./form.ts";

const RANGE_RELATIONS = ["relation.between", "relation.outside"];
/** For a continuous quantity these equal "above" and "below". */
const INCLUSIVE_RELATIONS = ["relation.at-least", "relation.at-most"];

export class QuestionEditor implements Editor {
  readonly #figure: FigureContext;
  readonly #form: Form;

  constructor(figure: FigureContext, refresh: () => void) {
    this.#figure = figure;
    this.#form = new Form(figure, refresh, "question");
  }

  reset(): void {
    this.#form.reset();
  }

  render(): TemplateResult {
    const figure = this.#figure;
    const { texts, player } = figure;
    const { quantities, names } = player.metadata;
    const control = findControl(figure, "question");
    const relations = control?.options.map(({ key }) => key) ?? [];
    const relation = relations[getValues(control)[0]];
    const quantityIndex = Math.max(
      0,
      quantities.findIndex(({ isSelected }) => isSelected),
    );
    const quantity = quantities[quantityIndex];
    const offeredRelations = relations
      .slice(1)
      .filter((key) => quantity.isDiscrete || key === relation || !INCLUSIVE_RELATIONS.includes(key));
    const ask = (index: number, key: string): Promise<boolean> => {
      this.#form.reset();
      return this.#form.send("setQuestion", index, relations.indexOf(key));
    };
    const close = async (): Promise<void> => {
      await ask(quantityIndex, relations[0]);
      figure.node.querySelector<HTMLElement>("button.ask")?.focus({ preventScroll: true });
    };

    const quantitySelect =
      quantities.length > 1
        ? renderSelect(
            texts.format("control.quantity"),
            quantities.map(({ label }) => texts.format(label)),
            quantityIndex,
            (index) => ask(index, relation),
          )
        : html`<span>${renderMessage(texts, quantity.label)}</span>`;
    const relationSelect = renderSelect(
      texts.format("control.question"),
      offeredRelations.map((key) => texts.format(key)),
      offeredRelations.indexOf(relation),
      (index) => ask(quantityIndex, offeredRelations[index]),
    );
    const x = quantity.hasX
      ? html`<span class="editor-phrase">${renderMessage(texts, "editor.at-x", names[0])}${this.#renderParameter("predict-at", ["control.predict-at"])}</span>`
      : nothing;
    const asksProbability = relation !== "relation.interval";
    const bounds = RANGE_RELATIONS.includes(relation)
      ? this.#renderParameter("bounds", ["term.low", "term.high"])
      : this.#renderParameter("threshold", ["control.threshold"]);
    const { answer, estimate } = figure.frame?.question ?? {};
    // A screen reader must not announce each step of playback or of a drag.
    const liveMode = player.isMoving ? "off" : "polite";
    const intervalRow = html`<div class="editor-row">${this.#renderIntervalChoice()}
      <output class="estimate" aria-live=${liveMode} aria-label=${texts.format("editor.estimate")}>${estimate ? renderMessage(texts, estimate) : nothing}</output></div>`;
    // A small figure keeps to the one thing that it asks.
    return html`<div class="editor question" role="group" aria-label=${texts.format("editor.question")}>
      <div class="editor-row">${asksProbability ? html`<span>${texts.format("editor.probability-that")}</span>` : nothing}
        ${quantitySelect}${x}<span class="editor-phrase relation">${relationSelect}${asksProbability ? bounds : nothing}</span>
        <output class="answer" aria-live=${liveMode}>${answer ? html`= ${renderMessage(texts, answer)}` : nothing}</output></div>
      ${figure.isCompact && asksProbability ? nothing : intervalRow}
      ${figure.isCompact ? nothing : renderButton({ icon: "close", label: texts.format("editor.close"), onClick: close })}${this.#form.renderError()}</div>`;
  }

  /** A box for each number of the parameter `key`. */
  #renderParameter(key: string, labelKeys: string[]): TemplateResult {
    const { texts } = this.#figure;
    const values = getValues(findControl(this.#figure, key));
    const boxes = labelKeys.map((labelKey, index) => ({
      name: labelKeys.length > 1 ? `${key}-${index}` : key,
      label: texts.format(labelKey),
      value: values[index],
    }));
    const commit = (): void => {
      const numbers = this.#form.readNumbers(boxes);
      if (numbers) this.#form.setParameter(key, numbers);
    };
    const [first, second] = boxes.map((box) => this.#form.renderBox(box, commit));
    return html`<span class="editor-phrase">${first}${second ? html`${texts.format("editor.and")}${second}` : nothing}</span>`;
  }

  #renderIntervalChoice(): unknown {
    const figure = this.#figure;
    const { texts } = figure;
    const mass = findControl(figure, "interval-mass")?.entries[0];
    const kind = findControl(figure, "interval-kind");
    if (!mass || !kind) return nothing;
    const box: NumberBox = { name: "percent", label: texts.format("editor.percent"), value: toPercent(mass.value) };
    const commit = (): void => {
      const [percent] = this.#form.readNumbers([box]) ?? [];
      if (percent === undefined) return;
      const [min, max] = [mass.min, mass.max].map(toPercent);
      if (percent < min || percent > max) this.#form.showError(createMessage("problem.percent", min, max));
      else this.#form.setParameter("interval-mass", [fromPercent(percent)]);
    };
    const kindSelect = renderSelect(
      texts.format("control.interval-kind"),
      kind.options.map((option) => texts.format(option)),
      getValues(kind)[0],
      (index) => this.#form.setParameter(kind.key, [index]),
    );
    return html`<span class="editor-phrase">${this.#form.renderBox(box, commit)}%${kindSelect}</span>`;
  }
}
