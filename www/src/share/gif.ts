// A looping GIF of the whole timeline.

import { GIFEncoder, nearestColorIndex, type Palette, quantize } from "gifenc";
import type { Frame, SceneMetadata } from "../../generated/engine.js";
import { resolvePalette } from "../render/render-options.ts";
import { type ImageOptions, paintImage, prepareLayout, selectWidth } from "./images.ts";
import { getPrimaryPanelIds, type Snapshot, type TaskContext, withSessionCopy, yieldToEventLoop } from "./snapshot.ts";

/** By the number of panels. Four are laid out 2 × 2. */
const WIDTHS = [480, 680, 900, 640, 900];
/** Zenn accepts 3 MB. */
const MAX_BYTES = 2_800_000;
const TICK_MS = 80;
const MAX_TICKS = 100;
const FIRST_FRAME_MS = 800;
const LAST_FRAME_MS = 2400;
const COLOR_DEPTH = 6;
/** The transparent index, for a pixel that is the same as in the previous frame. */
const UNCHANGED = 2 ** COLOR_DEPTH - 1;
const DISPOSAL_KEEP = 1;
/** The fractions of the animation from which its layout and its palette are computed. */
const SAMPLE_FRACTIONS = [0, 0.15, 0.4, 0.7, 1];
/** A prime, so that the sampled pixels do not line up in columns. */
const PIXEL_STRIDE = 23;

/** The figure's playback curve, sped up if it would exceed `MAX_TICKS`. */
function computeSchedule({ stepCount, playbackCurve: [start, growth] }: SceneMetadata): {
  tickCount: number;
  getTime(fraction: number): number;
} {
  const seconds = growth > 1e-9 ? Math.log1p((growth * stepCount) / start) / growth : stepCount / start;
  const ease = (fraction: number): number => Math.expm1(growth * seconds * fraction) / Math.expm1(growth * seconds);
  return {
    tickCount: Math.min(Math.ceil((1000 * seconds) / TICK_MS), MAX_TICKS) || 0,
    getTime: (fraction) => stepCount && stepCount * (growth > 1e-9 ? ease(fraction) : fraction),
  };
}

/** One palette for all frames, so that colors do not flicker and unchanged pixels compress away. */
function computePalette(samples: Uint32Array[], background: string): Palette {
  const colors = quantize(
    new Uint8Array(Uint32Array.from(samples.flatMap((pixels) => [...pixels])).buffer),
    UNCHANGED - 1,
  );
  return [[1, 3, 5].map((start) => Number.parseInt(background.slice(start, start + 2), 16)), ...colors];
}

/** Returns a function that converts each successive frame to indices into `palette`. */
function createIndexer(palette: Palette, size: number): (pixels: Uint32Array) => Uint8Array {
  // A cache with six bits per channel. gifenc's own lasts for one frame only, and is too coarse for pale fills.
  const nearest = new Uint8Array(2 ** 18).fill(UNCHANGED);
  const displayed = new Uint8Array(size).fill(UNCHANGED);
  const indices = new Uint8Array(size);
  return (pixels) => {
    for (let offset = 0; offset < size; offset++) {
      const pixel = pixels[offset];
      const key = ((pixel >> 2) & 0x3f) | ((pixel >> 4) & 0xfc0) | ((pixel >> 6) & 0x3f000);
      if (nearest[key] === UNCHANGED) {
        nearest[key] = nearestColorIndex(palette, [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255]);
      }
      // Unbroken runs compress best, so a run of one color continues through unchanged pixels of that color.
      const colorIndex = nearest[key];
      indices[offset] = colorIndex === displayed[offset] && colorIndex !== indices[offset - 1] ? UNCHANGED : colorIndex;
      displayed[offset] = colorIndex;
    }
    return indices;
  };
}

/** By default it omits the secondary panels, and the captions, which would change too fast to read. */
export function exportGif(snapshot: Snapshot, task: TaskContext, options: ImageOptions): Promise<Blob> {
  return withSessionCopy(snapshot, task, async (session) => {
    const { tickCount, getTime } = computeSchedule(snapshot.metadata);
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    const sampleFrames: Frame[] = [];
    for (const fraction of SAMPLE_FRACTIONS) {
      task.onProgress?.(0.1 * fraction);
      sampleFrames.push(await session.frame(getTime(fraction)));
    }
    const last = sampleFrames[sampleFrames.length - 1];
    const { panels = getPrimaryPanelIds(last, snapshot.host.panelIds), textParts = ["heading", "titles", "legends"] } =
      options;
    const resolvedOptions: ImageOptions = { ...options, panels, textParts };
    const prepared = await prepareLayout(
      session,
      snapshot,
      sampleFrames,
      { ...resolvedOptions, width: selectWidth(WIDTHS, last, resolvedOptions) },
      1,
    );
    const { width, height } = prepared.layout;
    const renderPixels = async (fraction: number): Promise<Uint32Array> => {
      const frame = await session.frame(getTime(fraction));
      await yieldToEventLoop(task);
      paintImage({ ...prepared, frame, progress: getTime(fraction) / (snapshot.metadata.stepCount || 1) }, canvas, 1);
      return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
    };

    const samples: Uint32Array[] = [];
    for (const fraction of SAMPLE_FRACTIONS) {
      const pixels = await renderPixels(fraction);
      samples.push(pixels.filter((pixel, offset) => offset % PIXEL_STRIDE === 0 && pixel !== pixels[0]));
    }
    const palette = computePalette(samples, resolvePalette(prepared.renderOptions).colors.paper);
    await yieldToEventLoop(task);
    const convertToIndices = createIndexer(palette, width * height);
    const table = Array.from({ length: UNCHANGED + 1 }, (_, index) => palette[index] ?? palette[0]);

    const gif = GIFEncoder();
    for (let tick = 0, frameBytes = 0; tick <= tickCount; ) {
      task.onProgress?.(0.1 + (0.9 * tick) / (tickCount || 1));
      const writtenBytes = gif.bytesView().length;
      // Drops frames to stay within `MAX_BYTES`, without changing the duration.
      const remainingFrameCount = Math.max(1, (MAX_BYTES - writtenBytes) / (frameBytes || 1) - 1);
      const stride = Math.max(1, Math.ceil((tickCount - tick) / remainingFrameCount));
      const delay = tick === tickCount ? LAST_FRAME_MS : tick === 0 ? FIRST_FRAME_MS : stride * TICK_MS;
      gif.writeFrame(convertToIndices(await renderPixels(tick / (tickCount || 1))), width, height, {
        palette: tick === 0 ? table : undefined,
        colorDepth: COLOR_DEPTH,
        delay,
        transparent: tick > 0,
        transparentIndex: UNCHANGED,
        dispose: DISPOSAL_KEEP,
      });
      frameBytes = gif.bytesView().length - writtenBytes;
      tick += stride;
    }
    gif.finish();
    return new Blob([gif.bytesView()], { type: "image/gif" });
  });
}
