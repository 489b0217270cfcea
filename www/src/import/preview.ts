// The first and last rows of a table, its skipped lines, and the controls for its columns and reader options.

import { live } from "lit/directives/live.js";
import { html, noChange, nothing } from "lit/html.js";
import type { Options, TableLayout, TablePreview } from "../../generated/table.js";
import { getEventInput } from "../figure/widgets.ts";
import { isolateText } from "../i18n/bidi.ts";
import type { Texts } from "../i18n/texts.ts";
import type { ImportState } from "./import-state.ts";
import type { DataImporter } from "./importer.ts";
import { OPTION_VALUES } from "./messages.ts";
import { truncateText } from "./truncate.ts";

/** Later columns are shown only if they are selected. */
const MAX_VISIBLE_COLUMNS = 40;
const MAX_NAME_LENGTH = 60;

const GROUPED_COLUMN_KEYS = ["data.group", "data.outcome", "data.group-size", "data.group-sd"];

const LAYOUT_COLUMN_KEYS: Partial<Record<TableLayout, string[]>> = {
  predictors: ["data.response"],
  estimates: ["data.estimate", "data.standard-error", "data.estimate-name"],
  tensor: ["data.tensor-row", "data.tensor-column", "data.tensor-time", "data.tensor-value"],
};
/** A schema that takes more columns gets a checkbox for each. */
const MAX_SELECT_COUNT = 16;

const WORKBOOK_OPTIONS = ["header", "decimal"] as const;
const TEXT_OPTIONS = ["header", "separator", "decimal", "shape", "encoding"] as const;
/** These have a control only once an answer has set them. */
const ANSWER_OPTIONS = ["summaryRows", "hiddenRows", "missingCodes", "naLabels", "dateOrder", "frequencies"] as const;
/** Changing these leaves the column indices valid. */
const COLUMN_PRESERVING_OPTIONS: string[] = ["header", ...ANSWER_OPTIONS];

export function getColumnName(texts: Texts, { columns }: TablePreview, index: number): string {
  return isolateText(truncateText(columns[index].name, MAX_NAME_LENGTH)) || texts.format("data.column", index + 1);
}

export function renderPreview(importer: DataImporter, state: ImportState): unknown {
  const { preview } = state;
  return html`${preview ? html`<div class="import-fields">${renderColumnSelects(importer, state, preview)}</div>${renderRows(importer, state, preview)}` : nothing}
    ${renderSkippedLines(importer, state)}
    <div class="import-fields" role="group" aria-label=${importer.texts.format("data.options")}>${renderOptions(importer, state)}</div>`;
}

export function renderSelect(
  label: string,
  entries: string[],
  selectedIndex: number,
  onSelect: (index: number) => void,
): unknown {
  return html`<label><span>${label}</span><select @change=${(event: Event) => onSelect(Number(getEventInput(event).value))}
    >${entries.map((entry, index) => html`<option value=${index} .selected=${live(index === selectedIndex)}>${entry}</option>`)}</select></label>`;
}

/** With `firstKey`, the first selected column has that role, and a select of its own. */
function renderColumnCheckboxes(
  importer: DataImporter,
  columns: number[],
  names: string[],
  firstKey?: string,
): unknown {
  const { texts } = importer;
  const leading = firstKey ? columns.slice(0, 1) : [];
  const others = columns.slice(leading.length);
  const select = (first: number[], rest: number[]): void =>
    importer.reimportTable({
      columns: [...first, ...rest.filter((index) => !first.includes(index)).sort((a, b) => a - b)],
    });
  // The boxes are the selection while a reload is pending, so that a quick second click keeps the first.
  const selectChecked = (event: Event): void => {
    const boxes = (event.currentTarget as Element).querySelectorAll<HTMLInputElement>(":checked");
    select(
      leading,
      [...boxes].map(({ value }) => Number(value)),
    );
  };
  const renderCheckbox = (name: string, index: number): unknown =>
    leading.includes(index)
      ? nothing
      : html`<label><input type="checkbox" value=${index} .checked=${importer.task ? noChange : live(others.includes(index))}>${name}</label>`;
  const labelKey = firstKey ? "data.predictors" : "data.columns";
  return html`${firstKey ? renderSelect(texts.format(firstKey), names, leading[0], (index) => select([index], others)) : nothing}
    <div class="import-fields import-checkboxes" role="group" aria-label=${texts.format(labelKey)} @change=${selectChecked}>
      <span>${texts.format(labelKey)}</span>${names.map(renderCheckbox)}
      ${firstKey && others.length > 0 ? html`<button @click=${() => select(leading, [])}>${texts.format("data.clear-predictors")}</button>` : nothing}</div>`;
}

function renderColumnSelects(importer: DataImporter, { columns }: ImportState, preview: TablePreview): unknown {
  const { texts } = importer;
  const { min = 1, max = 1, ordered, grouped, layout = "variables" } = importer.host.metadata.schema ?? {};
  const names = preview.columns.map((_, index) => getColumnName(texts, preview, index));
  const roleKeys =
    LAYOUT_COLUMN_KEYS[layout] ?? (grouped ? GROUPED_COLUMN_KEYS : ordered ? ["data.input", "data.response"] : []);
  if (max > MAX_SELECT_COUNT) return renderColumnCheckboxes(importer, columns, names, roleKeys[0]);
  const selectCount = Math.min(Math.max(columns.length + 1, min), max, names.length);
  return Array.from({ length: selectCount }, (_, position) => {
    const labelKey = roleKeys[position] ?? (max === 1 ? "data.variable" : "data.variable.nth");
    const noneEntry = position >= columns.length || columns.length > min ? [texts.format("data.no-column")] : [];
    const onSelect = (entryIndex: number): void => {
      const index = entryIndex - noneEntry.length;
      // Selecting a column that is already in use swaps the two.
      const next = columns.map((other) => (other === index ? (columns[position] ?? -1) : other));
      next[Math.min(position, next.length)] = index;
      importer.reimportTable({ columns: next.filter((other) => other >= 0) });
    };
    const selectedIndex = (columns[position] ?? -1) + noneEntry.length;
    return renderSelect(texts.format(labelKey, position + 1), [...noneEntry, ...names], selectedIndex, onSelect);
  });
}

