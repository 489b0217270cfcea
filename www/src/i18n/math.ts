// Turns the string tables' MathML into nodes or into plain text.

import { getTrustedTypesPolicy } from "./trusted.ts";

/** Opens and closes a subscript in flattened text. */
export const SUBSCRIPT = "\0";

const BOLD_ITALIC = /[\u{1d468}-\u{1d49b}\u{1d71c}-\u{1d755}]/u;
const COMBINING: Record<string, string> = { ˆ: "\u0302", "‾": "\u0304", "~": "\u0303" };
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** `markup` comes from the build, never from a user. */
export function parseMath(markup: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = getTrustedTypesPolicy().createHTML(markup);
  const fragment = document.importNode(template.content, true);
  // A content security policy refuses style attributes, but not the same styles set from script.
  for (const node of fragment.querySelectorAll<MathMLElement>("[data-style]")) {
    node.style.cssText = node.dataset.style ?? "";
  }
  return fragment;
}

export const findSlots = (math: ParentNode): [index: number, slot: MathMLElement][] =>
  [...math.querySelectorAll<MathMLElement>("[data-slot]")].map((slot) => [Number(slot.dataset.slot), slot]);

export function createMathNode(tag: string, ...children: (Node | string)[]): MathMLElement {
  const node = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  node.append(...children);
  return node;
}

/**
 * Restyles a label's letters so that any serif font can set them. Left alone, they are code points of the
 * Mathematical Alphanumeric Symbols, which only a math font has.
 */
export function useTextFont(math: ParentNode): void {
  for (const node of math.querySelectorAll<MathMLElement>("mi")) {
    const text = node.textContent ?? "";
    const isBold = /[\u{1d400}-\u{1d7ff}]/u.test(text);
    const isItalic = isBold ? BOLD_ITALIC.test(text) : text.length === 1 && !node.hasAttribute("mathvariant");
    node.textContent = text.normalize("NFKC");
    node.setAttribute("mathvariant", "normal");
    if (isBold) node.style.fontWeight = "bold";
    if (isItalic) node.style.fontStyle = "italic";
  }
}

function flattenNode(tag: string, parts: string[]): string {
  const [base, script = "", upper] = parts;
  const subscripted = base + SUBSCRIPT + script.replaceAll(SUBSCRIPT, "") + SUBSCRIPT;
  const formatSuperscript = (text = ""): string => ({ "2": "²", "−1": "⁻¹" })[text] ?? `^${text}`;
  switch (tag) {
    case "msub":
      return subscripted;
    case "msup":
      return base + formatSuperscript(script);
    case "msubsup":
      return subscripted + formatSuperscript(upper);
    case "mover":
      return base + (COMBINING[script] ?? "");
    default:
      return parts.join(tag === "mfrac" ? "/" : "");
  }
}

/** The mathematics as one line of plain letters. It needs no DOM, so the build can draw figures too. */
export function flattenMath(markup: string, formatSlot: (index: number) => string): string {
  const stack: string[][] = [[]];
  for (const [, closingTag, slotIndex, text] of markup.matchAll(/<\/(\w+)>|<[^>]*?(?:data-slot="(\d+)")?>|([^<]+)/g)) {
    const flat = closingTag
      ? flattenNode(closingTag, stack.pop() ?? [])
      : text?.replace(/[\u{1d400}-\u{1d7ff}]|&[#\w]+;/gu, (token) => ENTITIES[token] ?? token.normalize("NFKC"));
    if (flat === undefined) stack.push(slotIndex ? [formatSlot(Number(slotIndex))] : []);
    else stack[stack.length - 1].push(flat);
  }
  return stack[0].join("");
}
