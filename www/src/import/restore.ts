// Opens a scene on stored data: the dataset that its link left out, or the table that was used in another demo.

import type { DataImporter } from "./importer.ts";
import type { ParseJob, ParseResult } from "./job-types.ts";
import { readMarker } from "./marker.ts";
import { migrateAllFiles, migrateFileWith } from "./migration.ts";
import { shareSessionKeys } from "./session-keys.ts";
import { deleteExpiredFiles, loadSavedTable } from "./store.ts";

/** A scene that was opened from a link keeps its own data, and the stored table is only suggested. */
export async function restoreScene(importer: DataImporter, openedFrom: "link" | "default"): Promise<void> {
  const { host, activeState } = importer;
  if (host.metadata.source === "missing" && activeState) {
    const { source, settings, columns, selections, record } = activeState;
    return importer.importTable(source, { ...settings, columns }, { selections, dataset: record?.dataset });
  }
  const activeFingerprint = host.isOnSite ? readMarker() : null;
  if (activeFingerprint === null) return;
  const signal = host.closeSignal;
  const parse = (job: ParseJob): Promise<ParseResult> => importer.parse(job, { signal, onProgress: () => {} });
  shareSessionKeys();
  try {
    await restoreFromStorage(importer, openedFrom, activeFingerprint, parse);
  } finally {
    migrateAllFiles(parse)
      .then(deleteExpiredFiles)
      .catch(() => {
        // Neither affects this scene, and the next page tries again.
      });
  }
}

async function restoreFromStorage(
  importer: DataImporter,
  openedFrom: "link" | "default",
  activeFingerprint: string,
  parse: (job: ParseJob) => Promise<ParseResult>,
): Promise<void> {
  const { closeSignal, metadata } = importer.host;
  const { fingerprint = "", schema } = metadata;
  if (!schema) return;
  if (metadata.source === "missing") {
    await migrateFileWith(fingerprint, parse);
    const saved = await loadSavedTable(fingerprint, schema);
    closeSignal.throwIfAborted();
    if (saved) return importer.importTable(saved.source, saved.settings, saved);
  }

  await migrateFileWith(activeFingerprint, parse);
  const saved = await loadSavedTable(activeFingerprint);
  closeSignal.throwIfAborted();
  // The user may have loaded a table meanwhile.
  if (!saved || importer.task || importer.activeState) return;
  const { source, settings: stored, selections, retention } = saved;
  // Chosen columns are indices under the reader version that they were chosen with.
  const options = selections.length > 0 ? stored.options : { ...stored.options, readerVersion: undefined };
  const settings = { options, omitNonNumeric: stored.omitNonNumeric, text: stored.text };
  importer.state = { source, settings, columns: [], selections, isSuggested: true, storageStatus: retention };
  if (openedFrom === "link" || !activeFingerprint) return importer.render();
  try {
    await importer.importTable(source, settings, { isSuggested: true, selections });
  } finally {
    // A table that this demo cannot use is stored all the same, and can be cleared from here.
    if (importer.state?.source === source) importer.state.storageStatus ??= retention;
    importer.render();
  }
}
