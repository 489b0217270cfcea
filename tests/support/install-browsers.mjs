// Installs missing browsers with apt, where that needs no password. Arguments are keys of `PROGRAMS` that must exist.

import { spawnSync } from "node:child_process";
import { describeMissingProgram, findProgram, PROGRAMS, requiresAllBrowsers } from "./programs.mjs";

function runAptGet(...args) {
  const sudo = process.getuid?.() === 0 ? [] : ["sudo", "--non-interactive"];
  const [program, ...rest] = [...sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
  return spawnSync(program, rest, { stdio: ["ignore", "ignore", "inherit"] }).status === 0;
}

const isInstallable = (name) => spawnSync("apt-get", ["install", "--simulate", name]).status === 0;

const requestedKeys = process.argv.slice(2);
const listMissingKeys = () =>
  (requestedKeys.length > 0 ? requestedKeys : Object.keys(PROGRAMS)).filter((key) => !findProgram(key));

if (listMissingKeys().length > 0 && process.platform === "linux" && runAptGet("update")) {
  const packages = listMissingKeys().flatMap((key) => PROGRAMS[key].packages.find(isInstallable) ?? []);
  console.log(`Installing ${packages.join(", ")}`);
  runAptGet("install", "--yes", "--no-install-recommends", ...packages);
}
for (const key of listMissingKeys()) {
  console.error(describeMissingProgram(key));
  if (requestedKeys.length > 0 || requiresAllBrowsers()) process.exitCode = 1;
}
