// Keeps a user's text from reordering the text around it (Unicode Standard Annex #9).

export const BIDI_CONTROLS = /\p{Bidi_Control}/gu;
/** A paragraph separator would end an isolate early. */
const PARAGRAPH_SEPARATORS = /[\p{Cc}\u2029]/gu;
/** The blocks of the right-to-left scripts. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Removes bidi controls from `text`, and wraps right-to-left text in FSI and PDI. The closing LRM protects the digits
 * that follow even where a line break has separated the PDI from its FSI.
 */
export function isolateText(text: string): string {
  const stripped = text.replace(BIDI_CONTROLS, "");
  return RIGHT_TO_LEFT.test(stripped) ? `\u2068${stripped.replace(PARAGRAPH_SEPARATORS, " ")}\u2069\u200e` : stripped;
}
