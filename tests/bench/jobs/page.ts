// End-to-end measurements of the element: playing, dragging, large data, links and exports.

import { writeFileSync } from "node:fs";
import { demos, openSession } from "../../support/engine.mjs";
import type * as EngineScript from "../browser/engine.ts";
import type * as FigureScript from "../browser/figure.ts";
import { runTraced, SCRATCH_DIRECTORY, type Script, withScript } from "../chromium.ts";
import { generateCsv, generateGaussianClusters } from "../inputs.ts";
import { type Cell, createLimitCell, formatDuration, formatNumber, type Section } from "../report.ts";
import { loadingSection } from "./loading.ts";

const FRAME_COUNT = 100;
const VARIATIONAL_ALGORITHM_INDEX = 1;
const CPU_THROTTLING_RATE = 4;
const MILLION = 1_000_000;
/** A load shorter than this needs no progress bar. */
const PROGRESS_THRESHOLD_MS = 500;

/** These demos have integer-valued points or none, so the drag is measured on a slider. */
const SLIDER_DRAG_DEMOS = [
  "bernoulli",
  "categorical",
  "poisson",
  "poisson-mixture",
  "approximation",
  "distributions",
  "bayes-rule",
  "ab-test",
  "samplers",
  "lda",
  "hmm",
  "tensor-factorization",
];
/** The conjugate models and the mixtures, which take a million points. */
const LARGE_DATA_DEMOS = /^(bernoulli|categorical|poisson|gaussian|mv-gaussian|linear-regression)/;
const DEMOS = demos.map(({ id }) => id);

type Figure = Script<typeof FigureScript>;
const withFigure = <T>(callback: (figure: Figure) => Promise<T>) => withScript("figure", callback);
const withEngine = <T>(callback: (engine: Script<typeof EngineScript>) => Promise<T>) => withScript("engine", callback);

/** The link of a demo's default scene, at `step` or its last, with the parameter values in `settings`. */
function createLink(demo: string, step: number, settings: Record<string, number> = {}): string {
  const session = openSession(demo);
  for (const [key, value] of Object.entries(settings)) session.set(key, 0, Float64Array.of(value), false, false);
  const link = session.link(Math.min(step, session.metadata().stepCount), "", true);
  session.free();
  return link;
}

/** The last step of a conjugate model, or iteration 20 of a mixture. */
const getTargetStep = (demo: string): number => (demo.endsWith("mixture") ? 20 : Infinity);

async function measureInteraction({ page, call }: Figure, interaction: FigureScript.Interaction): Promise<Cell[]> {
  await call("startInteraction", interaction);
  const { result, cpuMs } = await runTraced(page, () => call("runInteraction", FRAME_COUNT));
  const paintedCell = {
    text: `${Math.floor(100 * result.paintedFraction)} %`,
    isTargetMet: result.paintedFraction >= 0.99,
  };
  return [paintedCell, createLimitCell(cpuMs / result.paintedFrameCount, 4, " ms")];
}

/** Chromium throttles the main thread alone, and not the worker. */
async function measureThrottledFrameRate({ page, call }: Figure): Promise<Cell> {
  await call("measureSeek", 0);
  await call("startInteraction", "play");
  const cdpSession = await page.context().newCDPSession(page);
  await cdpSession.send("Emulation.setCPUThrottlingRate", { rate: CPU_THROTTLING_RATE });
  const frameRate = 60 * (await call("runInteraction", FRAME_COUNT)).paintedFraction;
  await cdpSession.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  return { text: String(Math.floor(frameRate)), isTargetMet: frameRate >= 30 };
}

const frameRateSection: Section = {
  title: "Default demos",
  header: [
    "Demo",
    "Playing: frames painted (99 %)",
    "CPU time per frame (4 ms)",
    `Frames a second, CPU throttled ${CPU_THROTTLING_RATE}× (30)`,
    "Dragging: frames painted",
    "CPU time per frame",
    "Input latency (2 frames)",
  ],
  jobs: DEMOS.map((demo) => ({
    name: demo,
    measure: () =>
      withFigure(async (figure) => {
        await figure.call("openFigure", createLink(demo, 0));
        const playing = await measureInteraction(figure, "play");
        playing.push(await measureThrottledFrameRate(figure));
        await figure.call("measureSeek", Number.MAX_SAFE_INTEGER);
        const dragging = await measureInteraction(figure, SLIDER_DRAG_DEMOS.includes(demo) ? "slider" : "point");
        return [...playing, ...dragging, createLimitCell(await figure.call("measureInputLatency"), 2, "")];
      }),
  })),
};

