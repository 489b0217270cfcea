// Keeps keys typed in a figure from the host page's shortcuts.
//
// Slide shows and site generators skip their shortcuts if `document.activeElement` or the event's target is a text
// box, but from outside a shadow tree both are the custom element.

/** Whether the host page should see `event`: the focused control has no use for it, and it is not text. */
function belongsToPage(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, altKey, defaultPrevented } = event;
  const target = event.composedPath()[0] as Element;
  if (defaultPrevented || target.closest("dialog, .presenting")) return false;
  // Windows reports AltGr, which types characters, as Ctrl with Alt.
  if (key === "Tab" || metaKey || (ctrlKey && !altKey)) return true;
  if (target.matches("textarea, select, input:not([type=range], [type=checkbox])")) return false;
  if (target.matches("[type=range], .stage, .math")) return /^(Page|Escape)/.test(key);
  return /^(Page|Escape|Arrow|Home|End)/.test(key);
}

export function isolateKeys(element: HTMLElement, signal: AbortSignal): void {
  for (const type of ["keydown", "keypress", "keyup"] as const) {
    element.addEventListener(type, (event) => belongsToPage(event) || event.stopPropagation(), { signal });
  }
}
