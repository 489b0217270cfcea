// Parses and formats the text of a number box.

import type { SliderValue } from "../../generated/engine.js";
import { createMessage, type MessageDescriptor } from "../i18n/texts.ts";
import { roundForRange } from "./slider.ts";

/** The number, or the reason why `typed` is not one. */
export function parseNumberInput(typed: string): number | MessageDescriptor {
  const text = typed
    .normalize("NFKC")
    .replace(/[−–ー]/g, "-")
    .trim();
  if (!text) return createMessage("ui.empty");
  const [asInteger, asDecimal] = [text.replace(/[, ]/g, ""), text.replace(",", ".")];
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) return createMessage("ui.ambiguous", typed, asInteger, asDecimal);
  const normalized = /^[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/.test(text) ? asInteger : asDecimal;
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(normalized)) return createMessage("ui.not-number", typed);
  return Number.isFinite(Number(normalized)) ? Number(normalized) : createMessage("ui.too-large", typed);
}

export function formatNumberInput(entry: SliderValue): string {
  const { value } = entry;
  const rounded = Number.isInteger(value) || String(value).length <= 8 ? value : roundForRange(value, entry, 4);
  const needsExponent = rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e15);
  return needsExponent ? rounded.toExponential().replace("+", "") : String(rounded);
}
