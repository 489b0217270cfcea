// Every file format that a scene can be exported in.

import { exportScript } from "./code.ts";
import { exportCsv, exportJson } from "./data-formats.ts";
import { exportGif } from "./gif.ts";
import { computeImageOnCopy, encodePng, encodeSvg, type ImageOptions, paintImage, type StaticImage } from "./images.ts";
import { formatReadouts } from "./readouts.ts";
import { createRowExport, encodeRows } from "./rows.ts";
import { type Snapshot, type TaskContext, withSessionCopy } from "./snapshot.ts";
import { exportHtml } from "./standalone.ts";

type Exporter = (snapshot: Snapshot, task: TaskContext, options: ImageOptions) => Promise<Blob>;

const computeVisiblePanels = (snapshot: Snapshot, task: TaskContext, options: ImageOptions): Promise<StaticImage> =>
  computeImageOnCopy(snapshot, { panels: snapshot.host.panelIds, ...options }, task);

async function exportNumbers(snapshot: Snapshot, task: TaskContext): Promise<Blob> {
  const frame = await withSessionCopy(snapshot, task, (session) => session.frame(snapshot.step));
  return new Blob([formatReadouts(frame, snapshot.texts)], { type: "text/tab-separated-values" });
}

/** The exporter, which rejects while an exercise hides its answers. */
const requireAnswers =
  (exporter: (snapshot: Snapshot, task: TaskContext) => Promise<Blob>): Exporter =>
  async (snapshot, task) => {
    if (snapshot.metadata.exercise.hidesAnswers) throw new Error(snapshot.texts.format("share.answers-hidden"));
    return exporter(snapshot, task);
  };

export const EXPORTERS = {
  png: async (...args) => encodePng(paintImage(await computeVisiblePanels(...args))),
  svg: async (...args) => encodeSvg(await computeVisiblePanels(...args)),
  gif: exportGif,
  json: exportJson,
  csv: exportCsv,
  html: exportHtml,
  rows: requireAnswers(async (snapshot, task) => encodeRows(await createRowExport(snapshot, task), task)),
  numbers: requireAnswers(exportNumbers),
  python: requireAnswers((snapshot, task) => exportScript(snapshot, task, "python", "code")),
  r: requireAnswers((snapshot, task) => exportScript(snapshot, task, "r", "code")),
  stan: requireAnswers((snapshot, task) => exportScript(snapshot, task, "stan", "code")),
  "script-csv": requireAnswers((snapshot, task) => exportScript(snapshot, task, "python", "data")),
  "script-json": requireAnswers((snapshot, task) => exportScript(snapshot, task, "stan", "data")),
} satisfies Record<string, Exporter>;

export type Format = keyof typeof EXPORTERS;
