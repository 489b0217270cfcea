// Takes a summary in place of the data: a few named numbers, the counts of categories, or a frequency table.

import { live } from "lit/directives/live.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { SummaryKind } from "../../../generated/engine.js";
import type { Editor, FigureContext } from "../context.ts";
import { getEventInput } from "../widgets.ts";
import { Form, renderSelect } from "./form.ts";
import { formatSummaryText, parseSummaryText, type TextSummaryKind } from "./summary-text.ts";

/** The names of a summary's numbers, in the engine's order. */
const FIELD_NAMES: Partial<Record<SummaryKind, string[]>> = {
  trials: ["trials", "successes"],
  total: ["n", "sum"],
  moments: ["n", "mean", "sd"],
};
const EXAMPLES: Record<TextSummaryKind, string> = { counts: "12 30 8", frequencies: "0 109\n1 65\n2 22" };

export class SummaryEditor implements Editor {
  readonly #figure: FigureContext;
  readonly #refresh: () => void;
  readonly #form: Form;
  #selectedKind?: SummaryKind;

  constructor(figure: FigureContext, refresh: () => void) {
    this.#figure = figure;
    this.#refresh = refresh;
    this.#form = new Form(figure, refresh, "summary");
  }

  reset(): void {
    this.#form.reset();
  }

  render(): TemplateResult {
    const { texts, player } = this.#figure;
    const { summaryKinds, summary } = player.metadata;
    const kind =
      [this.#selectedKind, summary?.kind].find((candidate) => candidate && summaryKinds.includes(candidate)) ??
      summaryKinds[0];
    const numbers = summary?.kind === kind ? summary.numbers : [];
    const labels = summaryKinds.map((option) => texts.format(`editor.summary.${option}`));
    const selectKind = (index: number): void => {
      this.#selectedKind = summaryKinds[index];
      this.reset();
      this.#refresh();
    };
    const kindSelect = renderSelect(
      texts.format("editor.summary-kind"),
      labels,
      summaryKinds.indexOf(kind),
      selectKind,
    );
    const isText = kind === "counts" || kind === "frequencies";
    return html`${labels.length > 1 ? kindSelect : isText ? html`<p>${labels[0]}</p>` : nothing}
      <div>${isText ? this.#renderText(kind, numbers) : this.#renderBoxes(kind, numbers)}</div>`;
  }

  #renderBoxes(kind: SummaryKind, numbers: number[]): TemplateResult {
    const form = this.#form;
    const boxes = (FIELD_NAMES[kind] ?? []).map((name, index) => ({
      name,
      label: this.#figure.texts.format(`summary.${name}`),
      value: numbers[index],
    }));
    const fields = boxes.map((box) => html`<label class="editor-phrase">${box.label}${form.renderBox(box)}</label>`);
    return form.renderWithSubmit(fields, () => this.#send(kind, form.readNumbers(boxes)));
  }

  #renderText(kind: TextSummaryKind, numbers: number[]): TemplateResult {
    const form = this.#form;
    const getText = (): string => form.typed.get(kind) ?? formatSummaryText(kind, numbers);
    const submit = (): void => {
      const parsed = parseSummaryText(kind, getText());
      if (Array.isArray(parsed)) this.#send(kind, parsed);
      else form.showError(parsed);
    };
    const field = html`<textarea rows=${kind === "counts" ? 1 : 4} spellcheck="false" placeholder=${EXAMPLES[kind]}
      aria-label=${this.#figure.texts.format(`editor.summary.${kind}`)} aria-describedby="summary-error" .value=${live(getText())}
      @input=${(event: Event) => form.typed.set(kind, getEventInput(event).value)}></textarea>`;
    return form.renderWithSubmit(field, submit);
  }

  #send(kind: SummaryKind, numbers: number[] | undefined): void {
    if (!numbers) return;
    this.#figure.player.pause();
    this.#form.send("setSummary", kind, Float64Array.from(numbers));
  }
}
