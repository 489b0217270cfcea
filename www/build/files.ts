// File operations on dist/, with paths that are relative to it and use `/` on every platform.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { DIST } from "./options.ts";

export const listDistFiles = (): string[] =>
  readdirSync(DIST, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(`${DIST}/${path}`).isFile())
    .map((path) => path.replaceAll(sep, "/"))
    .sort();

export const readDistFile = (path: string): Buffer => readFileSync(`${DIST}/${path}`);

export function writeDistFile(path: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(`${DIST}/${path}`), { recursive: true });
  writeFileSync(`${DIST}/${path}`, contents);
}

/** Ten hexadecimal digits of SHA-256. */
export function hashContents(parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 10);
}
