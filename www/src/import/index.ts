// The data chunk: imports the user's tables into a figure, and restores them on a later visit.

import type { ChunkHost, DataChunk } from "../element/host.ts";
import { DataImporter } from "./importer.ts";
import { type OriginalRows, parseOriginalRows } from "./original-rows.ts";
import type { TaskContext } from "./reader.ts";
import { restoreScene } from "./restore.ts";
import { createSource } from "./source.ts";
import { bundleFiles } from "./text/file-bundle.ts";
import { renderImportPanel } from "./view.ts";

const importers = new WeakMap<ChunkHost, DataImporter>();

async function getImporter(host: ChunkHost): Promise<DataImporter> {
  const texts = await host.loadTexts("data");
  const importer = importers.get(host) ?? new DataImporter(host, texts, renderImportPanel);
  importers.set(host, importer);
  importer.texts = texts;
  return importer;
}

/** Only a corpus is read from several files. */
const combineFiles = (host: ChunkHost, files: File[]): File =>
  files.length > 1 && host.metadata.schema?.layout === "corpus" ? bundleFiles(files) : files[0];

export const importTable: DataChunk["importTable"] = async (host, input, isUserInitiated) => {
  const importer = await getImporter(host);
  const isFromAuthor = input instanceof URL;
  const attribute = isFromAuthor ? host.element.getAttribute("columns") : undefined;
  const columnNames = attribute ? attribute.split(",").map((name) => name.trim()) : undefined;
  importer.isExpanded = !isFromAuthor;
  importer.typedText = undefined;
  await importer.importTable(
    createSource(Array.isArray(input) ? combineFiles(host, input) : input, "pasted"),
    { options: {} },
    { isUserInitiated, columnNames },
  );
};

export const openTextInput: DataChunk["openTextInput"] = async (host) => {
  const importer = await getImporter(host);
  importer.typedText ??= "";
  importer.render();
  importer.slot.querySelector("textarea")?.focus();
};

export const restoreTable: DataChunk["restoreTable"] = async (host, isDefaultScene) =>
  restoreScene(await getImporter(host), isDefaultScene ? "default" : "link");

export const readOriginalRows = async (host: ChunkHost, context: TaskContext): Promise<OriginalRows> =>
  parseOriginalRows(await getImporter(host), context);
