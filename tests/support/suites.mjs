// Runs several test files in one process, which then loads Playwright, tsx and the engines only once.

import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, describe } from "node:test";
import { pathToFileURL } from "node:url";

/** Returns whether this process is the first to create `lockPath`. */
function tryLock(lockPath) {
  try {
    writeFileSync(lockPath, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (error.code === "EEXIST") return false;
    throw error;
  }
}

/**
 * Runs those of `paths` that no other process has locked in `lockDirectory`. Each file becomes a suite, and is imported
 * only when the previous one has finished.
 */
export async function runSuites(paths, lockDirectory) {
  for (const [index, path] of paths.entries()) {
    if (!tryLock(join(lockDirectory, `${index}.lock`))) continue;
    await new Promise((resolve) =>
      describe(`${basename(dirname(path))}/${basename(path)}`, () => {
        after(resolve);
        return import(pathToFileURL(path)).catch((error) => {
          // A suite that fails to load runs no hook.
          resolve();
          throw error;
        });
      }),
    );
  }
}
