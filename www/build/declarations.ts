// Writes the package's TypeScript declarations into dist/types/.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { writeDistFile } from "./files.ts";
import { GENERATED } from "./options.ts";

export async function writeDeclarations(): Promise<void> {
  const compiler = ["node_modules/typescript/bin/tsc", "--project", "www/tsconfig.declarations.json"];
  execFileSync(process.execPath, compiler, { stdio: "inherit" });
  for (const name of ["numbers", "engine", "table"]) {
    // wasm-bindgen's classes name `Symbol.dispose`, which users' own settings may not know.
    const text = `/// <reference lib="esnext.disposable" />\n${await readFile(`${GENERATED}/${name}.d.ts`)}`;
    writeDistFile(`types/generated/${name}.d.ts`, text);
  }
}
