// Drives a <bayescope-demo> with simulated user input, and counts the frames that it paints.

import type { BayescopeDemo } from "../../../www/src/element/element.ts";

const DISPLAY_FRAME_MS = 1000 / 60;

export type Interaction = "play" | "point" | "slider";

let figure: BayescopeDemo;
let wasPainted = false;
let wasProgressShown = false;

const waitForAnimationFrame = (): Promise<number> => new Promise(requestAnimationFrame);
const queryAll = <T extends Element>(selector: string): T[] => [
  ...(figure.shadowRoot?.querySelectorAll<T>(selector) ?? []),
];

/** The figure paints a frame as soon as it arrives. It skips a panel that would not change, so strokes cannot be counted. */
function instrumentWorker(): void {
  globalThis.Worker = class extends Worker {
    constructor(url: string | URL) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        wasPainted ||= Boolean(data.value?.panels);
      });
    }
  };
}

async function measureTime(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The duration of `action`, and whether the figure showed a progress bar during it. */
async function measureLoading(action: () => Promise<unknown>) {
  const pollTimer = setInterval(() => {
    wasProgressShown ||= queryAll("progress").some((bar) => bar.checkVisibility({ opacityProperty: true }));
  }, 20);
  const ms = await measureTime(action).finally(() => clearInterval(pollTimer));
  return { ms, wasProgressShown };
}

export async function openFigure(scene: string) {
  const url = "/dist/element.js";
  instrumentWorker();
  await import(url);
  figure = document.createElement("bayescope-demo") as BayescopeDemo;
  const loading = setScene(scene);
  document.body.append(figure);
  return loading;
}

export function setScene(scene: string) {
  figure.setAttribute("scene", scene);
  return measureLoading(() => figure.ready.then(() => figure.seek(figure.step)));
}

/**
 * Presses the pointer at the center of each panel until one starts a drag, and returns a function that moves it.
 * If none does, it drags a slider.
 */
async function startPointDrag() {
  for (const stage of queryAll<HTMLElement>(".stage")) {
    const { x, y, width, height } = stage.getBoundingClientRect();
    const dispatchPointerEvent = (type: string, angle: number): boolean => {
      const clientX = x + width * (0.5 + 0.2 * Math.sin(angle));
      const clientY = y + height * (0.7 - 0.2 * Math.cos(angle));
      return stage.dispatchEvent(new PointerEvent(type, { clientX, clientY, isPrimary: true, pointerId: 1 }));
    };
    dispatchPointerEvent("pointerdown", 0);
    if (["grabbing", "cell"].includes(stage.style.cursor)) {
      return (frame: number) => dispatchPointerEvent("pointermove", 0.1 * (frame + 1));
    }
    dispatchPointerEvent("pointercancel", 0);
  }
  return startSliderDrag();
}

/** Returns a function that moves the first continuous parameter's slider back and forth, one step per frame. */
async function startSliderDrag() {
  const slider = queryAll<HTMLInputElement>(".controls input[type=range]").find(({ max }) => Number(max) >= 100);
  if (!slider) throw new Error("No parameter has a slider to drag");
  const start = slider.valueAsNumber;
  return (frame: number) => {
    slider.valueAsNumber = start + (20 - Math.abs(((frame + 1) % 40) - 20)) * (start > 20 ? -1 : 1);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

let advanceInteraction: (frame: number) => unknown;
let moveCount = 0;

export async function startInteraction(interaction: Interaction): Promise<void> {
  advanceInteraction =
    interaction === "play"
      ? () => figure.playing || figure.play()
      : await (interaction === "point" ? startPointDrag : startSliderDrag)();
  await runInteraction(10);
}

/** Sends one input event per display frame, as a browser does, and counts those in which the figure painted. */
export async function runInteraction(frameCount: number) {
  const start = await waitForAnimationFrame();
  let elapsedFrameCount = 0;
  let paintedFrameCount = 0;
  while (elapsedFrameCount < frameCount) {
    wasPainted = false;
    advanceInteraction(moveCount++);
    elapsedFrameCount = Math.round(((await waitForAnimationFrame()) - start) / DISPLAY_FRAME_MS);
    if (wasPainted) paintedFrameCount++;
  }
  return { paintedFrameCount, paintedFraction: paintedFrameCount / elapsedFrameCount };
}

/** The maximum number of display frames, over five trials, from one input event to the repaint. */
export async function measureInputLatency(): Promise<number> {
  let maxFrameCount = 0;
  for (let trial = 0; trial < 5; trial++) {
    do {
      wasPainted = false;
      await waitForAnimationFrame().then(waitForAnimationFrame);
    } while (wasPainted);
    const start = await waitForAnimationFrame();
    advanceInteraction(moveCount++);
    let now = start;
    while (!wasPainted && now - start < 1000) now = await waitForAnimationFrame();
    maxFrameCount = Math.max(maxFrameCount, Math.round((now - start) / DISPLAY_FRAME_MS));
  }
  return maxFrameCount;
}

export const measureSeek = (step: number): Promise<number> => measureTime(() => figure.seek(step));

let file: File;

export async function fetchFile(url: string): Promise<void> {
  file = new File([await (await fetch(url)).blob()], "points.csv");
}

export const loadFile = () => measureLoading(() => figure.load(file));

export const loadFileAndPaint = () => measureLoading(() => figure.load(file).then(() => figure.seek(figure.step)));

export async function measureExport(format: "link" | Parameters<BayescopeDemo["export"]>[0]) {
  let bytes = 0;
  const ms = await measureTime(async () => {
    bytes = format === "link" ? (await figure.link()).split("#")[1].length : (await figure.export(format)).size;
  });
  return { ms, bytes };
}
