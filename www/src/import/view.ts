// The import panel: progress, the result or error, questions and notes, and the text box for typed values.

import { html, nothing, render } from "lit/html.js";
import type { Message } from "../../generated/table.js";
import { getEventInput, renderButton } from "../figure/widgets.ts";
import { isolateText } from "../i18n/bidi.ts";
import type { ImportState } from "./import-state.ts";
import type { DataImporter } from "./importer.ts";
import { ANSWERS, type Answer, REVERSALS, toLocalizedMessage } from "./messages.ts";
import { getColumnName, renderPreview } from "./preview.ts";
import { createSource } from "./source.ts";
import { renderClearButton, renderStorageControls, renderStorageWarning } from "./storage-view.ts";
import { formatCorpusStatus, renderTextForm } from "./text/view.ts";

const MAX_LISTED_COLUMNS = 16;

const takesText = ({ host }: DataImporter): boolean => host.metadata.schema?.layout === "corpus";

export function renderImportPanel(importer: DataImporter): void {
  const { slot, texts, state, task, notice, typedText } = importer;
  const root = slot.getRootNode() as ShadowRoot;
  const hadFocus = slot.contains(root.activeElement);
  const isEmpty = !task && !notice && typedText === undefined && (!state || isPanelSuppressed(importer, state));
  const renderPanel = (): unknown =>
    html`<div class="import-panel" role="group" tabindex="-1" aria-label=${texts.format("data.title")}>
      ${typedText === undefined ? nothing : renderTextInput(importer)}${renderHeader(importer)}${state ? renderBody(importer, state) : nothing}</div>`;
  render(isEmpty ? nothing : renderPanel(), slot);
  // If the focused button was removed, focus stays within the figure.
  if (hadFocus && !slot.contains(root.activeElement)) {
    (slot.querySelector<HTMLElement>(".import-panel") ?? root.querySelector<HTMLElement>(".source select"))?.focus({
      preventScroll: true,
    });
  }
}

/** Where the author has hidden the data controls, a table that loaded completely gets no panel. */
function isPanelSuppressed({ showsForm }: DataImporter, { loaded }: ImportState): boolean {
  return loaded?.omittedRowCount === 0 && !showsForm;
}

function renderHeader(importer: DataImporter): unknown {
  const { texts, state, task, notice } = importer;
  const name = task?.name ?? state?.source.name;
  const isActive = state !== undefined && state === importer.activeState;
  const status = [notice && texts.format(notice), state && formatStatus(importer, state)].filter(Boolean).join(" ");
  const isUsable = state && !isActive && !state.readerError && !state.failure;
  let actions: unknown;
  if (task) {
    actions = html`<progress aria-label=${texts.format(`data.${task.stage}`)} value=${task.progress ?? nothing}></progress>
      <button @click=${() => importer.cancel()}>${texts.format("data.cancel")}</button>`;
  } else {
    const close = { icon: "close", label: texts.format("data.close"), onClick: () => importer.dismiss() } as const;
    actions = html`${isUsable ? html`<button @click=${() => importer.reimportTable({})}>${texts.format(takesText(importer) ? "data.text.type.submit" : "data.use")}</button>` : nothing}
      ${isActive ? renderResultsButton(importer) : nothing}
      ${state?.isSuggested && !isActive ? renderClearButton(importer) : nothing}
      ${(state && !isActive) || notice ? renderButton(close) : nothing}`;
  }
  return html`<div class="import-header"><p role="status">
      ${name === undefined ? nothing : html`<strong>${isolateText(name) || texts.format(state?.source.url ? "data.title" : takesText(importer) ? "data.text.typed" : "data.typed")}</strong>`}
      ${task ? texts.format(`data.${task.stage}`) : status}</p>${actions}</div>`;
}

function renderResultsButton({ host, texts }: DataImporter): unknown {
  if (!host.shows("share") || host.metadata.exercise.hidesAnswers) return nothing;
  return html`<button @click=${() => host.openShareDialog("results")}>${texts.format("data.export-results")}</button>`;
}

function formatStatus(importer: DataImporter, state: ImportState): string {
  const { texts } = importer;
  const { loaded, preview, corpusPreview, columns, isSuggested, readerError, failure } = state;
  if (readerError || failure) return texts.format(isSuggested ? "data.unsupported" : "data.not-loaded");
  if (!loaded || state !== importer.activeState) return texts.format("data.not-shown");
  if (corpusPreview) return formatCorpusStatus(texts, corpusPreview, loaded.rowCount);
  if (!preview) return texts.format("data.not-shown");
  const listed = columns.slice(0, MAX_LISTED_COLUMNS).map((index) => getColumnName(texts, preview, index));
  const names = [...listed, ...(columns.length > listed.length ? ["…"] : [])].join(texts.format("data.comma"));
  const isUnnamedList = preview.columns.length === 1 && !preview.columns[0].name;
  const count = isUnnamedList
    ? texts.format("data.loaded.values", loaded.rowCount)
    : texts.format("data.loaded", loaded.rowCount, names);
  return loaded.omittedRowCount > 0 ? `${count} ${texts.format("data.omitted", loaded.omittedRowCount)}` : count;
}

