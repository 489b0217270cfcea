// A panel's overlay: the tooltip, the ring around a draggable point, and the keyboard's cursor and help.

import { html, nothing, type TemplateResult } from "lit/html.js";
import { clamp, type Point } from "../../render/scale.ts";
import type { FigureContext, InteractionState, PanelContext } from "../context.ts";
import { renderMessage } from "../widgets.ts";

export function renderOverlay(
  { texts, player }: FigureContext,
  { plot, panel, size }: PanelContext,
  { position, activeTool, tool, isKeyboardDriven, hitTestResult }: InteractionState,
): TemplateResult {
  const toPixel = ([x, y]: Point): Point => [clamp(plot.x(x), 0, size[0]), clamp(plot.y(y), 0, size[1])];
  const toStyle = (point: Point): string =>
    toPixel(point).reduce((css, pixel, axis) => `${css}--${"xy"[axis]}:${pixel}px;`, "");
  const target = activeTool || tool === "spray" ? undefined : hitTestResult?.target;
  const lines = (activeTool && !isKeyboardDriven ? undefined : hitTestResult?.lines) ?? [];
  const [x, y] = position ? toPixel(position) : [0, 0];
  const isInteractive = panel.click !== "nothing" || panel.handles.length > 0;
  const cursor = isKeyboardDriven ? position : undefined;
  return html`${cursor && isInteractive ? html`<p class="keys" aria-hidden="true">${texts.format("ui.keys.short")}</p>` : nothing}
    ${target ? html`<i class="target" .style=${toStyle(target)}></i>` : nothing}
    ${cursor ? html`<i class="cursor ${activeTool ? "dragging" : ""}" .style=${toStyle(cursor)}></i>` : nothing}
    <div class="tooltip ${lines.length === 0 ? "empty" : y < size[1] / 2 ? "under" : ""}" aria-live=${isKeyboardDriven && !player.isPlaying ? "polite" : "off"}
      .style=${position && lines.length ? `${toStyle(position)}--x-fraction:${x / size[0]}` : ""}>
      ${activeTool && isKeyboardDriven ? html`<p>${texts.format("ui.held")}</p>` : nothing}
      ${lines.map((line) => html`<p>${renderMessage(texts, line)}</p>`)}</div>`;
}