function formatLoading({
  result,
  longestTaskMs,
}: {
  result: { ms: number; wasProgressShown: boolean };
  longestTaskMs: number;
}) {
  const text = `${formatDuration(result.ms)}${result.wasProgressShown ? ", with progress" : ""}`;
  return [
    { text, isTargetMet: result.wasProgressShown || result.ms < PROGRESS_THRESHOLD_MS },
    createLimitCell(longestTaskMs, 50, " ms"),
  ];
}

/** The engine's time for `size`, and its time and memory against those for a tenth of that. */
async function measureScaling(demo: string, size: number, step: number, key = "n"): Promise<Cell[]> {
  const measureCost = (count: number) =>
    withEngine(({ call }) => call("measureCost", demo, count, Math.min(step, MILLION), key));
  const smallCost = await measureCost(size / 10);
  const largeCost = await measureCost(size);
  return [
    { text: formatDuration(largeCost.ms) },
    createLimitCell(largeCost.ms / smallCost.ms, 12, "×"),
    createLimitCell(largeCost.bytes / smallCost.bytes, 12, "×"),
  ];
}

async function measureMillionPoints(demo: string): Promise<Cell[]> {
  const link = createLink(demo, getTargetStep(demo), { n: MILLION });
  const trace = await withFigure(async ({ page, call }) => {
    await call("openFigure", createLink(demo, 0));
    return runTraced(page, async () => {
      const loading = await call("setScene", link);
      await call("startInteraction", "play");
      return loading;
    });
  });
  const [, ...ratios] = await measureScaling(demo, MILLION, getTargetStep(demo));
  return [...formatLoading(trace), ...ratios];
}

const measureMillionRowImport = (): Promise<Cell[]> =>
  withFigure(async ({ page, call }) => {
    writeFileSync(`${SCRATCH_DIRECTORY}/input`, generateCsv(MILLION, 2));
    await call("openFigure", createLink("mv-gaussian", 0));
    await call("fetchFile", `/${SCRATCH_DIRECTORY}/input`);
    return formatLoading(await runTraced(page, () => call("loadFile")));
  });

const largeDataSection: Section = {
  title: "A million points",
  header: [
    "Demo",
    "Load time",
    "Longest main-thread task (50 ms)",
    "Time against 100,000 points (12×)",
    "Memory (12×)",
  ],
  jobs: [
    ...DEMOS.filter((demo) => LARGE_DATA_DEMOS.test(demo)).map((demo) => ({
      name: demo,
      measure: () => measureMillionPoints(demo),
    })),
    { name: "mv-gaussian, from a CSV file", measure: measureMillionRowImport },
  ],
};

const scalingSection: Section = {
  title: "Ten times the data, for the samplers and the latent-variable models",
  header: ["Demo", "Time to its step", "Against a tenth of the data (12×)", "Memory (12×)"],
  jobs: [
    { demo: "logistic-regression", size: 20_000, step: 20_000 },
    { demo: "glm", size: 200_000 },
    { demo: "neural-network", size: 200, step: 250 },
    { demo: "hmm", size: 200_000 },
    { demo: "ppca", size: 1500 },
    { demo: "lda", size: 500 },
    { demo: "nmf", size: 2000 },
    { demo: "tensor-factorization", size: 60, key: "rows" },
  ].map(({ demo, size, key = "n", step = 20 }) => ({
    name: `${demo}, ${key} = ${formatNumber(size)}, step ${formatNumber(step)}`,
    measure: () => measureScaling(demo, size, step, key),
  })),
};