function renderRows({ texts }: DataImporter, { columns }: ImportState, preview: TablePreview): unknown {
  const visible = [...preview.columns.keys()].filter((index) => index < MAX_VISIBLE_COLUMNS || columns.includes(index));
  const getClasses = (index: number): string =>
    `${preview.columns[index].isText ? "text" : ""} ${columns.includes(index) ? "selected-column" : ""}`;
  const renderHeading = (index: number): unknown =>
    html`<th scope="col" class=${getClasses(index)}>${getColumnName(texts, preview, index)}</th>`;
  const renderGap = (): unknown =>
    html`<tr class="gap" aria-hidden="true"><td>⋮</td>${visible.map((index) => html`<td class=${getClasses(index)}></td>`)}</tr>`;
  const renderRow = (line: number, row: number): unknown =>
    html`${row === preview.gapIndex ? renderGap() : nothing}<tr><th scope="row">${line}</th>
      ${visible.map((index) => html`<td class=${getClasses(index)}>${isolateText(preview.columns[index].cells[row]) || "–"}</td>`)}</tr>`;
  return html`<div class="import-table" tabindex="0" role="group" aria-label=${texts.format("data.preview")}><table>
      <thead><tr><th scope="col">${texts.format("data.line")}</th>${visible.map(renderHeading)}</tr></thead>
      <tbody>${preview.lines.map(renderRow)}</tbody></table></div>
    <p class="import-size">${texts.format("data.size", preview.rowCount, preview.columns.length)}</p>`;
}

/** Lists the skipped lines and the restored ones, each with a button that moves it to the other group. */
export function renderSkippedLines(importer: DataImporter, { settings, preview }: ImportState): unknown {
  const { texts } = importer;
  const { keepLines = [] } = settings.options;
  const restored = keepLines.map((line) => ({ line, reason: "restored", text: "" }));
  const entries = [...(preview?.skippedLines ?? []), ...restored].sort((a, b) => a.line - b.line);
  if (entries.length === 0) return nothing;
  const renderEntry = ({ line, reason, text }: (typeof entries)[number]): unknown => {
    const isRestored = reason === "restored";
    const labelKey = isRestored ? "data.skip" : "data.restore";
    const toggleLine = (): void => {
      const lines = isRestored ? keepLines.filter((other) => other !== line) : [...keepLines, line];
      importer.reimportTable({ options: { ...settings.options, keepLines: lines } });
    };
    return html`<tr><th scope="row">${line}</th><td class="text">${isolateText(text)}</td>
      <td class="text">${texts.format(`data.skipped.${reason}`)}</td>
      <td><button aria-label=${texts.format(`${labelKey}.label`, String(line))} @click=${toggleLine}>${texts.format(labelKey)}</button></td></tr>`;
  };
  return html`<div class="import-table import-skipped"><table><caption>${texts.format("data.skipped")}</caption>
    <tbody>${entries.map(renderEntry)}</tbody></table></div>`;
}

/** `textOptions` are the options that a text file has. */
export function renderOptions(
  importer: DataImporter,
  { settings, preview }: ImportState,
  textOptions: readonly (typeof TEXT_OPTIONS)[number][] = TEXT_OPTIONS,
): unknown {
  const { texts } = importer;
  const { sheets = [], files = [] } = preview ?? {};
  const renderField = (option: keyof Options, labels: string[], values: unknown[]): unknown => {
    const onSelect = (index: number): void =>
      importer.reimportTable({
        options: {
          ...settings.options,
          // Line numbers and sheet names belong to one table.
          ...(option === "file" && { sheet: undefined }),
          ...((option === "file" || option === "sheet") && { keepLines: undefined }),
          [option]: values[index - 1],
        },
        ...(!COLUMN_PRESERVING_OPTIONS.includes(option) && { columns: undefined }),
      });
    const entries = [texts.format("data.automatic"), ...labels];
    return renderSelect(
      texts.format(`data.${option}`),
      entries,
      values.indexOf(settings.options[option]) + 1,
      onSelect,
    );
  };
  const renderNameField = (option: "file" | "sheet", names: string[]): unknown =>
    names.length > 1 ? renderField(option, names.map(isolateText), names) : nothing;
  const answered = ANSWER_OPTIONS.filter((option) => settings.options[option] !== undefined);
  const fields = [...(sheets.length > 0 ? WORKBOOK_OPTIONS : textOptions), ...answered].map((option) => {
    const labels = Object.keys(OPTION_VALUES[option]).map((name) => texts.format(`data.${option}.${name}`));
    return renderField(option, labels, Object.values(OPTION_VALUES[option]));
  });
  return [renderNameField("file", files), renderNameField("sheet", sheets), fields];
}
