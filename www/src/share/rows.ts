// Collects a scene's per-row results from the engine, and joins them to the rows of the user's file.

import type { OriginalRows } from "../import/original-rows.ts";
import { createBlob, formatValue, listColumnLabels } from "./data-formats.ts";
import {
  createPointTable,
  createRecordTable,
  formatWholeTable,
  type PointResults,
  type ResultTable,
} from "./result-table.ts";
import { hasUserData, type Snapshot, type TaskContext } from "./snapshot.ts";

/** The engine answers no other call while it computes a page. */
const POINTS_PER_PAGE = 20_000;

export interface RowExport {
  table: ResultTable;
  original: OriginalRows;
  /** The number of points that the user added or moved, which have no original row. */
  unmatchedCount: number;
}

/** The names of the result columns, of which most demos have none. */
export async function listResultNames({ host, step, texts }: Snapshot): Promise<string[]> {
  const { names } = await host.session.call("rowResults", step, 0, 0);
  return names.map((name) => texts.format(name));
}

/** Resolves to a function that rejects once the figure's scene differs from what it is now. */
async function watchScene({ host, texts, metadata }: Snapshot): Promise<() => Promise<void>> {
  const getLink = (): Promise<string> => host.session.call("link", 0, "", false);
  const link = await getLink();
  return async () => {
    if ((await getLink()) === link && host.metadata.fingerprint === metadata.fingerprint) return;
    throw new Error(texts.format("share.scene-changed"));
  };
}

/** Uses the figure's own session, because a copy made from a link has lost the erased rows and so their indices. */
async function collectResults(
  snapshot: Snapshot,
  task: TaskContext,
  assertUnchanged: () => Promise<void>,
): Promise<[PointResults, Float64Array[]]> {
  const { host, step, metadata } = snapshot;
  const names = await listResultNames(snapshot);
  if (names.length === 0) throw new Error(snapshot.texts.format("share.rows.none"));
  const sourceRows = await host.session.call("listSourceRows");
  const pointCount = sourceRows.length;
  const columns = [...names, ...metadata.names].map(() => new Float64Array(pointCount));
  for (let start = 0; start < pointCount; start += POINTS_PER_PAGE) {
    const page = await host.session.call("rowResults", step, start, POINTS_PER_PAGE);
    await assertUnchanged();
    task.signal.throwIfAborted();
    for (const [index, values] of [...page.columns, ...page.data].entries()) columns[index].set(values, start);
    task.onProgress?.(start / pointCount);
  }
  return [{ names, columns: columns.slice(0, names.length), sourceRows }, columns.slice(names.length)];
}

export async function createRowExport(snapshot: Snapshot, task: TaskContext): Promise<RowExport> {
  const { host, texts, metadata } = snapshot;
  const assertUnchanged = await watchScene(snapshot);
  const [results, data] = await collectResults(snapshot, task, assertUnchanged);
  const context = { signal: task.signal, onProgress: (fraction: number) => task.onProgress?.(fraction) };
  const original = hasUserData(metadata)
    ? await (await import("../import/index.ts")).readOriginalRows(host, context)
    : "no-file";
  await assertUnchanged();
  if (typeof original !== "string") {
    const unmatchedCount = results.sourceRows.filter(Number.isNaN).length;
    return { table: createRecordTable(results, original), original, unmatchedCount };
  }
  const names = metadata.names.map((name) => texts.format(name));
  const labels = listColumnLabels(snapshot);
  const table = createPointTable(results, names, data, (value, column) => formatValue(value, labels[column]));
  return { table, original, unmatchedCount: 0 };
}

export const encodeRows = ({ table }: RowExport, task: TaskContext): Promise<Blob> =>
  createBlob(formatWholeTable(table), "text/csv", task);
