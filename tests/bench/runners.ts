// Starts the runners: a Chromium page, and child processes that reply to each JSON request line with a JSON line.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type * as BrowserRunner from "./browser/runner.ts";
import { openScript } from "./chromium.ts";
import type { RUNNER_BY_IMPLEMENTATION, Runner } from "./job.ts";

function spawnRunner(program: string | undefined, ...args: string[]): Runner {
  if (!program) throw new Error("Run this as `cargo xtask bench`, which installs the baselines.");
  // Some machines set these variables for old OpenBLAS builds, and they slow a current build.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  const childProcess = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  // Write errors are ignored, because sendRequest reports an exited process when its reply is missing.
  childProcess.stdin.on("error", () => {});
  const replies = createInterface({ input: childProcess.stdout })[Symbol.asyncIterator]();
  async function sendRequest(request: object) {
    childProcess.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error(`${program} exited without a reply`);
    return JSON.parse(value);
  }
  return {
    prepare: (implementation, task) => sendRequest({ implementation, task }),
    measureTime: (implementation, repetitions, threadCount) =>
      sendRequest({ implementation, repetitions, threadCount }),
    close: async () => void childProcess.kill(),
  };
}

async function openBrowserRunner(): Promise<Runner> {
  const { call, page } = await openScript<typeof BrowserRunner>("runner");
  return {
    prepare: (implementation, task) => call("prepare", implementation, task),
    measureTime: (implementation, repetitions) => call("measureTime", implementation, repetitions),
    close: () => page.close(),
  };
}

export const RUNNER_FACTORIES: Record<
  (typeof RUNNER_BY_IMPLEMENTATION)[keyof typeof RUNNER_BY_IMPLEMENTATION],
  () => Promise<Runner>
> = {
  browser: openBrowserRunner,
  native: async () => spawnRunner(process.env.BENCH_NATIVE),
  python: async () => spawnRunner(process.env.BENCH_PYTHON, "tests/bench/python/runner.py"),
  r: async () => spawnRunner(process.env.BENCH_RSCRIPT, "tests/bench/runner.R"),
};
