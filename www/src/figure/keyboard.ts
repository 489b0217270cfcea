// The keyboard's cursor in the focused panel.

import type { Point } from "../render/scale.ts";
import type { PanelContext } from "./context.ts";
import { HIT_RADIUS, type InteractionController } from "./interaction.ts";
import { ignoreSessionEnd } from "./rejections.ts";

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TARGET_OFFSETS: Record<string, number> = { n: 1, p: -1 };

export function listenToKeys(view: PanelContext, interaction: InteractionController): void {
  const { stage } = view;
  let targetIndex: number | undefined;
  // Some keys wait for the engine, and those typed after them must wait too.
  let keyQueue: Promise<unknown> = Promise.resolve();

  function moveCursor([dx, dy]: Point, fraction: number): void {
    const { box, x, y } = view.plot;
    const from = interaction.position
      ? [x(interaction.position[0]), y(interaction.position[1])]
      : [box.left + box.width / 2, box.top + box.height / 2];
    interaction.moveToPixel([from[0] + dx * fraction * box.width, from[1] + dy * fraction * box.height]);
  }

  async function activate(): Promise<void> {
    if (interaction.activeTool) return interaction.endGesture("release");
    const isOnTarget =
      interaction.tool === "move" && interaction.position && (await interaction.hitTest(interaction.position)).target;
    if (isOnTarget || view.panel.click !== "nothing") interaction.beginGesture(interaction.tool);
    if (!isOnTarget) interaction.endGesture("release");
  }

  function erase(): void {
    interaction.endGesture("release");
    interaction.beginGesture("erase");
    interaction.endGesture("release");
  }

  function getAction({ key, shiftKey }: KeyboardEvent): (() => unknown) | undefined {
    const arrow = ARROWS[key];
    const targetOffset = TARGET_OFFSETS[key.toLowerCase()];
    if (arrow) return () => moveCursor(arrow, shiftKey ? 0.1 : 0.02);
    if (key === "Enter" || key === " ") return activate;
    if ((key === "Delete" || key === "Backspace") && view.panel.click === "add") return erase;
    if (!targetOffset) return;
    return () => {
      targetIndex = targetIndex === undefined ? Math.min(targetOffset, 0) : targetIndex + targetOffset;
      return interaction.activeTool ?? interaction.moveToTarget(targetIndex);
    };
  }

  function showCursor(): void {
    interaction.isKeyboardDriven = true;
    interaction.hitRadius = HIT_RADIUS;
    if (!interaction.position) moveCursor([0, 0], 0);
  }

  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = getAction(event);
    if (event.key === "Escape" && interaction.activeTool) interaction.endGesture("cancel");
    else if (action) keyQueue = keyQueue.then(showCursor).then(action).catch(ignoreSessionEnd);
    else return;
    event.preventDefault();
  });

  stage.addEventListener("focus", () => stage.matches(":focus-visible") && !interaction.activeTool && showCursor());

  stage.addEventListener("blur", () => {
    interaction.endGesture("release");
    interaction.isKeyboardDriven = false;
    interaction.moveTo(undefined);
  });
}
