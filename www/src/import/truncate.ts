// Shortens a user's text for display.

/** `maxLength` counts code points, so no surrogate pair is split. */
export function truncateText(text: string, maxLength: number): string {
  const characters = [...text.slice(0, 2 * maxLength + 2)];
  return characters.slice(0, maxLength).join("") + (characters.length > maxLength ? "…" : "");
}
