// Runs the JavaScript tests on dist/ as it is, and names the browsers that it could not use.
//
//   node tests/support/run-tests.mjs [--quick] [FILE…]
//
// Without files, it runs every *.test.mjs under tests/. `--quick` leaves out all but one of those in tests/browser/.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { describeMissingProgram, ENGINE_PROGRAMS, findProgram, requiresAllBrowsers } from "./programs.mjs";
import { resolveRepositoryPath } from "./server.mjs";
import { openInWebKit } from "./webkit.mjs";

/** It runs in whichever engines are available. Every other browser test needs Chromium. */
const CROSS_BROWSER_TEST = "browsers.test.mjs";
const RELEASE_ONLY_TEST = "licenses.test.mjs";
/** Turns a test that hangs into a failure that names it. */
const TIMEOUT_MS = 900_000;

const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });

/** Resolves to the reason why `engine` cannot be used, or to undefined if it can. */
async function checkEngine(engine) {
  const missingKey = ENGINE_PROGRAMS[engine].find((key) => !findProgram(key));
  if (missingKey) return describeMissingProgram(missingKey);
  if (engine !== "webkit" || process.platform !== "darwin") return;
  // Every Mac has safaridriver, but it refuses sessions until its owner enables it.
  return openInWebKit("about:blank").then(
    (page) => void page.close(),
    (error) => `${error.message} (run \`safaridriver --enable\`)`,
  );
}

// Node 20 does not expand patterns itself.
const listTestFiles = () =>
  readdirSync(resolveRepositoryPath("tests"), { recursive: true })
    .filter((path) => path.endsWith(".test.mjs"))
    .map((path) => join(resolveRepositoryPath("tests"), path));

const needsBrowser = (file) => basename(dirname(file)) === "browser";

/** Puts the slowest first, so that the processes finish together. A file's length stands in for its run time. */
const compareFiles = (a, b) => needsBrowser(b) - needsBrowser(a) || statSync(b).size - statSync(a).size;

const engines = [];
const omissions = [];
for (const engine of values.quick ? ["chromium"] : Object.keys(ENGINE_PROGRAMS)) {
  const reason = await checkEngine(engine);
  if (reason) omissions.push(`Not tested in ${engine}: ${reason}`);
  else engines.push(engine);
}

const runsAllFiles = engines.includes("chromium") && !values.quick;
const files = (positionals.length > 0 ? positionals.map((path) => resolve(path)) : listTestFiles())
  .filter((file) => runsAllFiles || !needsBrowser(file) || basename(file) === CROSS_BROWSER_TEST)
  .filter((file) => !values.quick || basename(file) !== RELEASE_ONLY_TEST)
  .sort(compareFiles);
// A browser test spends part of its time waiting for frames and timers, so there are more processes than cores.
const processCount = Math.min(files.length, availableParallelism() + (runsAllFiles ? 2 : 0));
const scriptDirectory = mkdtempSync(join(tmpdir(), "bayescope-tests-"));
const scripts = Array.from({ length: processCount }, (_, index) => {
  const [script, suitesUrl] = [join(scriptDirectory, `process-${index}.mjs`), import.meta.resolve("./suites.mjs")];
  const args = [files, scriptDirectory].map((value) => JSON.stringify(value));
  writeFileSync(script, `await (await import(${JSON.stringify(suitesUrl)})).runSuites(${args});`);
  return script;
});
// tsx lets unit tests import TypeScript.
const nodeOptions = [
  "--import=tsx",
  "--test",
  `--test-concurrency=${scripts.length}`,
  "--test-reporter=spec",
  `--test-timeout=${TIMEOUT_MS}`,
];
const env = { ...process.env, BAYESCOPE_BROWSERS: engines.join() };
const { status } = spawnSync(process.execPath, [...nodeOptions, ...scripts], { env, stdio: "inherit" });
rmSync(scriptDirectory, { recursive: true });

for (const omission of omissions) console.error(omission);
process.exitCode = status === 0 && !(omissions.length > 0 && requiresAllBrowsers()) ? 0 : 1;
