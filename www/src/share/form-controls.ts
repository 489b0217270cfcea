// Templates that the dialog's tabs share.

import { live } from "lit/directives/live.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import type { DialogContext } from "./context.ts";

export type Option<T> = [value: T, label: unknown];

/** Labels each value with the message `<key>.<value>`. */
export const labelOptions = <T extends string>(dialog: DialogContext, key: string, values: T[]): Option<T>[] =>
  values.map((value) => [value, dialog.renderMessage(`${key}.${value}`)]);

function createChangeHandler(dialog: DialogContext, onChange: () => void): () => void {
  return () => {
    onChange();
    dialog.render();
  };
}

export function renderRadioGroup<T>(
  dialog: DialogContext,
  key: string,
  options: Option<T>[],
  selected: T,
  onSelect: (value: T) => void,
): TemplateResult {
  const renderOption = ([value, label]: Option<T>): TemplateResult =>
    html`<label><input type="radio" name=${key} .checked=${live(value === selected)}
      @change=${createChangeHandler(dialog, () => onSelect(value))}><span>${label}</span></label>`;
  // Chromium never frees a radio button that is removed from a shadow root, unless a form owns it.
  return html`<fieldset><legend class="heading">${dialog.renderMessage(key)}</legend>
    <form class="segmented-control" @submit=${(event: Event) => event.preventDefault()}>${options.map(renderOption)}</form></fieldset>`;
}

export function renderCheckbox(
  dialog: DialogContext,
  label: unknown,
  isChecked: boolean,
  onToggle: () => void,
): TemplateResult {
  return html`<label class="toggle"><input type="checkbox" .checked=${live(isChecked)}
    @change=${createChangeHandler(dialog, onToggle)}><span>${label}</span></label>`;
}

/** `onSelect` receives the checked values in the order of `options`. */
export function renderCheckboxGroup<T>(
  dialog: DialogContext,
  key: string,
  options: Option<T>[],
  selected: T[],
  onSelect: (values: T[]) => void,
): TemplateResult {
  const toggle = (toggled: T): void =>
    onSelect(options.map(([value]) => value).filter((value) => selected.includes(value) !== (value === toggled)));
  const checkboxes = options.map(([value, label]) =>
    renderCheckbox(dialog, label, selected.includes(value), () => toggle(value)),
  );
  return html`<fieldset><legend class="heading">${dialog.renderMessage(key)}</legend>
    <div class="checkboxes">${checkboxes}</div></fieldset>`;
}

/** At least one panel stays selected. */
export function renderPanelPicker(
  dialog: DialogContext,
  selected: string[],
  onSelect: (ids: string[]) => void,
): unknown {
  const options = dialog.frame?.panels.map(({ id, title }): Option<string> => [id, dialog.renderMessage(title)]) ?? [];
  return options.length > 1
    ? renderCheckboxGroup(dialog, "share.panels", options, selected, (ids) => ids.length && onSelect(ids))
    : nothing;
}

/** Text with a Copy button. If the browser refuses the clipboard, the text is left selected. */
export function renderCopyBox(
  dialog: DialogContext,
  key: string,
  text: string,
  { rowCount, buttonClass = "" }: { rowCount: number; buttonClass?: "primary" | "" },
): TemplateResult {
  const copy = async ({ currentTarget }: Event): Promise<void> => {
    const textarea = (currentTarget as Element).parentElement?.querySelector("textarea");
    if (await dialog.copyToClipboard(key, () => navigator.clipboard.writeText(text))) return;
    textarea?.focus();
    textarea?.select();
  };
  return html`<div class="copy"><label class="heading" for=${key}>${dialog.renderMessage(key)}</label>
    <textarea id=${key} readonly spellcheck="false" rows=${rowCount} .value=${text}
      @focus=${({ target }: Event) => (target as HTMLTextAreaElement).select()}></textarea>
    <button class=${buttonClass} @click=${copy}>${dialog.renderMessage(dialog.copiedKey === key ? "share.copied" : "share.copy")}</button></div>`;
}

export const renderNotice = (kind: "note" | "error", message: unknown, action: unknown = nothing): TemplateResult =>
  html`<div class=${kind}><p>${message}</p>${action}</div>`;
