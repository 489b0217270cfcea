// A snapshot's scripts in Python, R and Stan. Their templates are fetched on first use.

import { localizeResults } from "../i18n/results.ts";
import { createBlob, formatJson, formatNumberTable } from "./data-formats.ts";
import type { Script, ScriptLanguage } from "./scripts/index.ts";
import type { ScriptInput } from "./scripts/template.ts";
import { querySnapshot, type Snapshot, type TaskContext, withSessionCopy } from "./snapshot.ts";

export type ScriptWriter = (language: ScriptLanguage) => Script | undefined;

export async function createScriptWriter(snapshot: Snapshot, task: TaskContext): Promise<ScriptWriter> {
  const { step, texts, metadata } = snapshot;
  const [{ writeScript }, results] = await Promise.all([
    import("./scripts/index.ts"),
    querySnapshot(snapshot, task, (session) => session.call("results", step)),
  ]);
  // An iterative run is repeated from its start. Seeking the figure's own session there would discard its caches.
  const initial =
    "iteration" in results ? await withSessionCopy(snapshot, task, (session) => session.call("results", 0)) : undefined;
  const input = { ...localizeResults(results, texts), demo: metadata.demo, initial } as unknown as ScriptInput;
  const options = { fileStem: `bayescope-${metadata.demo}`, formatText: (key: string) => texts.format(key) };
  return (language) => writeScript(language, input, options);
}

export function encodeDataFile(file: NonNullable<Script["dataFile"]>, task: TaskContext): Promise<Blob> {
  return "object" in file
    ? createBlob(formatJson(file.object, ""), "application/json", task)
    : createBlob(formatNumberTable(file.names, file.columns), "text/csv", task);
}

/** The script, or with `part: "data"` the file that it reads. */
export async function exportScript(
  snapshot: Snapshot,
  task: TaskContext,
  language: ScriptLanguage,
  part: "code" | "data",
): Promise<Blob> {
  const script = (await createScriptWriter(snapshot, task))(language);
  if (!script) throw new Error(snapshot.texts.format("share.code.none"));
  if (part === "code") return new Blob([script.code], { type: "text/plain" });
  if (!script.dataFile) throw new Error(snapshot.texts.format("share.code.inline"));
  return encodeDataFile(script.dataFile, task);
}
