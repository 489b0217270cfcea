// Writes dist/THIRD-PARTY-NOTICES.txt: the licenses of the Rust crates, npm packages and fonts that dist/ contains.

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeDistFile } from "./files.ts";
import { bundledFiles, DIST } from "./options.ts";

interface Dependency {
  name: string;
  version: string;
  license: string;
  authors?: string[];
  directory: string;
}

const TARGET = "wasm32-unknown-unknown";
const FONT_PACKAGES = ["@fontsource/source-serif-4", "@fontsource/stix-two-math"];
const LICENSE_FILE = /^(un)?licen[cs]e|^copying|^copyright|^notice/i;
const SEPARATOR = `\n\n${"=".repeat(80)}\n\n`;
const INTRODUCTION = `Bayescope is licensed under MIT or Apache-2.0: see LICENSE-MIT and LICENSE-APACHE beside this file.
It contains the software and fonts below, each listed above the license text that it comes with.

The WebAssembly modules also contain parts of the Rust standard library, copyright the Rust Project Developers,
licensed under MIT or Apache-2.0.`;

const runCargo = (...args: string[]): string =>
  execFileSync("cargo", [...args, "--locked", "--quiet"], { encoding: "utf8", maxBuffer: 2 ** 28 });

/** The crates linked into the modules. Procedural macros and build dependencies only run on the build machine. */
function listCrates(): Dependency[] {
  const metadata: { packages: (Dependency & { source: string | null; manifest_path: string })[] } = JSON.parse(
    runCargo("metadata", "--format-version=1", `--filter-platform=${TARGET}`),
  );
  const roots = metadata.packages.filter(({ name, source }) => !source && name.endsWith("-wasm"));
  const selection = roots.map(({ name }) => `--package=${name}`);
  const tree = runCargo("tree", ...selection, `--target=${TARGET}`, "--edges=normal,no-proc-macro", "--prefix=none");
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  return metadata.packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
}

function listPackages(): Dependency[] {
  const directories = [...bundledFiles].flatMap(
    (path) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(directories.sort()), ...FONT_PACKAGES.map((name) => `node_modules/${name}`)].map((directory) => ({
    ...JSON.parse(readFileSync(join(directory, "package.json"), "utf8")),
    directory,
  }));
}

function readLicenseTexts({ name, license, authors, directory }: Dependency): string[] {
  const files = readdirSync(directory, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && LICENSE_FILE.test(entry.name),
  );
  if (files.length > 0) return files.map((file) => readFileSync(join(directory, file.name), "utf8").trim());
  // A few crates are published without a license file of their own.
  const holders = authors?.length ? authors.join(", ").replace(/ <.*?>/g, "") : `the authors of ${name}`;
  const standardText = readFileSync("LICENSE-MIT", "utf8").replace(/^Copyright.*/m, `Copyright (c) ${holders}`);
  if (/\bMIT\b/.test(license) && !license.includes("AND")) return [standardText.trim()];
  throw new Error(`${name} has no license file in ${directory}, and its license "${license}" is not MIT`);
}

/** Runs after every bundling step. */
export function writeLicenses(): void {
  const namesByText = new Map<string, string[]>();
  for (const dependency of [...listCrates(), ...listPackages()]) {
    const { name, version, license } = dependency;
    for (const text of readLicenseTexts(dependency)) {
      namesByText.set(text, [...(namesByText.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  const sections = [...namesByText].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  writeDistFile("THIRD-PARTY-NOTICES.txt", `${[INTRODUCTION, ...sections].join(SEPARATOR)}\n`);
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(name, `${DIST}/${name}`);
}
