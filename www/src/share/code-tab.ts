// The tab with the scene's script in Python, R or Stan.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { getScriptLanguages } from "../figure/deferred/index.ts";
import { createScriptWriter, encodeDataFile, type ScriptWriter } from "./code.ts";
import { type Option, renderCopyBox, renderNotice, renderRadioGroup } from "./form-controls.ts";
import type { Script, ScriptLanguage } from "./scripts/index.ts";
import type { Tab, TabContext } from "./tab.ts";

const LANGUAGE_NAMES: Record<ScriptLanguage, string> = { python: "Python", r: "R", stan: "Stan" };
const SUFFIXES: Record<ScriptLanguage, string> = { python: ".py", r: ".R", stan: ".stan" };

export class CodeTab implements Tab {
  readonly #dialog: TabContext;
  readonly #scripts = new Map<ScriptLanguage, Script | undefined>();
  readonly #options: Option<ScriptLanguage>[];
  #writeScript?: ScriptWriter;
  #language: ScriptLanguage;

  constructor(dialog: TabContext) {
    const languages = getScriptLanguages(dialog.snapshot.metadata.demo);
    this.#dialog = dialog;
    this.#options = languages.map((language) => [language, LANGUAGE_NAMES[language]]);
    this.#language = languages[0];
    const setWriter = (writer: ScriptWriter): void => {
      this.#writeScript = writer;
    };
    dialog.trackTask(createScriptWriter(dialog.snapshot, { signal: dialog.closeSignal }).then(setWriter));
  }

  render(): TemplateResult {
    const dialog = this.#dialog;
    const select = (language: ScriptLanguage): void => {
      this.#language = language;
    };
    return html`<div class="code"><div class="options">
        ${renderRadioGroup(dialog, "share.code.language", this.#options, this.#language, select)}</div>
      ${this.#writeScript ? this.#renderScript(this.#writeScript) : html`<p class="help-text">${dialog.renderMessage("ui.computing")}</p>`}</div>`;
  }

  #renderScript(writeScript: ScriptWriter): TemplateResult {
    const dialog = this.#dialog;
    const { downloads } = dialog;
    const language = this.#language;
    if (!this.#scripts.has(language)) this.#scripts.set(language, writeScript(language));
    const script = this.#scripts.get(language);
    if (!script) return renderNotice("note", dialog.renderMessage("share.code.none"));
    const { code, dataFile } = script;
    const saveCode = (): void => downloads.saveFile(SUFFIXES[language], async () => new Blob([code]));
    const renderDataNotice = (file: NonNullable<Script["dataFile"]>): TemplateResult =>
      renderNotice(
        "note",
        dialog.renderMessage("share.code.data-file", downloads.getFileName(file.suffix)),
        html`<button @click=${() => downloads.saveFile(file.suffix, (task) => encodeDataFile(file, task))}
          >${dialog.renderMessage("share.code.save-data")}</button>`,
      );
    return html`${dataFile ? renderDataNotice(dataFile) : nothing}
      ${renderCopyBox(dialog, "share.code", code, { rowCount: 20, buttonClass: "primary" })}
      <p class="help-text">${dialog.renderMessage(`share.code.${language}`)}</p>
      <div class="buttons"><button @click=${saveCode}>${dialog.renderMessage("share.save", SUFFIXES[language])}</button></div>`;
  }
}
