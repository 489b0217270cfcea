// Table import for one figure: the running parse job, its result or error, and storage in IndexedDB.

import type { DataSchema, Dataset } from "../../generated/table.js";
import type { ChunkHost } from "../element/host.ts";
import { createMessage, type MessageDescriptor, type Texts } from "../i18n/texts.ts";
import styles from "./import.css";
import type { ImportState } from "./import-state.ts";
import type { ParseJob, ParseResult, ParseSettings } from "./job-types.ts";
import { canUseStorage, readMarker } from "./marker.ts";
import type { MatchTarget } from "./match.ts";
import { isMessage, toLocalizedMessage } from "./messages.ts";
import { type PackedDataset, packDataset, unpackDataset } from "./packed-dataset.ts";
import { downloadTable, runParseJob, type TaskContext } from "./reader.ts";
import { addSelection, getPreferredColumns, type Selection } from "./selection.ts";
import { copyToMemory, type Source } from "./source.ts";
import type { StoragePanel } from "./storage-view.ts";
import { clearStorage, type Retention, saveTable, setActiveTable } from "./store.ts";

/** How many earlier imports the panel can show again after Undo. */
const MAX_HISTORY_LENGTH = 20;
/** A task that takes longer is scrolled into view, with its Cancel button. */
const SCROLL_DELAY_MS = 400;

interface ImportOptions {
  /** The page may scroll to the panel, and the panel shows even if the author has hidden the data controls. */
  isUserInitiated?: boolean;
  isSuggested?: boolean;
  /** The names in the `columns` attribute. */
  columnNames?: string[];
  selections?: Selection[];
  /** Loaded in place of what the reader gives, so that a stored scene does not depend on the reader's version. */
  dataset?: PackedDataset;
}

interface Task {
  name: string;
  stage: "fetching" | "reading" | "fitting";
  progress?: number;
  abortController: AbortController;
}

export class DataImporter implements StoragePanel {
  readonly host: ChunkHost;
  readonly slot: HTMLElement;
  texts: Texts;
  state?: ImportState;
  task?: Task;
  /** The key of a message about the user's last action, where nothing else shows its result. */
  notice?: string;
  /** The text box's contents, while it is open. */
  typedText?: string;
  isExpanded = false;

  readonly #renderPanel: (importer: DataImporter) => void;
  /** By fingerprint, the latest last. */
  readonly #history = new Map<string, ImportState>();
  #fingerprint?: string;
  #closeSignal?: AbortSignal;
  #pendingLoad: Promise<unknown> = Promise.resolve();
  /** The dataset that the scene's link left out, until it is loaded. */
  #missingDataset?: Omit<MatchTarget, "hint">;

