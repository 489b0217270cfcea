// Runs the generated Python, R and Stan scripts, and compares what they print with the engine's results.
// It checks the scripts whose names contain every command-line argument. With no arguments it checks all, and then
// records the verified scripts in tests/fixtures/cases/scripts.jsonl.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readStrings } from "../../../www/build/texts.ts";
import { formatJson, formatNumberTable } from "../../../www/src/share/data-formats.ts";
import { createTemplate, writeScript } from "../../../www/src/share/scripts/index.ts";
import { openScene, SCENES } from "./scenes.mjs";

/** Relative to the larger of a number and the spread of its line. A search for the shortest interval keeps half the digits. */
const TOLERANCE = 1e-6;
/** For a fraction of Stan's draws: five standard errors at this effective sample size. */
const EFFECTIVE_SAMPLE_SIZE = 1000;
const RUNNERS = {
  python: [process.env.BENCH_PYTHON, "tests/bench/scripts/run_python.py"],
  r: [process.env.BENCH_RSCRIPT, "tests/bench/scripts/run.R"],
  stan: [process.env.BENCH_PYTHON, "tests/bench/scripts/run_stan.py"],
};
if (!process.env.BENCH_PYTHON)
  throw new Error("Run this as `cargo xtask check-scripts`, which installs the interpreters.");

function findPrintingErrors(output, { expectedLines }) {
  // NumPy wraps a long array.
  const lines = output.replace(/\n /g, " ").split("\n");
  const printed = lines.map((line) => (line.match(/-?\d+\.?\d*(e[-+]?\d+)?/g) ?? []).map(Number));
  const isPrinted = (expected) => {
    const spread = Math.max(...expected) - Math.min(...expected);
    // Ten significant digits are printed.
    const isClose = (actual, value) =>
      Math.abs(actual - value) <= TOLERANCE * (spread || Math.abs(value)) + 1e-9 * Math.abs(value);
    const countMatches = (numbers) =>
      numbers.reduce((count, number) => count + Number(isClose(number, expected[count])), 0);
    return printed.some((numbers) => countMatches(numbers) === expected.length);
  };
  if (expectedLines.length === 0) return ["the scene has no numbers to compare"];
  return expectedLines.filter((expected) => !isPrinted(expected)).map((expected) => `${expected} is not in\n${output}`);
}

/** Both the figure and Stan have Monte Carlo error. */
function findEstimateErrors(draws, expectedEstimates) {
  const tolerance = 5 * Math.sqrt(2 / EFFECTIVE_SAMPLE_SIZE);
  const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return expectedEstimates.flatMap(([name, { mean, interval }]) => {
    const actualMean = average(draws[name]);
    const sd = Math.sqrt(average(draws[name].map((x) => (x - actualMean) ** 2)));
    const mass = average(draws[name].map((x) => Number(x >= interval[0] && x <= interval[1])));
    const isClose =
      Math.abs(actualMean - mean) <= tolerance * sd && Math.abs(mass - 0.95) <= tolerance * Math.sqrt(0.95 * 0.05);
    return isClose ? [] : `${name}: mean ${actualMean}, expected ${mean}; ${mass} of the draws in ${interval}`;
  });
}

function findSamplingErrors(output, job) {
  const draws = JSON.parse(output);
  if (job.expectedEstimates) return findEstimateErrors(draws, job.expectedEstimates);
  const { intervals, question } = job.input;
  if (!intervals) {
    const firstDraws = Object.values(draws).map(([first]) => first);
    return findPrintingErrors(firstDraws.join(" "), job);
  }
  const { quantities } = createTemplate(job.input);
  const compare = (name, isEvent, expected) => {
    const fraction = draws[name].filter(isEvent).length / draws[name].length;
    const tolerance = 5 * Math.sqrt((expected * (1 - expected)) / EFFECTIVE_SAMPLE_SIZE) + 1 / EFFECTIVE_SAMPLE_SIZE;
    return Math.abs(fraction - expected) <= tolerance ? [] : `${name}: ${fraction} of the draws, expected ${expected}`;
  };
  const errors = intervals.flatMap(({ quantity, index, low, high, median, mass, coverage, gap }) => {
    const variable = quantities?.find(({ id }) => id === quantity)?.variable ?? quantity;
    const name = variable in draws ? variable : `${variable}[${index + 1}]`;
    const isInside = (x) => x >= low && x <= high && !(x > gap?.[0] && x < gap?.[1]);
    return [compare(name, isInside, coverage ?? mass), coverage ? [] : compare(name, (x) => x < median, 0.5)].flat();
  });
  return question?.probability === undefined ? errors : errors.concat(compare("answer", Boolean, question.probability));
}

const filters = process.argv.slice(2);
const strings = readStrings("share", "en");
const root = mkdtempSync(join(tmpdir(), "bayescope-scripts-"));
const jobs = [];
for (const [index, scene] of SCENES.entries()) {
  let opened;
  for (const language of scene.languages ?? Object.keys(RUNNERS)) {
    const name = `${scene.demo} (scene ${index}) in ${language}`;
    if (!filters.every((filter) => name.includes(filter))) continue;
    opened ??= openScene(scene);
    const options = { fileStem: `bayescope-${scene.demo}`, formatText: (key) => strings[key] };
    const script = writeScript(language, opened.input, options);
    if (!script) continue;
    const directory = join(root, `${index}-${language}`);
    mkdirSync(directory);
    writeFileSync(join(directory, "script"), script.code);
    const file = script.dataFile;
    if (file) {
      const chunks = file.object ? formatJson(file.object, "") : formatNumberTable(file.names, file.columns);
      writeFileSync(join(directory, options.fileStem + file.suffix), [...chunks].join(""));
    }
    jobs.push({ name, scene, language, directory, code: script.code, ...opened });
  }
}
if (jobs.length === 0) throw new Error(`No script's name contains ${filters.join(" and ")}`);

for (const [language, [program, runner]] of Object.entries(RUNNERS)) {
  const selected = jobs.filter((job) => job.language === language);
  if (selected.length === 0) continue;
  const env = { ...process.env, LC_ALL: "C.UTF-8" };
  execFileSync(program, [runner, ...selected.map(({ directory }) => directory)], { env, stdio: "inherit" });
  for (const job of selected) {
    job.output = readFileSync(join(job.directory, "output"), "utf8");
    const findErrors = language === "stan" ? findSamplingErrors : findPrintingErrors;
    const errors = job.output.startsWith("FAILED") ? [job.output] : findErrors(job.output, job);
    console.log(errors.length > 0 ? `FAIL ${job.name}, in ${job.directory}\n${errors[0]}` : `ok   ${job.name}`);
    if (errors.length > 0) process.exitCode = 1;
  }
}

if (!process.exitCode) {
  rmSync(root, { recursive: true });
  if (filters.length === 0) recordScripts();
}

function recordScripts() {
  const toPlain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
  const lines = SCENES.filter(({ isRecorded }) => isRecorded).map((scene) => {
    const own = jobs.filter((job) => job.scene === scene);
    const scripts = Object.fromEntries(own.map(({ language, code }) => [language, code]));
    return `${JSON.stringify({ demo: scene.demo, input: own[0].input, scripts, pythonOutput: own[0].output }, toPlain)}\n`;
  });
  writeFileSync("tests/fixtures/cases/scripts.jsonl", lines.join(""));
}
