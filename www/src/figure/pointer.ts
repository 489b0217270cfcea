// Mouse, pen and touch in a panel. A finger that swipes up or down scrolls the page, unless it starts on a handle.

import { findRole, hitsHandle, hitsPoint } from "../render/hit.ts";
import { contains, type Point } from "../render/scale.ts";
import type { FigureContext, PanelContext } from "./context.ts";
import { HIT_RADIUS, type InteractionController } from "./interaction.ts";

const TOUCH_HIT_RADIUS = 18;
/** A finger that has moved farther than this was not tapping. */
const TAP_TOLERANCE = 10;
/** A finger picks up a point, or starts to paint, by resting on it for this long, or by moving sideways. */
const HOLD_DELAY_MS = 250;

export function listenToPointers(figure: FigureContext, view: PanelContext, interaction: InteractionController): void {
  const { stage } = view;
  let pressedPointer: { id: number; pixel: Point } | undefined;
  /** Defined while a finger is on a point that it has not picked up yet. */
  let holdTimer: ReturnType<typeof setTimeout> | undefined;

  function cancelHold(): void {
    clearTimeout(holdTimer);
    holdTimer = undefined;
  }

  function pickUpPoint(): void {
    cancelHold();
    if (!pressedPointer) return;
    interaction.moveToPixel(pressedPointer.pixel);
    interaction.beginGesture("move");
  }

  function getPixel({ clientX, clientY }: PointerEvent): Point {
    // The host page may scale the figure, as slide shows do.
    const { left, top, width, height } = stage.getBoundingClientRect();
    return [((clientX - left) * view.size[0]) / width, ((clientY - top) * view.size[1]) / height];
  }

  function trackPointer(event: PointerEvent): Point {
    const pixel = getPixel(event);
    interaction.isKeyboardDriven = false;
    interaction.hitRadius = event.pointerType === "touch" ? TOUCH_HIT_RADIUS : HIT_RADIUS;
    if (interaction.activeTool || contains(view.plot.box, pixel, interaction.hitRadius / 2))
      interaction.moveToPixel(pixel);
    else interaction.moveTo(undefined);
    return pixel;
  }

  stage.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    cancelHold();
    interaction.endGesture("release");
    const pixel = trackPointer(event);
    const { panel, plot } = view;
    if (!interaction.position) return;
    pressedPointer = { id: event.pointerId, pixel };
    const isTouch = event.pointerType === "touch";
    if (panel.click === "add" && (event.button === 2 || event.altKey)) interaction.beginGesture("erase");
    else if (event.button !== 0) return;
    else if (hitsHandle(panel, plot, pixel, interaction.hitRadius) || interaction.tool !== "move")
      interaction.beginGesture(interaction.tool);
    else if (!isTouch && panel.click !== "nothing") interaction.beginGesture("move");
    else if (isTouch && (panel.click === "paint" || hitsPoint(panel, plot, pixel, interaction.hitRadius)))
      holdTimer = setTimeout(pickUpPoint, HOLD_DELAY_MS);
    if (interaction.activeTool) stage.setPointerCapture(event.pointerId);
  });

  // These follow the pointer events, and are the only events that can keep one touch from scrolling.
  for (const type of ["touchstart", "touchmove"]) {
    stage.addEventListener(type, (event) => interaction.activeTool && event.cancelable && event.preventDefault(), {
      passive: false,
    });
  }

  stage.addEventListener("pointermove", (event) => {
    if (!event.isPrimary || (interaction.activeTool && interaction.isKeyboardDriven)) return;
    if (holdTimer && pressedPointer) {
      const [dx, dy] = getPixel(event).map((value, axis) => Math.abs(value - (pressedPointer?.pixel[axis] ?? 0)));
      if (dx > Math.max(dy, TAP_TOLERANCE / 2)) pickUpPoint();
      else if (dy > TAP_TOLERANCE) cancelHold();
    }
    const pixel = trackPointer(event);
    if (event.pointerType !== "touch" && !interaction.activeTool)
      figure.setHighlight(interaction.position && findRole(view.panel, view.plot, pixel), "symbols");
  });

  stage.addEventListener("pointerup", (event) => {
    if (pressedPointer?.id !== event.pointerId) return;
    const [x, y] = getPixel(event);
    const isTap =
      event.pointerType === "touch" &&
      Math.hypot(x - pressedPointer.pixel[0], y - pressedPointer.pixel[1]) < TAP_TOLERANCE;
    pressedPointer = undefined;
    cancelHold();
    if (isTap && view.panel.click !== "nothing") interaction.beginGesture("move");
    const hadGesture = interaction.activeTool;
    interaction.endGesture("release");
    // After a tap that changed nothing, the values stay up until the next touch.
    if (event.pointerType === "touch" && (hadGesture || !isTap)) interaction.moveTo(undefined);
    else if (event.pointerType === "touch") {
      addEventListener("pointerdown", () => interaction.moveTo(undefined), { once: true, capture: true });
    }
  });

  stage.addEventListener("pointercancel", () => {
    pressedPointer = undefined;
    cancelHold();
    interaction.endGesture("cancel");
    interaction.moveTo(undefined);
  });

  stage.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "touch" || interaction.activeTool || interaction.isKeyboardDriven) return;
    interaction.moveTo(undefined);
    figure.setHighlight(undefined, "symbols");
  });

  stage.addEventListener(
    "contextmenu",
    (event) => view.panel.click === "add" && interaction.position && event.preventDefault(),
  );
}
