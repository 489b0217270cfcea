// Text as a cell of a CSV file or of a pasted table, which a spreadsheet never evaluates.

import { BIDI_CONTROLS } from "../i18n/bidi.ts";

/** A sign, digits with any decimal and grouping marks, and an exponent or a percent sign. It can call no function. */
const NUMBER = /^ *[-+−]?[\d.,\u00a0\u202f ]*(e[-+]?\d+|%)?$/i;
const FORMULA_START = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

export type Separator = "," | ";" | "\t";

/** A spreadsheet may split a file at any separator, but splits pasted text only at tabs. */
const NEEDS_QUOTES: Record<Separator, RegExp> = { ",": /[",;\s]/, ";": /[",;\s]/, "\t": /["\t\r\n]/ };

/**
 * A spreadsheet evaluates a cell that starts like a formula, quoted or not, unless an apostrophe comes first. CSV has
 * no escape for a bidi control, which would reorder the rest of its line.
 */
export function formatCell(text: string, separator: Separator = ","): string {
  let cell = text.replace(BIDI_CONTROLS, "");
  if (NUMBER.test(cell)) {
    cell = cell.replace("−", "-");
    return cell.includes(separator) ? `"${cell}"` : cell;
  }
  if (FORMULA_START.test(cell)) cell = `'${cell}`;
  return NEEDS_QUOTES[separator].test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}
