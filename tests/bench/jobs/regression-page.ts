// The time from dropping a table on the `glm` demo to its converged answer, with replicates and PSIS-LOO.

import { writeFileSync } from "node:fs";
import { openSession } from "../../support/engine.mjs";
import type * as FigureScript from "../browser/figure.ts";
import { SCRATCH_DIRECTORY, type Script, withScript } from "../chromium.ts";
import { createSamplers, createVector } from "../inputs.ts";
import { type Cell, createLimitCell, type Section } from "../report.ts";

const ROW_COUNT = 1000;
const PREDICTOR_COUNT = 10;

type ResponseSampler = (eta: number, samplers: ReturnType<typeof createSamplers>) => number;

const RESPONSE_SAMPLERS: Record<string, ResponseSampler> = {
  Measurements: (eta, { normal }) => eta + normal(),
  "Yes or no": (eta, { uniform }) => Number(uniform() < 1 / (1 + Math.exp(-eta))),
  Counts: (eta, { poisson }) => poisson(Math.exp(eta))(),
};

function generateTable(sampleResponse: ResponseSampler): string {
  const samplers = createSamplers();
  const weights = createVector(PREDICTOR_COUNT, 0).map((_, index) => 0.5 - index / (PREDICTOR_COUNT - 1));
  const rows = Array.from({ length: ROW_COUNT }, () => {
    const predictors = weights.map(() => samplers.normal());
    const eta = predictors.reduce((sum, x, index) => sum + weights[index] * x, 0);
    return [sampleResponse(eta, samplers), ...predictors].map((value) => Number(value.toFixed(4)));
  });
  return [["y", ...weights.map((_, index) => `x${index + 1}`)], ...rows].join("\n");
}

const measureAnswerTime = (sampleResponse: ResponseSampler): Promise<Cell[]> =>
  withScript("figure", async ({ page, call }: Script<typeof FigureScript>) => {
    writeFileSync(`${SCRATCH_DIRECTORY}/input`, generateTable(sampleResponse));
    const session = openSession("glm");
    await call("openFigure", session.link(session.metadata().stepCount, "", true));
    session.free();
    await call("fetchFile", `/${SCRATCH_DIRECTORY}/input`);
    const { ms } = await call("loadFileAndPaint");
    const { model, warnings }: { model: { likelihood: string }; warnings: string[] } = await page.evaluate(
      "document.querySelector('bayescope-demo').results()",
    );
    const convergenceCell = { text: warnings.join(", ") || "converged", isTargetMet: warnings.length === 0 };
    return [{ text: model.likelihood }, createLimitCell(ms, 1000, " ms"), convergenceCell];
  });

export const regressionPageSection: Section = {
  title: "A table of 1,000 rows and 10 predictors in glm",
  header: ["Response", "Default likelihood", "From the drop to the painted answer (1,000 ms)", "Diagnosis"],
  jobs: Object.entries(RESPONSE_SAMPLERS).map(([name, sampleResponse]) => ({
    name: `glm: ${name}`,
    measure: () => measureAnswerTime(sampleResponse),
  })),
};
