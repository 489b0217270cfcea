// Numbers and the user's texts as source code.

const LINE_LENGTH = 96;
/** Characters that end a line, reorder it, or cannot be seen. */
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** A string literal of both Python and R. Neither can print an unpaired surrogate, and R has no NUL. */
export const quoteText = (text: string): string =>
  JSON.stringify(text.replace(/[\0\p{Surrogate}]/gu, "\ufffd")).replace(
    UNSAFE_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** `items` between `opening` and `closing`: on one line if they fit, and otherwise wrapped and indented. */
export function formatList(opening: string, items: string[], closing: string, indent: string): string {
  if (items.join(", ").length <= LINE_LENGTH - 30) return opening + items.join(", ") + closing;
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + item.length < LINE_LENGTH) lines[last] += `, ${item}`;
    else lines.push(indent + item);
  }
  return `${opening}\n${lines.join(",\n")}\n${closing}`;
}

export const transposeColumns = (columns: Float64Array[]): number[][] =>
  Array.from(columns[0], (_, row) => columns.map((column) => column[row]));

export const isMatrix = (value: unknown): value is number[][] => Array.isArray(value) && Array.isArray(value[0]);

/** A probability as a percentage, without the rounding error of the product. */
export const formatMass = (mass: number): string => `${Number((100 * mass).toPrecision(12))}%`;
