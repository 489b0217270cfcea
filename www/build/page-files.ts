// Puts a content hash in the name of every script, style sheet, font, image and engine that the site's pages refer to.

import { existsSync, rmSync } from "node:fs";
import { posix } from "node:path";
import { hashContents, listDistFiles, readDistFile, writeDistFile } from "./files.ts";
import { DIST } from "./options.ts";

/** A relative URL of such a file, in an HTML attribute or in CSS. */
const REFERENCE = /(?<= (?:href|src|srcset)="|url\("?)[\w./-]+\.(?:js|css|woff2|svg|png|wasm)(?=[")])/g;

/** `renamedFiles` maps the paths that already have a new URL to that URL, and gains the files renamed here. */
export function hashPageFiles(renamedFiles: Map<string, string>): void {
  function rewriteReferences(path: string): string {
    const directory = posix.dirname(path);
    return String(readDistFile(path)).replace(REFERENCE, (reference) => {
      const target = posix.join(directory, reference);
      if (!renamedFiles.has(target) && !existsSync(`${DIST}/${target}`)) {
        throw new Error(`${DIST}/${path} refers to ${reference}, which does not exist`);
      }
      return posix.relative(directory, renamedFiles.get(target) ?? renameFile(target));
    });
  }

  function renameFile(path: string): string {
    const contents = path.endsWith(".css") ? rewriteReferences(path) : readDistFile(path);
    const hashedPath = path.replace(/\.\w+$/, `.${hashContents([contents])}$&`);
    writeDistFile(hashedPath, contents);
    rmSync(`${DIST}/${path}`);
    renamedFiles.set(path, hashedPath);
    return hashedPath;
  }

  for (const path of listDistFiles()) if (path.endsWith(".html")) writeDistFile(path, rewriteReferences(path));
}
