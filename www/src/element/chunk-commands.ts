// The commands that run in the data chunk or the share chunk, each with its recovery from a failed download.

import { ignoreDisplayedError } from "../figure/rejections.ts";
import type { Texts } from "../i18n/texts.ts";
import { loadDataChunk, loadShareChunk } from "./chunks.ts";
import type { Command, Controller } from "./controller.ts";
import type { DownloadRecovery } from "./download-recovery.ts";
import type { ChunkHost } from "./host.ts";
import { loadAllTexts, loadTable } from "./text-tables.ts";

export class ChunkCommands {
  readonly #host: ChunkHost & Controller;
  readonly #recovery: DownloadRecovery;

  constructor(host: ChunkHost & Controller, recovery: DownloadRecovery) {
    this.#host = host;
    this.#recovery = recovery;
  }

  loadTable(input: File[] | File | string | URL, initiator: "user" | "script"): Promise<void> {
    const load = loadDataChunk().then((chunk) => chunk.importTable(this.#host, input, initiator === "user"));
    return this.#recovery.guard(load, (controller) => {
      if (controller === this.#host) this.loadTable(input, initiator).catch(ignoreDisplayedError);
      // The element itself repeats `load()` and `src` on another build's controller.
      else if (initiator === "user") controller.importTable(input as File[] | File | string);
    });
  }

  restoreTable(isDefaultScene: boolean): Promise<void> {
    const retry: Command = (controller) => controller === this.#host && this.restoreTable(isDefaultScene);
    return loadDataChunk()
      .then((chunk) => chunk.restoreTable(this.#host, isDefaultScene))
      .catch((error) => this.#recovery.handleError(error, retry));
  }

  openTextInput(): void {
    loadDataChunk()
      .then((chunk) => chunk.openTextInput(this.#host))
      .catch((error) => this.#recovery.handleCommandError(error, (controller) => controller.openTextInput()));
  }

  openShareDialog(tab?: string): void {
    loadShareChunk()
      .then((chunk) => chunk.share(this.#host, tab))
      .catch((error) => this.#recovery.handleCommandError(error, (controller) => controller.openShareDialog(tab)));
  }

  export(format: string): Promise<Blob> {
    return this.#recovery.guard(loadShareChunk().then((chunk) => chunk.exportAs(this.#host, format)));
  }

  /** See `ChunkHost.loadTexts`. */
  async loadTexts(table: string, { language }: Texts): Promise<Texts> {
    const host = this.#host;
    try {
      const [texts, entries] = await Promise.all([
        loadAllTexts(language, host.metadata.demo),
        loadTable(table, language),
      ]);
      return texts.with(entries);
    } catch (error) {
      // A command that this interrupts replaces the message with one that retries the command.
      this.#recovery.showError(error, () => host.onUpdate?.());
      throw error;
    }
  }
}
