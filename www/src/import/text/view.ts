// The import panel's form for text: what a document is, which words are omitted, and a preview of the result.

import { live } from "lit/directives/live.js";
import { html, nothing } from "lit/html.js";
import { getEventInput } from "../../figure/widgets.ts";
import { isolateText } from "../../i18n/bidi.ts";
import type { Texts } from "../../i18n/texts.ts";
import type { ImportState } from "../import-state.ts";
import type { DataImporter } from "../importer.ts";
import { getColumnName, renderOptions, renderSelect, renderSkippedLines } from "../preview.ts";
import { TEXT_UNITS } from "./documents.ts";
import type { CorpusPreview, DocumentUnit, TextSettings } from "./preview.ts";

const UNITS: DocumentUnit[] = [...TEXT_UNITS, "row"];
const FILTER_OPTIONS = ["keepsStopWords", "keepsCommonWords", "keepsRareWords"] as const;

export function formatCorpusStatus(texts: Texts, preview: CorpusPreview, tokenCount: number): string {
  const { documentCount, vocabularySize, emptyDocumentCount } = preview;
  const status = texts.format("data.text.loaded", documentCount, tokenCount, vocabularySize);
  return emptyDocumentCount > 0 ? `${status} ${texts.format("data.text.empty", emptyDocumentCount)}` : status;
}

export function renderTextForm(importer: DataImporter, state: ImportState): unknown {
  const { texts } = importer;
  const { settings, documentUnit = "line", corpusPreview } = state;
  const update = (changes: TextSettings): void => importer.reimportTable({ text: { ...settings.text, ...changes } });
  const unitLabels = UNITS.map((unit) => texts.format(`data.text.unit.${unit}`));
  const renderCheckbox = (option: (typeof FILTER_OPTIONS)[number]): unknown =>
    html`<label class="toggle"><input type="checkbox" .checked=${live(!settings.text?.[option])}
      @change=${(event: Event) => update({ [option]: !getEventInput(event).checked })}>${texts.format(`data.text.${option}`)}</label>`;
  return html`<div class="import-fields">
      ${renderSelect(texts.format("data.text.unit"), unitLabels, UNITS.indexOf(documentUnit), (index) => update({ unit: UNITS[index] }))}
      ${renderColumnSelects(importer, state)}
      <label class="import-wide"><span>${texts.format("data.text.omitted-words")}</span>
        <input type="text" spellcheck="false" autocapitalize="off" .value=${settings.text?.omittedWords ?? ""}
          @change=${(event: Event) => update({ omittedWords: getEventInput(event).value })}></label></div>
    <div class="import-fields import-filters" role="group" aria-label=${texts.format("data.text.omit")}>
      <span>${texts.format("data.text.omit")}</span>${FILTER_OPTIONS.map(renderCheckbox)}</div>
    ${corpusPreview ? renderCorpusPreview(texts, corpusPreview) : nothing}${renderSkippedLines(importer, state)}
    <div class="import-fields" role="group" aria-label=${texts.format("data.options")}
      >${renderOptions(importer, state, documentUnit === "row" ? ["header", "separator", "encoding"] : ["encoding"])}</div>`;
}

/** The selection is the column of names, if any, and then the column of text. */
function renderColumnSelects(importer: DataImporter, { preview, columns }: ImportState): unknown {
  if (!preview) return nothing;
  const { texts } = importer;
  const entries = [
    texts.format("data.no-column"),
    ...preview.columns.map((_, index) => getColumnName(texts, preview, index)),
  ];
  const textIndex = columns.at(-1) ?? -1;
  const nameIndex = columns.at(-2) ?? -1;
  const select = (name: number, text: number): void =>
    importer.reimportTable({
      columns: text < 0 ? undefined : [...new Set([name, text])].filter((index) => index >= 0),
    });
  return [
    renderSelect(texts.format("data.text.column"), entries, textIndex + 1, (entry) => select(nameIndex, entry - 1)),
    renderSelect(texts.format("data.text.names"), entries, nameIndex + 1, (entry) => select(entry - 1, textIndex)),
  ];
}

function renderCorpusPreview(texts: Texts, preview: CorpusPreview): unknown {
  const { passages, frequentWords, commonWords, commonWordCount, rareWordCount } = preview;
  const joinWords = (words: string[]): string => words.map(isolateText).join(texts.format("data.comma"));
  const headings = ["document", "start", "kept"].map((key) => texts.format(`data.text.${key}`));
  const renderPassage = ({ name, text, words }: CorpusPreview["passages"][number]): unknown =>
    html`<tr><th scope="row">${isolateText(name)}</th><td class="text">${isolateText(text)}</td>
      <td class="text selected-column">${joinWords(words) || "–"}</td></tr>`;
  return html`<div class="import-table import-documents" tabindex="0" role="group" aria-label=${texts.format("data.text.preview")}><table>
      <thead><tr>${headings.map((heading) => html`<th scope="col" class="text">${heading}</th>`)}</tr></thead>
      <tbody>${passages.map(renderPassage)}</tbody></table></div>
    <p class="import-size">${texts.format("data.text.frequent", joinWords(frequentWords))}
      ${commonWordCount > 0 ? texts.format("data.text.common", commonWordCount, joinWords(commonWords)) : nothing}
      ${rareWordCount > 0 ? texts.format("data.text.rare", rareWordCount) : nothing}</p>`;
}
