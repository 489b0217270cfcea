// The scene's link in the page's URL.

/** In characters. Browsers refuse URLs not far beyond it. */
export const MAX_LINK_LENGTH = 500_000;

/** The link after `#`. An anchor is not one, even if the page has lost it, nor is the bare suffix that WordPress appends. */
export function readUrlLink(): string {
  const hash = location.hash.slice(1);
  return /^(\?|[a-z-]+$)/.test(hash) || document.getElementById(hash) ? "" : hash;
}
