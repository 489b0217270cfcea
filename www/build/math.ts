// Compiles TeX to MathML, and subsets the math font to the symbols that it has compiled.

import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import subsetFont from "subset-font";
import temml from "temml";
import { DIST } from "./options.ts";

const FONT = "@fontsource/stix-two-math";
const COLOR_ROLES = ["truth", "data", "prior", "likelihood", "posterior", "predictive"];
const MACROS = {
  ...Object.fromEntries(COLOR_ROLES.map((role) => [`\\${role}`, `\\class{${role}}{#1}`])),
  "\\slot": "\\text{@#1@}",
};

const listCharacters = (first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index));

/** Browsers substitute these for single Latin and Greek letters in `<mi>`. */
const ITALIC_LETTERS = ["ℎ", ...listCharacters(0x1d434, 0x1d467), ...listCharacters(0x1d6e2, 0x1d71b)];

/** The characters of the font subset. It starts with those that fill slots at run time. */
const symbols = new Set("0123456789.−–×∞⁻⁰¹²³⁴⁵⁶⁷⁸⁹⋮⋯⋱\u202f");

/** `\truth{}`, `\data{}`, `\prior{}`, `\likelihood{}`, `\posterior{}` and `\predictive{}` set a class of that name. */
export function compileInlineMath(tex: string): string {
  // Chromium spaces an operator in a script as widely as one on the line, unless braces make it a plain symbol.
  const tight = tex.replace(/[_^]\{(?:[^{}]|\{[^{}]*\})*\}/g, (script) =>
    script.replace(/(?<=[\w}]) ?([-+=])/g, "{$1}"),
  );
  const markup = temml
    .renderToString(tight, { macros: { ...MACROS }, trust: true, throwOnError: true, wrap: "none" })
    .replace(/<mtext([^>]*)>@(\d+)@<\/mtext>/g, '<mrow$1 data-slot="$2"></mrow>')
    // The star of a new point is a name, which WebKit would space as a product.
    .replace(/<mo[^>]*>∗<\/mo>/g, "<mi>∗</mi>");
  for (const symbol of markup.replace(/<[^>]*>/g, "")) symbols.add(symbol);
  // A radical sign is drawn from the font, but is no character of the markup.
  if (/<m(sqrt|root)\b/.test(markup)) symbols.add("√");
  for (const [, letter] of markup.matchAll(/<mi(?![^>]*mathvariant)[^>]*>(.)<\/mi>/gu)) {
    for (const italic of ITALIC_LETTERS) if (italic.normalize("NFKC") === letter.normalize("NFKC")) symbols.add(italic);
  }
  return markup;
}

/** Splits `tex` before each match of `delimiter` that is outside all brackets and environments. */
function splitBefore(tex: string, delimiter: RegExp): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of tex.matchAll(/\\[a-zA-Z]+|\\.|./gs)) {
    if (/^(\\left|\\begin|[{([])$/.test(token)) depth++;
    if (/^(\\right|\\end|[})\]])$/.test(token)) depth--;
    if (depth === 0 && delimiter.test(token)) parts.push("");
    parts[parts.length - 1] += token;
  }
  return parts.filter((part) => part.trim());
}

/** `\\` starts a line. Where a line is too long it wraps, first at `\quad` and then before a relation or `\allowbreak`. */
export function compileDisplayMath(tex: string): string {
  const split = (source: string, delimiter: RegExp): string[] =>
    splitBefore(source, new RegExp(`${delimiter.source}$`)).map((part) => part.replace(delimiter, ""));
  const wrapInSpan = (name: string, parts: string[]): string => `<span class="${name}">${parts.join("")}</span>`;
  const compileTerm = (part: string, index: number): string =>
    compileInlineMath(`\\displaystyle ${index ? "{}" : ""}${part.replace("\\allowbreak", "")}`);
  const compileGroup = (source: string): string =>
    wrapInSpan("math-group", splitBefore(source, /^(=|\\approx|\\propto|\\allowbreak)$/).map(compileTerm));
  const compileLine = (source: string): string => wrapInSpan("math-line", split(source, /^\\q?quad/).map(compileGroup));
  return split(tex, /^\\\\/).map(compileLine).join("");
}

/** Runs after every step that compiles TeX. */
export async function writeMathFont(): Promise<void> {
  const read = (path: string): Promise<Buffer> => readFile(fileURLToPath(import.meta.resolve(`${FONT}/${path}`)));
  const font = await read("files/stix-two-math-latin-400-normal.woff2");
  const options = { targetFormat: "woff2", noHinting: true } as const;
  await writeFile(`${DIST}/math.woff2`, await subsetFont(font, [...symbols].join(""), options));
  await writeFile(`${DIST}/math-license.txt`, await read("LICENSE"));
}
