// Reads the file of the figure's data again, as text, so that results can be exported beside its rows.

import type { DataSchema, Records } from "../../generated/table.js";
import type { DataImporter } from "./importer.ts";
import type { TaskContext } from "./reader.ts";

/** `no-file`: the data did not come from a table's rows. `expired`: only the chosen columns are still stored. */
export type OriginalRows = Records | "no-file" | "expired";

export async function parseOriginalRows(importer: DataImporter, context: TaskContext): Promise<OriginalRows> {
  const { activeState, host } = importer;
  if (!activeState?.loaded) return "no-file";
  const { source, settings, columns, loaded } = activeState;
  if (source.origin === "excerpt") return "expired";
  const options = { ...settings.options, keepRecords: true };
  const schema = host.metadata.schema as DataSchema;
  const { texts } = importer;
  const recordHeader: [string, string] = [texts.format("data.text.document"), texts.format("data.text.column")];
  const { blob, name: fileName } = source;
  const result = await importer.parse({ ...settings, options, columns, schema, blob, fileName, recordHeader }, context);
  if (result.failure) throw new Error(result.failure);
  // A stored dataset may have been made by an earlier version of the reader, whose rows were others.
  if (!result.records || result.fingerprint !== loaded.fingerprint) return "expired";
  return result.records.observationRecords.length > 0 ? result.records : "no-file";
}
