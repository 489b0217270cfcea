// The benchmark's entry point: runs the jobs whose names contain every command-line argument, prints each result,
// and records it in results.md.

import { mkdir } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { closeChromium, SCRATCH_DIRECTORY } from "./chromium.ts";
import { closeRunners, createComparisonSection } from "./comparison.ts";
import { fitJobs } from "./jobs/fit.ts";
import { gridJobs } from "./jobs/grid.ts";
import { latentJobs } from "./jobs/latent.ts";
import { pageSections } from "./jobs/page.ts";
import { posteriorSection } from "./jobs/posterior.ts";
import { regressionPageSection } from "./jobs/regression-page.ts";
import { tableJobs } from "./jobs/table.ts";
import { updateJobs } from "./jobs/update.ts";
import { type Cell, formatHeading, formatRow, recordRow, type Section } from "./report.ts";

const JOB_TIMEOUT_MS = 90_000;

const sections: Section[] = [
  createComparisonSection("Grids, contours and densities", gridJobs),
  createComparisonSection("Mixtures, one step", fitJobs),
  createComparisonSection("Latent-variable models, one step", latentJobs),
  posteriorSection,
  createComparisonSection("Conjugate updates", updateJobs),
  createComparisonSection("Tables", tableJobs),
  ...pageSections,
  regressionPageSection,
];

async function closeAll(): Promise<void> {
  await closeRunners();
  await closeChromium();
}

/** A job that fails or times out counts as a missed target, and the runners are restarted for the next job. */
async function runJob(measure: () => Promise<Cell[]>): Promise<Cell[]> {
  const timeout = setTimeout(JOB_TIMEOUT_MS, new Error(`timed out after ${JOB_TIMEOUT_MS} ms`), { ref: false });
  const outcome = await Promise.race([measure().catch((error: Error) => error), timeout]);
  if (Array.isArray(outcome)) return outcome;
  process.exitCode = 1;
  await closeAll();
  return [{ text: `Failed: ${(outcome.message ?? JSON.stringify(outcome)).split("\n")[0]}`, isTargetMet: false }];
}

const filters = process.argv.slice(2);
const selectJobs = ({ title, jobs }: Section): Section["jobs"] =>
  jobs.filter(({ name }) => filters.every((filter) => `${title}: ${name}`.includes(filter)));
const selectedSections = sections.filter((section) => selectJobs(section).length > 0);
if (selectedSections.length === 0) throw new Error(`No job's name contains ${filters.join(" and ")}`);
await mkdir(SCRATCH_DIRECTORY, { recursive: true });
for (const section of selectedSections) {
  console.log(formatHeading(section));
  for (const { name, measure } of selectJobs(section)) {
    const row = formatRow([{ text: name }, ...(await runJob(measure))]);
    console.log(row);
    await recordRow(sections, section, name, row);
  }
  await closeAll();
}
