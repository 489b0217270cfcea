// The figure's table of numbers at full precision.

import type { Frame } from "../../generated/engine.js";
import type { MessageArgument, Texts } from "../i18n/texts.ts";
import { formatCell } from "./cells.ts";

/** The last argument of these messages is the exact value of the number that they display. */
const ROUNDED_KEYS = ["unrounded", "fixed"];

export function listExactNumbers(argument: MessageArgument): number[] {
  if (typeof argument !== "object") return typeof argument === "number" ? [argument] : [];
  return (ROUNDED_KEYS.includes(argument.key) ? argument.args.slice(-1) : argument.args).flatMap(listExactNumbers);
}

/** A line for each readout, with tabs between its label, its text as displayed, and each number of that text. */
export function formatReadouts({ readouts }: Frame, texts: Texts): string {
  const lines = readouts.map(({ label, value }) => {
    const cells = [label, value].map((message) => formatCell(texts.format(message), "\t"));
    return `${[...cells, ...listExactNumbers(value)].join("\t")}\n`;
  });
  return lines.join("");
}
