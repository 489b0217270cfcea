// The only stored value that a page reads before it fetches the data chunk.

/**
 * A key of `localStorage`, set while any table is stored. Its value is the fingerprint of the dataset that other
 * demos open on, or empty if they open on their own data.
 */
export const MARKER = "bayescope-data";

/** A page in a frame is an embed, which must show what its author chose. */
export const canUseStorage = (): boolean => window === top;

export function readMarker(): string | null {
  try {
    return canUseStorage() ? localStorage.getItem(MARKER) : null;
  } catch {
    // A sandboxed page has no storage, so nothing is stored.
    return null;
  }
}
