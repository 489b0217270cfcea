// Breaks text into lines.

import { measureWidth, type TextMeasurer } from "./text.ts";

/** A word with its space, or one Japanese character with the marks that may not start a line. */
const UNBREAKABLE_SEGMENT = /[（「]?(?:[\u3040-\u9fff]|[^ \u3001-\u9fff（]+)[、。）」ーっゃゅょ]* *|./gu;

export function wrapText(measurer: TextMeasurer, runs: string[], size: number, maxWidth: number): string[][] {
  const lines = [[""]];
  const getLastLine = (): string[] => lines[lines.length - 1];
  for (const [index, run] of runs.entries()) {
    if (index % 2) getLastLine().push(run, "");
    for (const [segment] of index % 2 ? [] : run.matchAll(UNBREAKABLE_SEGMENT)) {
      const overflows =
        measureWidth(measurer, getLastLine(), size) + measurer.measure(segment.trimEnd(), size) > maxWidth;
      if (overflows && getLastLine().join("")) lines.push([""]);
      getLastLine()[getLastLine().length - 1] += segment;
    }
  }
  return lines.filter((items) => items.join(""));
}
