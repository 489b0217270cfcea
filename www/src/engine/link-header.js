// Reads the header of a share link, as docs/links.md specifies it, before any engine has loaded.
// It is JavaScript so that the build and the tests can import it without a loader.

/**
 * By version: the bytes that follow the demo's code. In version 2 they are the tag of field 0 and its value.
 * @type {Record<number, Record<"en" | "ja", string>>}
 */
const LANGUAGE_BYTES = {
  1: { en: "\x01", ja: "\x02" },
  2: { en: "\0\0\x30", ja: "\0\0\x60" },
};

/**
 * Up to six leading bytes as a binary string, which is empty if `link` does not start with base64url.
 * @param {string} link
 */
function decodeHeader(link) {
  const [header = ""] = /^(?:[\w-]{4}){1,2}/.exec(link.trim()) ?? [];
  return atob(header.replaceAll("-", "+").replaceAll("_", "/"));
}

/**
 * The demo's code, which is the second byte in every version of the format. NaN if `link` has no header.
 * @param {string} link The part of a link after `#`.
 * @returns {number}
 */
export const parseDemoCode = (link) => decodeHeader(link).charCodeAt(1);

/**
 * @param {string} link The part of a link after `#`.
 * @returns {"en" | "ja" | undefined}
 */
export function parseLinkLanguage(link) {
  const header = decodeHeader(link);
  const patterns = LANGUAGE_BYTES[header.charCodeAt(0)];
  return patterns && /** @type {const} */ (["en", "ja"]).find((language) => header.startsWith(patterns[language], 2));
}
