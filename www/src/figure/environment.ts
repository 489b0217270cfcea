// What an element takes from the host page: language, theme, motion preference and visibility.

import type { Language } from "../i18n/texts.ts";
import type { Theme } from "../render/palette.ts";

const queryDarkScheme = (): MediaQueryList => matchMedia("(prefers-color-scheme: dark)");

let reducedMotionQuery: MediaQueryList | undefined;

/** Every frame of an animation asks, so the query is parsed once. */
export function prefersReducedMotion(): boolean {
  reducedMotionQuery ??= matchMedia("(prefers-reduced-motion: reduce)");
  return reducedMotionQuery.matches;
}

function* iterateAncestors(element: Element): Generator<Element> {
  const parent = element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  if (!parent) return;
  yield parent;
  yield* iterateAncestors(parent);
}

export const parseLanguage = (tag: string): Language => (/^ja\b/i.test(tag) ? "ja" : "en");

export function detectPageLanguage(element: Element): Language {
  const tag = [...iterateAncestors(element)].map((parent) => parent.getAttribute("lang")).find(Boolean);
  return parseLanguage(tag ?? navigator.language);
}

let colorParser: CanvasRenderingContext2D | null | undefined;

/** Uses the color behind the element, since pages mark their dark mode in many ways and some have none. */
export function detectPageTheme(element: Element): Theme {
  // A canvas reads every color syntax that the browser knows.
  colorParser ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  for (const parent of iterateAncestors(element)) {
    if (!colorParser) break;
    colorParser.clearRect(0, 0, 1, 1);
    colorParser.fillStyle = getComputedStyle(parent).backgroundColor;
    colorParser.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = colorParser.getImageData(0, 0, 1, 1).data;
    if (alpha > 127) return 0.3 * red + 0.6 * green + 0.1 * blue < 128 ? "dark" : "light";
  }
  const { colorScheme } = getComputedStyle(document.documentElement);
  const scheme =
    colorScheme === "normal" ? document.querySelector<HTMLMetaElement>("[name=color-scheme]")?.content : colorScheme;
  return scheme?.includes("dark") && (queryDarkScheme().matches || !scheme.includes("light")) ? "dark" : "light";
}

/** Calls `onChange` whenever the page's language or theme may have changed. */
export function observePage(
  element: Element,
  signal: AbortSignal,
  onChange: () => void,
  onVisibilityChange: (isVisible: boolean) => void,
): void {
  const attributeObserver = new MutationObserver(onChange);
  for (const root of [document.documentElement, document.body])
    if (root) attributeObserver.observe(root, { attributes: true });
  const visibilityObserver = new IntersectionObserver((entries) =>
    onVisibilityChange(entries[entries.length - 1].isIntersecting),
  );
  visibilityObserver.observe(element);
  queryDarkScheme().addEventListener("change", onChange, { signal });
  // A page that fades to its new background has the old one until the end.
  document.addEventListener("transitionend", ({ target }) => (target as Node).contains(element) && onChange(), {
    signal,
  });
  signal.addEventListener("abort", () => {
    attributeObserver.disconnect();
    visibilityObserver.disconnect();
  });
}

/** Calls `onNear` when `element` comes within a viewport's height of the viewport. */
export function observeNearViewport(element: Element, signal: AbortSignal, onNear: () => void): void {
  const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && onNear(), {
    rootMargin: "100% 0px",
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}