  constructor(host: ChunkHost, texts: Texts, renderPanel: (importer: DataImporter) => void) {
    this.host = host;
    this.texts = texts;
    this.slot = host.getSlot("data", styles);
    this.#renderPanel = renderPanel;
    this.#closeSignal = host.closeSignal;
    this.#fingerprint = host.metadata.fingerprint;
    host.onUpdate = () => {
      this.#onHostUpdate().catch(() => {
        // The scene was closed meanwhile, or the host is showing that the strings could not be downloaded.
      });
    };
  }

  /** The import that the figure shows or, if its data are missing, should show. */
  get activeState(): ImportState | undefined {
    return this.#history.get(this.host.metadata.fingerprint ?? "");
  }

  /** False where the author has hidden the data controls, unless the user dropped or pasted the table. */
  get showsForm(): boolean {
    return this.host.shows("data") || this.state?.isUserInitiated === true;
  }

  render(): void {
    if (!this.host.closeSignal.aborted) this.#renderPanel(this);
  }

  /** Shows an error in the panel, and rejects with it. */
  async importTable(source: Source, settings: ParseSettings, options: ImportOptions = {}): Promise<void> {
    const { closeSignal } = this.host;
    const { isUserInitiated, isSuggested, selections = [] } = options;
    const task: Task = { name: source.name, stage: "reading", abortController: new AbortController() };
    const abort = (): void => task.abortController.abort(closeSignal.reason);
    const reason = `Loading "${this.task?.name}" was aborted by a later load of "${source.name}"`;
    this.task?.abortController.abort(new DOMException(reason, "AbortError"));
    closeSignal.addEventListener("abort", abort);
    this.task = task;
    this.notice = undefined;
    this.render();
    const state: ImportState = {
      source,
      settings,
      columns: [],
      selections,
      isSuggested,
      isUserInitiated,
    };
    try {
      await this.#parseAndLoad(state, task, options);
    } catch (error) {
      if (task.abortController.signal.aborted) throw task.abortController.signal.reason;
      if (isMessage(error)) state.readerError = error;
      else state.failure = describeFailure(error as Error, task, source);
      this.state = state;
      this.isExpanded ||= !isSuggested;
      const message = isMessage(error) ? toLocalizedMessage(error) : (state.failure as MessageDescriptor);
      throw new Error(this.texts.format(message), { cause: error });
    } finally {
      closeSignal.removeEventListener("abort", abort);
      if (this.task === task) this.task = undefined;
      this.render();
      if (isUserInitiated && this.state === state) this.#scrollTo(state.loaded ? ".import-header" : ".import-panel");
    }
    // Queued first, so that saves are in the order of their imports.
    const saved = this.#save(state);
    await copyToMemory(source).catch(() => {
      // The dataset is loaded. A later attempt to parse the file reports that it cannot be read.
    });
    await saved;
  }

  /** Parses the panel's file again, with some settings changed. `columns: undefined` discards the chosen columns. */
  reimportTable(changes: Partial<ParseSettings>): void {
    const { source, settings, selections: previous } = this.state as ImportState;
    const schema = this.host.metadata.schema as DataSchema;
    const { columns } = changes;
    let selections = previous;
    if ("columns" in changes) selections = columns ? addSelection(previous, { schema, columns }) : [];
    this.importTable(source, { ...settings, ...changes }, { isUserInitiated: true, selections }).catch(() => {
      // The panel shows the error.
    });
  }

  cancel(): void {
    this.task?.abortController.abort(new DOMException(`Loading "${this.task.name}" was cancelled`, "AbortError"));
    this.notice = "data.cancelled";
    if (this.state?.isSuggested && !this.state.loaded) setActiveTable();
  }

  dismiss(): void {
    this.state = this.activeState;
    this.notice = this.typedText = undefined;
    this.render();
  }

  setRetention(retention: Retention): Promise<void> {
    const state = this.state as ImportState;
    state.storageStatus = retention;
    return this.#save(state, retention);
  }

  async clearStorage(): Promise<void> {
    try {
      await clearStorage();
      for (const state of this.#history.values()) state.storageStatus = undefined;
      this.state = this.activeState;
      this.notice = "storage.cleared";
    } catch {
      this.notice = "storage.clear-failed";
    }
    this.render();
  }

  /** Runs a job in the reader's worker. */
  parse(job: ParseJob, context: TaskContext): Promise<ParseResult> {
    const expectJapanese = this.host.language === "ja" || navigator.language.startsWith("ja");
    return runParseJob(this.host.assets, { ...job, options: { expectJapanese, ...job.options } }, context);
  }

  #scrollTo(selector: string): void {
    this.slot.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  }

  async #parseAndLoad(state: ImportState, task: Task, options: ImportOptions): Promise<void> {
    const { host } = this;
    const { source } = state;
    const { signal } = task.abortController;
    const enterStage = (stage: Task["stage"]): TaskContext => {
      const onProgress = (fraction?: number): void => {
        task.stage = stage;
        task.progress = fraction;
        this.render();
      };
      const scrollToTask = (): unknown =>
        this.task === task && task.stage === stage && this.#scrollTo(".import-header");
      if (options.isUserInitiated) setTimeout(scrollToTask, SCROLL_DELAY_MS);
      onProgress();
      return { signal, onProgress };
    };
    const { schema, fingerprint: linkedFingerprint = "", names, source: dataSource } = host.metadata;
    if (!schema) throw Object.assign(new Error(), { text: createMessage("problem.takes-no-data") });
    if (dataSource === "missing") this.#missingDataset = { fingerprint: linkedFingerprint, columnCount: names.length };
    if (source.blob.size === 0) {
      if (source.url) source.blob = await downloadTable(source.url, enterStage("fetching"));
      else if (source.generate) source.blob = await source.generate();
    }
    const result = await this.#parseForScene(state, schema, options, enterStage("reading"));
    state.preview = result.preview;
    state.columns = result.columns;
    state.documentUnit = result.documentUnit;
    state.corpusPreview = result.corpusPreview;
    const dataset = options.dataset ? await unpackDataset(options.dataset) : result.dataset;
    if (!dataset) throw result.readerError ?? new Error(result.failure);

    // An aborted load may still be undoing itself.
    await this.#pendingLoad;
    signal.throwIfAborted();
    enterStage("fitting");
    const { columns, selections } = state;
    const rowCount = dataset.columns[0].length;
    dataset.names = dataset.names.map((name, index) => name || this.#getDefaultName(columns[index], dataset));
    const isStored = host.isOnSite && canUseStorage() && !source.url;
    // Before the engine takes the columns' buffers.
    const packed = isStored ? (options.dataset ?? packDataset(dataset)) : undefined;
    const load = host.loadColumns(dataset.names, dataset.categories, dataset.columns, signal);
    this.#pendingLoad = Promise.allSettled([load]);
    const fingerprint = await load;

    state.loaded = { fingerprint, rowCount, omittedRowCount: dataset.omittedRowCount };
    state.record = packed && {
      fingerprint,
      schema,
      settings: { ...state.settings, columns },
      selections,
      dataset: packed,
    };
    if (fingerprint === this.#missingDataset?.fingerprint) this.#missingDataset = undefined;
    else if (dataSource === "missing") this.notice = "storage.no-match";
    this.#history.delete(fingerprint);
    this.#history.set(fingerprint, state);
    if (this.#history.size > MAX_HISTORY_LENGTH) this.#history.delete(this.#history.keys().next().value as string);
    this.state = state;
    // A regression is defined by the choice of its columns.
    this.isExpanded ||= schema.layout === "predictors" && options.isUserInitiated === true;
  }

  /** If the scene's link left its data out and the file can reproduce them, takes the settings that do. */
  async #parseForScene(
    state: ImportState,
    schema: DataSchema,
    options: ImportOptions,
    context: TaskContext,
  ): Promise<ParseResult> {
    const preferredColumns = options.columnNames ?? getPreferredColumns(state.selections, schema);
    const { blob, name: fileName } = state.source;
    const job: ParseJob = { ...state.settings, blob, fileName, schema, preferredColumns };
    const result = await this.parse(job, context);
    if (!this.#missingDataset || state.settings.columns || schema.layout === "corpus") return result;
    const allColumns = result.preview?.columns ?? [];
    const names = allColumns.map(({ name }, index) => name || this.texts.format("data.column", index + 1));
    const linkedColumns = await this.host.session.call("findLinkedColumns", names);
    const hint = linkedColumns.length > 0 ? [...linkedColumns] : result.columns;
    const matched = await this.parse({ ...job, target: { ...this.#missingDataset, hint } }, context);
    if (!matched.match) return result;
    state.settings = matched.match;
    state.selections = addSelection(state.selections, { schema, columns: matched.columns });
    return matched;
  }

  #getDefaultName(columnIndex: number, { columns }: Dataset): string {
    return columns.length > 1 ? this.texts.format("data.column", columnIndex + 1) : "x";
  }

  async #save(state: ImportState, retention?: Retention): Promise<void> {
    if (!state.record) return;
    try {
      state.storageStatus = await saveTable(state.source, state.record, retention);
      // The user may have switched to other data meanwhile.
      if (!this.host.closeSignal.aborted) setActiveTable(this.activeState?.loaded?.fingerprint);
    } catch {
      state.storageStatus = "failed";
    }
    this.render();
  }

  /** Follows the figure through Undo, other data sources, and changes of language. */
  async #onHostUpdate(): Promise<void> {
    const { host, activeState } = this;
    const { fingerprint } = host.metadata;
    const isReopened = this.#closeSignal !== host.closeSignal;
    if (!isReopened && fingerprint === this.#fingerprint && host.language === this.texts.language) return;
    if (isReopened || fingerprint !== this.#fingerprint) {
      const previous = this.#history.get(this.#fingerprint ?? "");
      this.#fingerprint = fingerprint;
      this.#closeSignal = host.closeSignal;
      // An error about a table applies to one demo only.
      if (!this.task && (activeState || isReopened)) this.state = activeState;
      if (!this.task && this.notice === "storage.no-match") this.notice = undefined;
      if (isReopened) this.#missingDataset = undefined;
      else if (activeState?.storageStatus && !this.task && readMarker() !== null) void this.#save(activeState);
      else if (previous?.storageStatus && !activeState) setActiveTable();
    }
    this.render();
    this.texts = await host.loadTexts("data");
    this.render();
  }
}

function describeFailure(
  error: Error & { text?: MessageDescriptor },
  { stage }: Task,
  { url }: Source,
): MessageDescriptor {
  if (stage === "fetching") return createMessage("data.unfetchable", String(url), error.message);
  return error.text ?? createMessage("data.unreadable", error.message);
}
