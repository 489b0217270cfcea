// Parses and formats the summaries that are typed as free text.

import { createMessage, type MessageDescriptor } from "../../i18n/texts.ts";
import { parseNumberInput } from "../number-input.ts";

export type TextSummaryKind = "counts" | "frequencies";

/** Commas alone separate numbers only where nothing else does, since they may be part of a number. */
function splitNumbers(text: string): string[] {
  const split = (separator: RegExp): string[] => text.normalize("NFKC").split(separator).filter(Boolean);
  const tokens = split(/,?[\s;:、]+|,$/);
  return tokens.length > 1 ? tokens : split(/[\s,]+/);
}

/** The numbers in `text`, or the reason why it is not a summary of this `kind`. */
export function parseSummaryText(kind: TextSummaryKind, text: string): number[] | MessageDescriptor {
  const numbers: number[] = [];
  for (const [index, line] of (kind === "counts" ? [text] : text.split("\n")).entries()) {
    const tokens = splitNumbers(line);
    if (kind === "frequencies" && tokens.length !== 0 && tokens.length !== 2)
      return createMessage("problem.summary-line", index + 1);
    for (const token of tokens) {
      const number = parseNumberInput(token);
      if (typeof number !== "number") return number;
      numbers.push(number);
    }
  }
  return numbers;
}

export const formatSummaryText = (kind: TextSummaryKind, numbers: number[]): string =>
  numbers
    .map((number, index) => `${number}${kind === "frequencies" && index % 2 ? "\n" : " "}`)
    .join("")
    .trimEnd();
