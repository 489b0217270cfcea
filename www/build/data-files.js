// The text files of the built-in datasets that engines request on first use.

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";

const DIRECTORY = new URL("../../crates/bayescope-demos/data/files/", import.meta.url);

export const dataFiles = readdirSync(DIRECTORY).map((file) => ({
  name: basename(file, ".txt"),
  text: readFileSync(new URL(file, DIRECTORY), "utf8"),
}));

/** @param {typeof import("../generated/engine.js").Session} sessionClass */
export function provideDataFiles(sessionClass) {
  for (const { name, text } of dataFiles) sessionClass.provideDataFile(name, text);
}
