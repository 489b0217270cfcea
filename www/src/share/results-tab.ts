// The tab with the user's rows beside their results, and the figure's numbers at full precision.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { isolateText } from "../i18n/bidi.ts";
import { formatNumber } from "../i18n/number.ts";
import { createBlob } from "./data-formats.ts";
import { renderCopyBox, renderNotice } from "./form-controls.ts";
import { formatReadouts } from "./readouts.ts";
import { formatResultColumns, type ResultRow, type ResultTable } from "./result-table.ts";
import { createRowExport, encodeRows, listResultNames, type RowExport } from "./rows.ts";
import type { Tab, TabContext } from "./tab.ts";

const PREVIEW_ROW_COUNT = 6;
const PREVIEW_COLUMN_COUNT = 4;
const MAX_PREVIEW_CELL_LENGTH = 40;

export class ResultsTab implements Tab {
  readonly #dialog: TabContext;
  #hasRowResults = false;
  #progress?: number;
  #rows?: RowExport;
  /** The result columns, for the user to select where the browser refuses the clipboard. */
  #uncopiedText?: string;

  constructor(dialog: TabContext) {
    this.#dialog = dialog;
    dialog.trackTask(this.#loadRows());
  }

  render(): TemplateResult {
    const dialog = this.#dialog;
    const { frame, snapshot } = dialog;
    const numbers = frame ? formatReadouts(frame, snapshot.texts) : "";
    const rowCount = Math.min(this.#hasRowResults ? 5 : 14, 1 + (frame?.readouts.length ?? 0));
    const buttonClass = this.#hasRowResults ? "" : "primary";
    return html`<div class="results">${this.#hasRowResults ? this.#renderRows() : nothing}
      ${renderCopyBox(dialog, "share.numbers", numbers, { rowCount, buttonClass })}
      <p class="help-text">${dialog.renderMessage("share.numbers.about")}</p></div>`;
  }

  async #loadRows(): Promise<void> {
    const dialog = this.#dialog;
    this.#hasRowResults = (await listResultNames(dialog.snapshot)).length > 0;
    if (!this.#hasRowResults) return;
    const onProgress = (fraction: number): void => {
      this.#progress = fraction;
      dialog.render();
    };
    this.#rows = await createRowExport(dialog.snapshot, { signal: dialog.closeSignal, onProgress });
  }

  #renderRows(): TemplateResult {
    const dialog = this.#dialog;
    const rows = this.#rows;
    const heading = html`<h3>${dialog.renderMessage("share.rows")}</h3>`;
    if (!rows) {
      return html`${heading}<label>${dialog.renderMessage("ui.computing")} <progress value=${this.#progress ?? nothing}></progress></label>`;
    }
    const { table, original, unmatchedCount } = rows;
    const hasFile = typeof original !== "string";
    const save = (): void => dialog.downloads.saveFile("-rows.csv", (task) => encodeRows(rows, task));
    const copyButton = html`<button class="primary" @click=${(event: Event) => this.#copyColumns(rows, event)}
      >${dialog.renderMessage(dialog.copiedKey === "rows" ? "share.copied" : "share.rows.copy")}</button>`;
    const pasteKey = hasFile && original.headerRecord === undefined ? "share.rows.paste.no-header" : "share.rows.paste";
    return html`${heading}${this.#renderPreview(table)}
      ${original === "expired" ? renderNotice("note", dialog.renderMessage("share.rows.expired")) : nothing}
      ${unmatchedCount > 0 ? renderNotice("note", dialog.renderMessage("share.rows.unmatched", unmatchedCount)) : nothing}
      <div class="buttons">${hasFile ? copyButton : nothing}
        <button class=${hasFile ? "" : "primary"} data-format="rows" @click=${save}>${dialog.renderMessage("share.rows.save")}</button></div>
      <p class="help-text">${dialog.renderMessage(hasFile ? pasteKey : "share.rows.points")}</p>
      ${this.#uncopiedText ? renderCopyBox(dialog, "share.rows.columns", this.#uncopiedText, { rowCount: 4 }) : nothing}`;
  }

  #renderPreview(table: ResultTable): TemplateResult {
    const rows: ResultRow[] = [];
    for (const row of table.iterateRows("header")) if (rows.push(row) === PREVIEW_ROW_COUNT) break;
    const header = typeof rows[0].results[0] === "string" ? rows.shift()?.cells : undefined;
    const listCells = (cells: string[] = []): string[] => [
      ...Array.from({ length: Math.min(table.columnCount, PREVIEW_COLUMN_COUNT) }, (_, index) =>
        isolateText((cells[index] ?? "").slice(0, MAX_PREVIEW_CELL_LENGTH)),
      ),
      ...(table.columnCount > PREVIEW_COLUMN_COUNT ? ["…"] : []),
    ];
    const formatResult = (result: unknown): string =>
      Number.isFinite(result) ? formatNumber(result as number, 3) : "";
    const renderRow = ({ cells, results }: ResultRow): TemplateResult =>
      html`<tr>${listCells(cells).map((cell) => html`<td>${cell}</td>`)}
        ${table.resultNames.map((_, index) => html`<td class="result">${formatResult(results[index])}</td>`)}</tr>`;
    return html`<div class="rows-preview" tabindex="0" role="group" aria-label=${this.#dialog.snapshot.texts.format("share.preview")}><table>
      <thead><tr>${listCells(header).map((name) => (name ? html`<th>${name}</th>` : html`<td></td>`))}
        ${table.resultNames.map((name) => html`<th class="result">${name}</th>`)}</tr></thead>
      <tbody>${rows.map(renderRow)}</tbody></table></div>`;
  }

  async #copyColumns({ table, original }: RowExport, { currentTarget }: Event): Promise<void> {
    const dialog = this.#dialog;
    // A workbook stores no decimal mark, and a spreadsheet reads pasted numbers by the system's locale.
    const isWorksheet = typeof original !== "string" && original.isWorksheet;
    const decimalMark = isWorksheet && (0.5).toLocaleString().includes(",") ? "," : table.decimalMark;
    const blob = createBlob(formatResultColumns(table, decimalMark), "text/plain", { signal: dialog.closeSignal });
    // Safari allows the write only during the click, so the item is given the text as a promise.
    const write = (): Promise<void> => navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    if (await dialog.copyToClipboard("rows", write)) return;
    dialog.trackTask(
      blob.then(async (file) => {
        this.#uncopiedText = await file.text();
        dialog.render();
        (currentTarget as Element).closest(".results")?.querySelector("textarea")?.focus();
      }),
    );
  }
}
