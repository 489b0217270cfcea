// The notice that an exercise hides something, with the button that reveals it.

import { html, nothing } from "lit/html.js";
import type { FigureContext } from "../figure/context.ts";

export function renderExerciseBar(figure: FigureContext): unknown {
  const { texts, player } = figure;
  const { exercise, source } = player.metadata;
  const { hidesAnswers, isRevealed } = exercise;
  const hidesTruth = exercise.hidesTruth && source === "simulated";
  if (!hidesTruth && !hidesAnswers && !isRevealed) return nothing;
  const notice = isRevealed ? "revealed" : hidesTruth ? (hidesAnswers ? "both" : "truth") : "answers";
  return html`<div class="note" part="exercise"><p role="status">${texts.format(`exercise.notice.${notice}`)}</p>
    <button part="reveal" @click=${() => figure.applyChange("setRevealed", !isRevealed)}
      >${texts.format(isRevealed ? "exercise.conceal" : "exercise.reveal")}</button></div>`;
}
