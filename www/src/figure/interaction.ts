// What a pointer or the keyboard's cursor does in a panel: it reads values, and drags, adds and removes points.

import { render } from "lit/html.js";
import type { HitTestResult } from "../../generated/engine.js";
import { clamp, type Point } from "../render/scale.ts";
import type { FigureContext, InteractionState, PanelContext, Tool } from "./context.ts";
import { ignoreSessionEnd } from "./rejections.ts";

/** For a mouse and the keyboard's cursor, in CSS pixels. */
export const HIT_RADIUS = 10;
const SPRAY_RADIUS = 22;

export class InteractionController implements InteractionState {
  readonly overlay = document.createElement("div");
  position?: Point;
  activeTool?: Tool;
  isKeyboardDriven = false;
  hitRadius = HIT_RADIUS;
  hitTestResult?: HitTestResult;

  readonly #figure: FigureContext;
  readonly #view: PanelContext;
  #isHitTestPending = false;

  constructor(figure: FigureContext, view: PanelContext) {
    this.#figure = figure;
    this.#view = view;
  }

  get tool(): Tool {
    return this.#view.panel.click === "add" ? this.#figure.tool : "move";
  }

  /** Moves to a position on the canvas, clamped to the plot area. */
  moveToPixel([x, y]: Point): void {
    const { box, x: xScale, y: yScale } = this.#view.plot;
    this.moveTo([
      xScale.invert(clamp(x, box.left, box.left + box.width)),
      yScale.invert(clamp(y, box.top, box.top + box.height)),
    ]);
  }

  moveTo(position: Point | undefined): void {
    this.position = position;
    if (position && this.activeTool === "move") this.#figure.applyChange("drag", ...position);
    else if (this.activeTool) this.#applyTool(this.activeTool);
    this.refresh();
  }

  beginGesture(tool: Tool): void {
    if (this.activeTool) return;
    this.activeTool = tool;
    this.#figure.isHintVisible = false;
    this.#figure.player.pause();
    this.#applyTool(tool);
    this.#render();
  }

  endGesture(method: "release" | "cancel"): void {
    if (!this.activeTool) return;
    this.activeTool = undefined;
    this.#figure.applyChange(method);
    this.hitTestResult = undefined;
    this.#render();
  }

  hitTest(position: Point): Promise<HitTestResult> {
    return this.#figure.player.session.call("hitTest", this.#view.panel.id, ...position, this.hitRadius);
  }

  /** Moves to the handle or point at `index`. */
  async moveToTarget(index: number): Promise<void> {
    const [x, y] = await this.#figure.player.session.call("focusTarget", this.#view.panel.id, index);
    if (x !== undefined) this.moveTo([x, y]);
  }

  /** Reads the values at `position` again. At most one hit test is pending. */
  refresh(): void {
    const { position } = this;
    if (!position) this.hitTestResult = undefined;
    this.#render();
    if (!position || this.#isHitTestPending || (this.activeTool && !this.isKeyboardDriven)) return;
    this.#isHitTestPending = true;
    this.hitTest(position)
      .finally(() => {
        this.#isHitTestPending = false;
      })
      .then((result) => {
        this.hitTestResult = result;
        if (this.position === position) this.#render();
        else this.refresh();
      }, ignoreSessionEnd);
  }

  #applyTool(tool: Tool): void {
    if (!this.position) return;
    const radius = tool === "spray" ? SPRAY_RADIUS : this.hitRadius;
    this.#figure.applyChange(tool === "move" ? "press" : tool, this.#view.panel.id, ...this.position, radius);
  }

  #render(): void {
    const { panel, stage } = this.#view;
    const canDrag = this.tool === "move" && this.hitTestResult?.target;
    const hoverCursor = canDrag
      ? "grab"
      : { add: "crosshair", choose: "pointer", paint: "cell", nothing: "" }[panel.click];
    stage.style.cursor =
      this.activeTool === "move" && panel.click !== "paint" ? "grabbing" : this.position ? hoverCursor : "";
    render(this.#figure.settings.deferred?.renderOverlay(this.#figure, this.#view, this), this.overlay);
  }
}
