// Paints a figure's first frame, with a progress bar or a question if its step takes long to compute.

import type { Figure } from "../figure/figure.ts";
import { createMessage } from "../i18n/texts.ts";

/** A link that would compute for longer than this asks first. */
const CONFIRM_THRESHOLD_SECONDS = 20;
/** A link that would compute for longer than this paints step 0 first, to give the progress bar a figure. */
const PROGRESS_THRESHOLD_SECONDS = 0.2;

/** The wait began at `startTime`. `onPaint` is called after each frame. */
export async function paintFirstFrame(
  figure: Figure,
  requestedStep: number,
  startTime: number,
  onPaint: () => void,
): Promise<void> {
  const { player } = figure;
  const step = Math.min(requestedStep, player.metadata.stepCount);
  const seconds = player.metadata.secondsPerStep * step;
  if (seconds > CONFIRM_THRESHOLD_SECONDS) {
    figure.message = {
      text: createMessage("ui.long-run", Number(seconds.toPrecision(2)), step),
      answers: [["ui.long-run.start", () => player.requestSeek(step)], ["ui.long-run.skip"]],
    };
  }
  const draw = (): Promise<void> => {
    player.waitingSince = startTime;
    return player.draw().then(onPaint);
  };
  if (seconds > PROGRESS_THRESHOLD_SECONDS) await draw();
  if (!figure.message) player.t = step;
  await draw();
}
