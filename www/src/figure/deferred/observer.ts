// A coin to flip or a die to roll. Its outcome is the next observation of the scene's data, so a replay gives the same.

import { html, nothing, svg, type TemplateResult } from "lit/html.js";
import type { SceneMetadata } from "../../../generated/engine.js";
import { createMessage, type MessageDescriptor } from "../../i18n/texts.ts";
import { getCoinSide, isCoin } from "../../render/view-options.ts";
import type { FigureContext } from "../context.ts";
import { prefersReducedMotion } from "../environment.ts";
import { ignoreSessionEnd } from "../rejections.ts";
import { renderButton, renderMessage } from "../widgets.ts";

type Device = "coin" | "die" | "observe";

/** The observation at `step` of the scene that `metadata` describes. `point` is undefined until it has been read. */
interface Outcome {
  metadata: SceneMetadata;
  step: number;
  point?: number[];
}

const BATCH_SIZE = 10;
const TOSS_DURATION_MS = 420;
const TOSS_KEYFRAMES: Record<Device, string[]> = {
  coin: ["translateY(0) rotateX(0deg)", "translateY(-45%) rotateX(360deg)", "translateY(0) rotateX(720deg)"],
  die: ["translateY(0) rotate(0deg)", "translateY(-30%) rotate(200deg)", "translateY(0) rotate(360deg)"],
  observe: [],
};
/** The cells of a 3 × 3 grid that have a pip, for the faces 1 to 6. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const outcomes = new WeakMap<FigureContext, Outcome>();

function selectDevice(metadata: SceneMetadata): Device {
  if (isCoin(metadata)) return "coin";
  return metadata.schema?.kind === "category" && metadata.source === "simulated" ? "die" : "observe";
}

/** The latest observation. It is read from the engine when the timeline is not playing, and then rendered. */
function getOutcome(figure: FigureContext): Outcome {
  const { metadata, step, session, isPlaying, isInGesture } = figure.player;
  const previous = outcomes.get(figure);
  if (previous?.step === step && (previous.metadata === metadata || isInGesture)) return previous;
  // A change of the prior keeps the face up, so that it is not announced again.
  const outcome: Outcome = { metadata, step, point: previous?.step === step ? previous.point : undefined };
  if (isPlaying) return outcome;
  outcomes.set(figure, outcome);
  if (step > 0) {
    session.call("results", step).then(({ data }) => {
      outcome.point = data.every(({ length }) => length === step) ? data.map((column) => column[step - 1]) : undefined;
      figure.render();
    }, ignoreSessionEnd);
  }
  return outcome;
}

/** Advances by `count` observations. Past the end of simulated data, it simulates more. */
async function observeNext(figure: FigureContext, device: Device, count: number): Promise<void> {
  const { player } = figure;
  const keyframes = { transform: TOSS_KEYFRAMES[device] };
  if (!prefersReducedMotion())
    figure.node.querySelector(".face")?.animate(keyframes, { duration: TOSS_DURATION_MS, easing: "ease-out" });
  await player.waitForChanges();
  const { step, metadata } = player;
  const sampleSize = findSampleSize(metadata);
  const missingCount = step + count - metadata.stepCount;
  if (missingCount > 0 && sampleSize !== undefined) {
    await figure.applyChange("set", "n", 0, Float64Array.of(sampleSize + missingCount), false, false);
  }
  player.animateBy(step + count - player.step);
  figure.render();
}

const findSampleSize = ({ controls }: SceneMetadata): number | undefined =>
  controls.find(({ key }) => key === "n")?.entries[0].value;

function describePoint(point: number[], device: Device, { observations }: SceneMetadata): MessageDescriptor {
  if (device === "coin") return getCoinSide(point[0]);
  const coordinates = point.map((value) => createMessage("plain", value));
  return observations[point[0]] ?? coordinates.reduce((list, next) => createMessage("ui.observe.list", list, next));
}

function renderFace({ texts, player }: FigureContext, device: Device, outcome: number | undefined): TemplateResult {
  const hasPips = device === "die" && outcome !== undefined && player.metadata.observations.length <= PIPS.length;
  const getText = (value: number): string =>
    device === "coin" ? texts.format(`${getCoinSide(value).key}.face`) : String(value + 1);
  const renderPip = (cell: number): TemplateResult =>
    svg`<circle class="pip" cx=${14 + 10 * (cell % 3)} cy=${14 + 10 * Math.floor(cell / 3)} r="3.6"></circle>`;
  return html`<svg class="face ${device === "coin" && outcome === 1 ? "heads" : ""}" viewBox="0 0 48 48" aria-hidden="true">
    ${
      device === "coin"
        ? svg`<circle cx="24" cy="24" r="22.5"></circle><circle class="rim" cx="24" cy="24" r="18"></circle>`
        : svg`<rect x="3" y="3" width="42" height="42" rx="9"></rect>`
    }
    ${hasPips ? PIPS[outcome].map(renderPip) : svg`<text x="24" y="31">${outcome === undefined ? "?" : getText(outcome)}</text>`}</svg>`;
}

export function renderObserver(figure: FigureContext): unknown {
  const { texts, player } = figure;
  const { metadata } = player;
  if (!metadata.schema) return nothing;
  const device = selectDevice(metadata);
  const { step, point } = getOutcome(figure);
  const isExhausted = step >= metadata.stepCount && findSampleSize(metadata) === undefined;
  const createHandler = (count: number) => (): unknown => isExhausted || observeNext(figure, device, count);
  const result = point && createMessage(`ui.${device}.result`, step, describePoint(point, device, metadata));
  const restart = (): void => player.requestSeek(0);
  return html`<div class="observer">
    ${device === "observe" ? nothing : html`<div @click=${createHandler(1)}>${renderFace(figure, device, point?.[0])}</div>`}
    <div>
      <div class="button-group">
        <button class="primary" aria-disabled=${isExhausted || nothing} @click=${createHandler(1)}>${texts.format(`ui.${device}`)}</button>
        <button aria-disabled=${isExhausted || nothing} @click=${createHandler(BATCH_SIZE)}>${texts.format("ui.observe.batch", BATCH_SIZE)}</button>
        ${renderButton({ icon: "replay", label: texts.format("ui.observe.restart"), onClick: restart, disabled: step === 0 })}
      </div>
      <p role="status">${renderMessage(texts, result ?? (step === 0 ? "status.prior" : ""))}</p>
    </div></div>`;
}