async function measureDenseInteraction(
  demo: string,
  step: number,
  interaction: FigureScript.Interaction,
  settings = {},
): Promise<Cell[]> {
  return withFigure(async (figure) => {
    await figure.call("openFigure", createLink(demo, step, { n: 100_000, ...settings }));
    const [paintedCell, cpuTimeCell] = await measureInteraction(figure, interaction);
    return [paintedCell, { text: `${cpuTimeCell.text} of CPU time per frame` }];
  });
}

async function measureSeeking(demo: string, limit?: number, hiddenPanelId?: string): Promise<Cell[]> {
  const [earlyMs, lateMs] = await withEngine(({ call }) =>
    call("measureSeekTimes", demo, [10, 100_000], hiddenPanelId),
  );
  const ratio = limit ? createLimitCell(lateMs / earlyMs, limit, "×") : { text: `${formatNumber(lateMs / earlyMs)}×` };
  return [ratio, { text: `${formatDuration(lateMs)} against ${formatDuration(earlyMs)}` }];
}

async function measureFitMemory(): Promise<Cell[]> {
  const columns = generateGaussianClusters(MILLION, 3, 2).slice(0, 2);
  writeFileSync(`${SCRATCH_DIRECTORY}/input`, Buffer.concat(columns.map(({ buffer }) => new Uint8Array(buffer))));
  const bytes = await withEngine(({ call }) => call("measureFitMemory", `/${SCRATCH_DIRECTORY}/input`));
  return [createLimitCell(bytes / 1e6, 150, " MB")];
}

const measureStartupTask = (): Promise<Cell[]> =>
  withFigure(async ({ page, call }) => {
    const { longestTaskMs } = await runTraced(page, () => call("openFigure", createLink("gaussian-mixture", 0)));
    return [createLimitCell(longestTaskMs, 50, " ms")];
  });

const otherTargetsSection: Section = {
  title: "Other targets",
  header: ["Job", "Result", ""],
  jobs: Object.entries({
    "100,000 points, mv-gaussian, dragging: frames painted (99 %)": () =>
      measureDenseInteraction("mv-gaussian", Infinity, "point"),
    "100,000 points, variational gaussian-mixture, playing: frames painted (99 %)": () =>
      measureDenseInteraction("gaussian-mixture", 0, "play", { algorithm: VARIATIONAL_ALGORITHM_INDEX }),
    "Seeking to step 100,000 against step 10, mv-gaussian-mean, without rasterizing the points (1.5×)": () =>
      measureSeeking("mv-gaussian-mean", 1.5, "data"),
    "The same seek, with every point rasterized": () => measureSeeking("mv-gaussian-mean"),
    "The same seek in bernoulli (1.5×)": () => measureSeeking("bernoulli", 1.5),
    "Engine memory, gaussian-mixture fitted to 1,000,000 × 2 (150 MB)": measureFitMemory,
    "Longest main-thread task as a page's first figure opens (50 ms)": measureStartupTask,
  }).map(([name, measure]) => ({ name, measure })),
};

const FORMATS = ["link", "json", "csv", "svg", "png", "html", "gif"] as const;

const exportSection: Section = {
  title: "Links and exports",
  header: ["Scene", "Opening its link", ...FORMATS],
  jobs: [
    { demo: "mv-gaussian-mean", n: 300 },
    { demo: "gaussian-mixture", n: 250 },
    { demo: "mv-gaussian", n: 10_000 },
  ].map(({ demo, n }) => ({
    name: `${demo}, N = ${formatNumber(n)}`,
    measure: () =>
      withFigure(async ({ call }) => {
        const cells: Cell[] = [
          { text: formatDuration((await call("openFigure", createLink(demo, Infinity, { n }))).ms) },
        ];
        for (const format of FORMATS) {
          const { ms, bytes } = await call("measureExport", format);
          cells.push({
            text: `${formatDuration(ms)}, ${bytes < 1000 ? `${bytes} B` : `${formatNumber(bytes / 1000)} kB`}`,
          });
        }
        return cells;
      }),
  })),
};

export const pageSections: Section[] = [
  frameRateSection,
  loadingSection,
  largeDataSection,
  scalingSection,
  otherTargetsSection,
  exportSection,
];
