// Small templates that the figure's parts share.

import { guard } from "lit/directives/guard.js";
import { html, nothing, type TemplateResult } from "lit/html.js";
import { createMessage, type MessageArgument, type MessageDescriptor, type Texts } from "../i18n/texts.ts";
import { clamp } from "../render/scale.ts";

/** Strokes on a 20 by 20 grid. */
const ICONS = {
  play: "M7 4.5v11l9-5.5z",
  pause: "M6 5h2v10H6zM12 5h2v10h-2z",
  replay: "M4 10a6 6 0 1 0 2-4.5L4 7.5M4 3.5v4h4",
  back: "M14 5.5v9L7.5 10zM5 5.5v9",
  forward: "M6 5.5v9l6.5-4.5zM15 5.5v9",
  move: "M5 3.5l10.5 6-4.7 1.4L8.5 16z",
  spray: "M5 6h.1M10 4h.1M15 6.5h.1M8 9.5h.1M12.5 10.5h.1M4.5 13h.1M9.5 15.5h.1M15 14.5h.1",
  erase: "M8 16l-4.5-4.5L11 4l5.5 5.5L10 16zM7 8l5.5 5.5M10 16h6.5",
  undo: "M7.5 4.5L4 8l3.5 3.5M4 8h8a4 4 0 0 1 0 8H9",
  redo: "M12.5 4.5L16 8l-3.5 3.5M16 8H8a4 4 0 0 0 0 8h3",
  pin: "M7 3.5h6M8 3.5v5L5.5 12h9L12 8.5v-5M10 12v5",
  file: "M10 13V4M6.5 7.5L10 4l3.5 3.5M4 13v3h12v-3",
  type: "M3 5.5h14v9H3zM6 8.5h.1M10 8.5h.1M14 8.5h.1M7 11.7h6",
  share: "M8.5 11.5l3-3M9.5 6l1.3-1.3a3.2 3.2 0 0 1 4.5 4.5L14 10.5M10.5 14l-1.3 1.3a3.2 3.2 0 0 1-4.5-4.5L6 9.5",
  present: "M4 8V4h4M12 4h4v4M16 12v4h-4M8 16H4v-4",
  open: "M8.5 5H4v11h11v-4.5M12 4h4v4M16 4l-6.5 6.5",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  swap: "M4 7h12l-3-3M16 13H4l3 3",
  question: "M7 7.2a3 3 0 1 1 4.4 2.7c-.9.5-1.4 1.1-1.4 2.1M10 15.5h.1",
  prior: "M2.5 15.5c4.5 0 4.5-11 7.5-11s3 11 7.5 11",
  summary: "M14.5 4.5h-9l5 5.5-5 5.5h9",
  clear: "M4 6h12M8 6V4h4v2M6 6l.7 10h6.6L14 6",
  settings: "M4 6.5h12M4 13.5h12M8 4v5M12.5 11v5",
};

export type Icon = keyof typeof ICONS;

export const renderIcon = (name: Icon): TemplateResult =>
  html`<svg class="icon-${name}" viewBox="0 0 20 20" aria-hidden="true"><path d=${ICONS[name]}></path></svg>`;

/** A message in a template, rendered again only when it changes. */
export function renderMessage(texts: Texts, text: string | MessageDescriptor, ...args: MessageArgument[]): unknown {
  const message = typeof text === "string" ? createMessage(text, ...args) : text;
  return guard([texts, JSON.stringify(message)], () => texts.formatNodes(message));
}

export interface ButtonOptions {
  icon: Icon;
  label: string;
  onClick(): void;
  /** Shows the label beside the icon. */
  showLabel?: boolean;
  tooltip?: string;
  pressed?: boolean;
  disabled?: boolean;
}

// A disabled button would drop the keyboard's focus, as on undoing the last change.
export const renderButton = ({
  icon,
  label,
  onClick,
  showLabel,
  tooltip,
  pressed,
  disabled,
}: ButtonOptions): TemplateResult =>
  html`<button class="quiet" aria-label=${label} title=${tooltip ?? label} aria-pressed=${pressed ?? nothing}
    aria-disabled=${disabled || nothing} @click=${() => disabled || onClick()}
    >${renderIcon(icon)}${showLabel ? html`<span>${label}</span>` : nothing}</button>`;

export const getEventInput = (event: Event): HTMLInputElement => event.currentTarget as HTMLInputElement;

/** Fills a slider's track up to its thumb. */
export const toTrackStyle = (fraction: number): string => `--fraction:${clamp(fraction || 0, 0, 1)}`;

/** Lets a box grow and never shrink, so that text which changes during playback does not shift the page. */
export function lockMinHeights(boxes: Iterable<HTMLElement>): void {
  // `offsetHeight` is rounded, and locking to it would shift what follows by a fraction of a pixel.
  const heights = [...boxes].map((box) => [box, getComputedStyle(box).height] as const);
  for (const [box, height] of heights) box.style.minHeight = height;
}
