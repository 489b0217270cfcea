// Looks messages up in string tables and fills in their arguments, which always stay text.
//
// An entry takes `{0}`, `{0:7}` (significant digits), `{0:%}`, `{0:.1}` (as many decimal places as argument 1) and
// `{0|point|points}`; `_x` and `_{xy}` are subscripts.
// Inside `$…$`, `\slot{0}` takes an argument. `[[…]]` is a hint about interaction, which images omit.

import { isolateText } from "./bidi.ts";
import { createCache } from "./cache.ts";
import { createMathNode, findSlots, flattenMath, parseMath, SUBSCRIPT, useTextFont } from "./math.ts";
import { formatFixed, formatNumber } from "./number.ts";

export const LANGUAGES = ["en", "ja"] as const;
export type Language = (typeof LANGUAGES)[number];

/** A compiled table. In an entry with mathematics, text and MathML alternate. */
export type StringTable = Record<string, string | string[]>;

export type MessageArgument = number | string | MessageDescriptor;

/** The engine's `Message`. */
export interface MessageDescriptor {
  key: string;
  args: MessageArgument[];
}

export const createMessage = (key: string, ...args: MessageArgument[]): MessageDescriptor => ({ key, args });

export const isMessageDescriptor = (value: unknown): value is MessageDescriptor =>
  Array.isArray((value as MessageDescriptor | undefined)?.args);

/** Text, or MathML with the text for its slots. */
type Part = string | { markup: string; formatSlot(index: number): string };

const PLACEHOLDER = /\{(\d+)(?::(%|\.?\d+)|\|([^|}]*)\|([^}]*))?\}|_\{((?:[^{}]|\{\d+\})*)\}|_([\p{L}\d*])/gu;
const INTERACTION_HINT = /\[\[(.*?)\]\]/g;

/** Unlike JSON, it distinguishes NaN and the infinities. */
function getCacheKey(value: MessageArgument): string {
  if (typeof value !== "object") return typeof value === "string" ? JSON.stringify(value) : String(value);
  return value.args.length > 0 ? `${value.key}(${value.args.map(getCacheKey)})` : value.key;
}

export class Texts {
  readonly language: Language;
  readonly #tables: StringTable[];
  readonly #onMissingKey?: () => void;
  readonly #getCachedRuns = createCache<string[]>(500);

  /** The first of `tables` that has a key wins. A missing key reads as itself or, with `onMissingKey`, as nothing. */
  constructor(language: Language, tables: StringTable[], onMissingKey?: () => void) {
    this.language = language;
    this.#tables = tables;
    this.#onMissingKey = onMissingKey;
  }

  /** These texts, with `table` taking precedence. */
  with(table: StringTable): Texts {
    return new Texts(this.language, [table, ...this.#tables], this.#onMissingKey);
  }

  has(key: string): boolean {
    return this.#tables.some((table) => Object.hasOwn(table, key));
  }

  getEquationMarkup(key: string): string {
    return this.#findEntry(key)[1];
  }

  /** For attributes, options, error messages and exported data. A user's name that stands alone is returned verbatim. */
  format(text: string | MessageDescriptor, ...args: MessageArgument[]): string {
    if (isMessageDescriptor(text) && text.key === "plain" && typeof text.args[0] === "string") return text.args[0];
    return this.formatRuns(text, ...args).join("");
  }

  /** For the canvas: ordinary text and subscripts alternate. Callers share the result, and must not change it. */
  formatRuns(text: string | MessageDescriptor, ...args: MessageArgument[]): string[] {
    const message = typeof text === "string" ? { key: text, args } : text;
    return this.#getCachedRuns(getCacheKey(message), () => {
      const parts = this.#toParts(message, []).map((part) =>
        typeof part === "string" ? part : flattenMath(part.markup, part.formatSlot),
      );
      return parts.join("").split(SUBSCRIPT);
    });
  }

  /** For the page, with mathematics as MathML. */
  formatNodes(text: string | MessageDescriptor, ...args: MessageArgument[]): DocumentFragment {
    const fragment = new DocumentFragment();
    let parent: ParentNode = fragment;
    for (const part of this.#toParts(text, args, true)) {
      if (typeof part !== "string") {
        const math = parseMath(part.markup);
        for (const [index, slot] of findSlots(math)) slot.append(createMathNode("mn", part.formatSlot(index)));
        useTextFont(math);
        parent.append(math);
      } else if (part !== SUBSCRIPT) parent.append(part);
      else parent = parent === fragment ? fragment.appendChild(document.createElement("sub")) : fragment;
    }
    return fragment;
  }

  #findEntry(key: string): StringTable[string] {
    const entry = this.#tables.find((table) => Object.hasOwn(table, key))?.[key];
    if (entry !== undefined || !key || !this.#onMissingKey) return entry ?? key;
    this.#onMissingKey();
    return "";
  }

  #toParts(text: string | MessageDescriptor, keyArgs: MessageArgument[], includesHints = false): Part[] {
    const { key, args } = typeof text === "string" ? { key: text, args: keyArgs } : text;
    const entry = this.#findEntry(key);
    const formatSlot = (index: number): string => this.format("plain", args[index] ?? "");
    const fillText = (segment: string): Part[] =>
      this.#fill(segment.replace(INTERACTION_HINT, includesHints ? "$1" : ""), args);
    return [entry]
      .flat()
      .flatMap((segment, index) => (index % 2 ? { markup: segment, formatSlot } : fillText(segment)));
  }

  #fill(template: string, args: MessageArgument[]): Part[] {
    const parts: Part[] = [];
    let end = 0;
    for (const match of template.matchAll(PLACEHOLDER)) {
      const [placeholder, argumentIndex, style, one, many, group, letter] = match;
      parts.push(template.slice(end, match.index));
      end = match.index + placeholder.length;
      const value = args[Number(argumentIndex)] ?? "";
      if (argumentIndex === undefined) {
        // In `x_{0}` the subscript is the argument, where there is one.
        const inner = group && args[Number(group)] !== undefined ? `{${group}}` : (group ?? letter ?? "");
        parts.push(SUBSCRIPT, ...this.#fill(inner, args), SUBSCRIPT);
      } else if (one !== undefined) parts.push(value === 1 ? one : (many ?? ""));
      else if (typeof value === "string") parts.push(isolateText(value.replaceAll(SUBSCRIPT, "")));
      else if (typeof value === "object") parts.push(...this.#toParts(value, []));
      else if (style === "%") parts.push(`${formatNumber(Math.round(value * 1000) / 10)}%`);
      else if (style?.[0] === ".") parts.push(formatFixed(value, Number(args[Number(style.slice(1))])));
      else parts.push(formatNumber(value, style ? Number(style) : undefined));
    }
    return [...parts, template.slice(end)];
  }
}
