// The serif font of the site's prose.

import { copyFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import subsetFont from "subset-font";
import { listDistFiles, readDistFile, writeDistFile } from "../files.ts";
import { DIST } from "../options.ts";

const WEIGHTS = [400, 600] as const;
/** Printable ASCII and the no-break space, which a page may have only as entities or from a script. */
const BASE_CHARACTERS = String.fromCharCode(0xa0, ...Array.from({ length: 95 }, (_, index) => 0x20 + index));

const resolveFile = (path: string): string => fileURLToPath(import.meta.resolve(`@fontsource/source-serif-4/${path}`));

export const readSerifFont = (weight: (typeof WEIGHTS)[number]): Buffer =>
  readFileSync(resolveFile(`files/source-serif-4-latin-${weight}-normal.woff2`));

/** Subsets the font to the pages' characters, which nearly halves it. Runs after every step that writes a page. */
export async function writeSerifFonts(): Promise<void> {
  const pages = listDistFiles().filter((path) => path.endsWith(".html"));
  const characters = [...new Set(BASE_CHARACTERS + pages.map(readDistFile).join(""))].join("");
  const options = { targetFormat: "woff2" as const, keepFeatures: ["kern", "liga", "tnum"] };
  for (const weight of WEIGHTS) {
    writeDistFile(`site/serif-${weight}.woff2`, await subsetFont(readSerifFont(weight), characters, options));
  }
  copyFileSync(resolveFile("LICENSE"), `${DIST}/site/serif-license.txt`);
}
