// Presentation mode: the figure fills the screen, and Space and a presenter's remote drive its timeline.

import type { FigureContext } from "../context.ts";

/** A presenter's remote sends one pair or the other. */
const STEP_KEYS: Record<string, number> = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };

function ignoreFullscreenError(): void {
  // A frame or a phone may deny full-screen mode. The class `presenting` fills the window in either case.
}

export function startPresentation(figure: FigureContext, signal: AbortSignal): void {
  const { node, player } = figure;
  const root = node.getRootNode() as ShadowRoot;
  /** The user reached the focused control by Tab or is typing in it, so it keeps Space and the arrow keys. */
  let isControlInUse = false;

  function isTimelineKey({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const focused = root.activeElement;
    if (ctrlKey || metaKey || altKey || focused?.closest("dialog")) return false;
    if (key === "PageDown" || key === "PageUp") return true;
    if (key === " ") return !focused?.matches(isControlInUse ? "*" : "textarea");
    return key in STEP_KEYS && !focused?.matches(isControlInUse ? "input, select, textarea, .stage" : "textarea");
  }

  // Capturing at the window works wherever a click has left the focus, even outside the figure.
  function onKey(event: KeyboardEvent): void {
    if (event.key === "Tab") isControlInUse = true;
    if (!isTimelineKey(event)) {
      if (root.activeElement) return;
      event.stopPropagation();
      onEscape(event);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (event.type !== "keydown") return;
    if (event.key !== " ") player.animateBy(STEP_KEYS[event.key]);
    else if (!event.repeat) player[player.isPlaying ? "pause" : "play"]();
  }

  function onEscape({ type, key, defaultPrevented }: KeyboardEvent): void {
    const isConsumed = defaultPrevented || root.activeElement?.closest("dialog");
    if (type === "keydown" && key === "Escape" && !isConsumed) figure.togglePresentation();
  }

  function trackControlUse({ type, target }: Event): void {
    // Typing starts the use of a text box, and applying its value ends it.
    if (type === "pointerdown" || (target as Element).matches("[type=text], [type=search], [type=number]")) {
      isControlInUse = type === "input";
    }
  }

  for (const type of ["keydown", "keypress", "keyup"] as const)
    addEventListener(type, onKey, { capture: true, signal });
  for (const type of ["pointerdown", "input", "change"]) node.addEventListener(type, trackControlUse, { signal });
  node.addEventListener("keydown", onEscape, { signal });
  node.addEventListener("fullscreenchange", () => node.matches(":fullscreen") || figure.togglePresentation(), {
    signal,
  });
  signal.addEventListener("abort", () => {
    node.classList.remove("presenting");
    if (node.matches(":fullscreen")) document.exitFullscreen().catch(ignoreFullscreenError);
  });
  node.classList.add("presenting");
  node.requestFullscreen?.().catch(ignoreFullscreenError);
  // Enter should now play, and not press the button that leaves.
  node.querySelector<HTMLElement>(".play")?.focus({ preventScroll: true });
}
