// Formats measurements as Markdown, for the terminal and for results.md.

import { readFile, writeFile } from "node:fs/promises";
import { cpus, totalmem } from "node:os";

const REPORT_PATH = "tests/bench/results.md";
const REPORT_HEAD =
  "# Benchmark results\n\n`cargo xtask bench` writes this file. [Performance](../../docs/performance.md) has the method.";

/** `isTargetMet` is absent where there is no target. */
export interface Cell {
  text: string;
  isTargetMet?: boolean;
}

export interface Section {
  title: string;
  header: string[];
  jobs: { name: string; measure: () => Promise<Cell[]> }[];
}

export const formatNumber = (value: number): string =>
  Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en");
/** Rounds down, so that a ratio which misses its target never reads as equal to it. */
export const formatSpeedup = (ratio: number): string => {
  const scale = ratio < 10 ? 100 : ratio < 100 ? 10 : 1;
  return `${(Math.floor(ratio * scale) / scale).toLocaleString("en")}×`;
};
export const formatDuration = (ms: number): string =>
  ms < 1 ? `${formatNumber(ms * 1000)} µs` : `${formatNumber(ms)} ms`;

export const createLimitCell = (value: number, limit: number, unit: string): Cell => ({
  text: formatNumber(value) + unit,
  isTargetMet: value <= limit,
});

const formatCell = ({ text, isTargetMet }: Cell): string =>
  isTargetMet === undefined ? text : isTargetMet ? `${text} ✓` : `**${text} ✗**`;
export const formatRow = (cells: Cell[]): string => `| ${cells.map(formatCell).join(" | ")} |`;
export const formatHeading = ({ title, header }: Section): string =>
  `\n## ${title}\n\n| ${header.join(" | ")} |\n|${"---|".repeat(header.length)}`;

function formatSummary(rows: string[]): string {
  const [metCount, missedCount] = ["✓", "✗"].map((mark) => rows.join().split(mark).length - 1);
  const machine = `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}`;
  return `${metCount} of ${metCount + missedCount} targets are met (✓) on ${machine}.`;
}

/** Replaces the recorded row of the job `name`. Rows follow the order of `sections`, and those of removed jobs are dropped. */
export async function recordRow(sections: Section[], section: Section, name: string, row: string): Promise<void> {
  const recordedSections = (await readFile(REPORT_PATH, "utf8")).split("\n## ");
  const lines = sections.flatMap((current) => {
    const recordedRows = recordedSections.find((text) => text.startsWith(`${current.title}\n`))?.split("\n") ?? [];
    const rows = current.jobs.flatMap((job) =>
      current === section && job.name === name
        ? row
        : recordedRows.filter((line) => line.startsWith(`| ${job.name} |`)),
    );
    return rows.length > 0 ? [formatHeading(current), ...rows] : [];
  });
  await writeFile(REPORT_PATH, `${REPORT_HEAD}\n\n${formatSummary(lines)}\n${lines.join("\n")}\n`);
}