function renderBody(importer: DataImporter, state: ImportState): unknown {
  const { texts, showsForm } = importer;
  const { preview, readerError, isSuggested, loaded, source } = state;
  const repeatsError = (note: Message): boolean =>
    note.line > 0 && note.line === readerError?.line && note.column === readerError.column;
  // The form has a table of these lines.
  const repeatsForm = ({ key }: Message): boolean => showsForm && key === "skipped-lines";
  const notes = preview?.notes.filter((note) => !repeatsError(note) && !repeatsForm(note)) ?? [];
  const renderNote = (note: Message): unknown =>
    html`<li>${texts.format(toLocalizedMessage(note))} ${showsForm ? renderAnswers(importer, state, note, REVERSALS[note.key]) : nothing}</li>`;
  const areNotesCollapsed = (isSuggested && !loaded) || source.url !== undefined;
  const noteList = notes.length > 0 ? html`<ul class="import-notes">${notes.map(renderNote)}</ul>` : nothing;
  const onToggle = (event: Event): void => {
    importer.isExpanded = (event.currentTarget as HTMLDetailsElement).open;
    importer.render();
  };
  const renderDetails = (): unknown =>
    html`${isSuggested ? renderError(importer, state) : nothing}${areNotesCollapsed ? noteList : nothing}${(takesText(importer) ? renderTextForm : renderPreview)(importer, state)}
      ${renderStorageControls(importer)}`;
  // No option helps with a file that is too large, or in another format.
  const canChangeOptions =
    preview ||
    state.documentUnit ||
    readerError?.line ||
    readerError?.key === "no-rows" ||
    readerError?.key === "not-text" ||
    Object.keys(state.settings.options).length > 0;
  return html`${isSuggested ? nothing : renderError(importer, state)}${areNotesCollapsed ? nothing : noteList}
    ${renderStorageWarning(importer)}
    ${
      canChangeOptions && showsForm
        ? html`<details .open=${importer.isExpanded} @toggle=${onToggle}>
            <summary>${texts.format(takesText(importer) ? "data.text.form" : preview ? "data.table" : "data.options")}</summary>${importer.isExpanded ? renderDetails() : nothing}</details>`
        : nothing
    }`;
}

function renderAnswers(
  importer: DataImporter,
  { settings }: ImportState,
  { value }: Message,
  answers: Answer[] = [],
): unknown {
  return answers.map(
    ({ label, options, formatValue }) =>
      html`<button @click=${() => importer.reimportTable({ options: { ...settings.options, ...options } })}>${importer.texts.format(label, formatValue?.(value) ?? value)}</button>`,
  );
}

function renderError(importer: DataImporter, state: ImportState): unknown {
  const { texts } = importer;
  const { readerError, failure, preview } = state;
  const text = readerError ? toLocalizedMessage(readerError) : failure;
  if (!text) return nothing;
  const answers = readerError && ANSWERS[readerError.key];
  const buttons = readerError ? renderAnswers(importer, state, readerError, answers) : nothing;
  const isNumericColumn = preview?.notes.some(
    ({ key, column }) => key === "non-numeric-cell" && column === readerError?.column,
  );
  const canOmitRows =
    readerError?.key === "not-date" ||
    readerError?.key === "uncomputed-formula" ||
    (readerError?.key === "not-number" && isNumericColumn);
  return html`<div class=${answers ? "note" : "error"} role="alert"><p>${texts.format(text)}</p>${buttons}
    ${
      canOmitRows
        ? html`<button @click=${() => importer.reimportTable({ omitNonNumeric: true })}>${texts.format("data.omit-non-numeric")}</button>`
        : nothing
    }</div>`;
}

function renderTextInput(importer: DataImporter): unknown {
  const { texts } = importer;
  const submit = (): void => {
    importer
      .importTable(createSource(importer.typedText ?? ""), { options: {} }, { isUserInitiated: true })
      .catch(() => {
        // The panel shows the error.
      });
  };
  const close = (): void => {
    importer.typedText = undefined;
    importer.render();
  };
  const onInput = (event: Event): void => {
    importer.typedText = getEventInput(event).value;
  };
  const onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): unknown =>
    key === "Enter" && (ctrlKey || metaKey) && submit();
  // Not a form, which a sandbox would refuse to submit.
  return html`<div class="import-text-input"><label><span>${texts.format(takesText(importer) ? "data.text.type.label" : "data.type.label")}</span>
      <textarea rows="4" spellcheck="false" autocapitalize="off" @input=${onInput} @keydown=${onKey}></textarea></label>
    <button class="primary" @click=${submit}>${texts.format(takesText(importer) ? "data.text.type.submit" : "data.type.submit")}</button>
    <button @click=${close}>${texts.format("data.close")}</button></div>`;
}
