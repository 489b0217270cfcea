// The shared Chromium instance and HTTP server. Each measurement opens a new page.

import { build } from "esbuild";
import type { Page } from "playwright-core";
import { launchChromium } from "../support/browsers.mjs";
import { startServer } from "../support/server.mjs";

export const SCRATCH_DIRECTORY = "target/bench";
const WORKER_THREAD_NAME = "DedicatedWorker thread";
const SCRIPTS = ["runner", "figure", "engine", "posterior"] as const;
const BLANK_PAGE = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body>
  <script type="importmap">{ "imports": { "bayescope": "/dist/bayescope.js" } }</script>`;

async function startEnvironment() {
  const entryPoints = SCRIPTS.map((name) => `tests/bench/browser/${name}.ts`);
  await build({ entryPoints, outdir: SCRATCH_DIRECTORY, bundle: true, format: "esm", external: ["bayescope"] });
  const server = await startServer({
    pages: { "/": BLANK_PAGE },
    directories: ["dist", "target"],
    withProse: true,
    withCompression: true,
    intercept: (request, response) => {
      // Cross-origin isolation improves the resolution of performance.now() from 100 µs to 5 µs.
      response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
      response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
      // Compressing inputs would take longer than the jobs.
      if (request.url?.startsWith("/target")) response.setHeader("Cache-Control", "no-store, no-transform");
    },
  });
  return { server, browser: await launchChromium() };
}

let environment: ReturnType<typeof startEnvironment> | undefined;

export async function closeChromium(): Promise<void> {
  const running = await environment;
  environment = undefined;
  await running?.browser.close().finally(running.server.close);
}

export function getEnvironment(): ReturnType<typeof startEnvironment> {
  environment ??= startEnvironment();
  return environment;
}

export async function openPage(): Promise<Page> {
  const { server, browser } = await getEnvironment();
  return browser.newPage({ baseURL: server.url, viewport: { width: 1280, height: 900 } });
}

// biome-ignore lint/suspicious/noExplicitAny: a constraint that every function meets
type Exports = Record<string, (...args: any[]) => unknown>;

export interface Script<E extends Exports> {
  page: Page;
  call<Name extends keyof E & string>(name: Name, ...args: Parameters<E[Name]>): Promise<Awaited<ReturnType<E[Name]>>>;
}

/** Opens a page that has imported one of `browser/`'s scripts. Arguments are serialized as JSON. */
export async function openScript<E extends Exports>(script: (typeof SCRIPTS)[number]): Promise<Script<E>> {
  const page = await openPage();
  await page.goto("/");
  await page.evaluate(
    `import("/${SCRATCH_DIRECTORY}/${script}.js").then((exports) => { globalThis.bench = exports; })`,
  );
  return { page, call: (name, ...args) => page.evaluate(`bench.${name}(...${JSON.stringify(args)})`) };
}

export async function withScript<E extends Exports, T>(
  name: (typeof SCRIPTS)[number],
  callback: (script: Script<E>) => Promise<T>,
): Promise<T> {
  const script = await openScript<E>(name);
  return callback(script).finally(() => script.page.close());
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Wall-clock duration (`dur`) and thread CPU time (`tdur`), in microseconds. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/** Runs `action` under Chromium's tracer, which records layout, painting, the worker and the page's scripts. */
export async function runTraced<T>(page: Page, action: () => Promise<T>) {
  const browser = page.context().browser();
  if (!browser) throw new Error("Cannot start tracing: the page has no browser");
  await browser.startTracing(page, { categories: ["toplevel"] });
  const actionPromise = action();
  await Promise.allSettled([actionPromise]);
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  // Chromium's internal pages are traced too. Only the benchmark page's process has a worker thread.
  const rendererPid = events.find(({ args }) => args?.name === WORKER_THREAD_NAME)?.pid;
  const getTasks = (threadName: string): TraceEvent[] => {
    const threadId = events.find(({ pid, args }) => pid === rendererPid && args?.name === threadName)?.tid;
    return events.filter(
      ({ name, pid, tid }) => name === "ThreadControllerImpl::RunTask" && pid === rendererPid && tid === threadId,
    );
  };
  const mainTasks = getTasks("CrRendererMain");
  const workerTasks = getTasks(WORKER_THREAD_NAME);
  if (mainTasks.length === 0) throw new Error("The trace has no page with a worker");
  return {
    result: await actionPromise,
    cpuMs: [...mainTasks, ...workerTasks].reduce((sum, { tdur = 0 }) => sum + tdur, 0) / 1000,
    longestTaskMs: mainTasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000,
  };
}
