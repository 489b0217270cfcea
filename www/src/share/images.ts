// Static images of a scene: a canvas, a PNG file and an SVG file.

import type { Frame } from "../../generated/engine.js";
import type { RemoteSession } from "../engine/client.ts";
import { CanvasSurface } from "../render/canvas.ts";
import { paintFigure } from "../render/figure.ts";
import { computeLayout, computeViewport, type FigureLayout, type FigureLayoutOptions } from "../render/layout.ts";
import { getEngineColors, type Theme } from "../render/palette.ts";
import { BASE_FONT_SIZE, type RenderOptions, resolvePalette } from "../render/render-options.ts";
import { SvgSurface } from "../render/svg.ts";
import { type Snapshot, type TaskContext, withSessionCopy } from "./snapshot.ts";

export interface ImageOptions extends Pick<FigureLayoutOptions, "panels" | "textParts"> {
  theme: Theme;
}

interface PreparedLayout {
  layout: FigureLayout;
  renderOptions: RenderOptions;
}

export interface StaticImage extends PreparedLayout {
  frame: Frame;
  /** The fraction of the timeline that precedes the frame. */
  progress: number;
}

/** For one, two, and three or more panels. */
const IMAGE_WIDTHS = [560, 800, 1100];
const PIXEL_RATIO = 2;

export const selectWidth = (widths: number[], frame: Frame, { panels }: ImageOptions): number =>
  widths[Math.min((panels ?? frame.panels).length, widths.length) - 1] ?? widths[0];

const createMeasurer = (renderOptions: RenderOptions): CanvasSurface =>
  new CanvasSurface(document.createElement("canvas"), 1, 1, 1, undefined, resolvePalette(renderOptions).font);

/** Computes a layout that fits each of `sampleFrames`, and sets the viewport of `session` to it. */
export async function prepareLayout(
  session: RemoteSession,
  { texts, metadata, host }: Snapshot,
  sampleFrames: Frame[],
  options: ImageOptions & FigureLayoutOptions,
  pixelRatio: number,
): Promise<PreparedLayout> {
  const { theme } = options;
  // The page's colors were chosen for its own theme.
  const palette = theme === host.theme ? host.palette : undefined;
  const renderOptions = { texts, theme, palette, fontSize: BASE_FONT_SIZE };
  const layoutOptions = { ...options, metadata, view: host.viewOptions };
  const layout = computeLayout(createMeasurer(renderOptions), sampleFrames, layoutOptions, renderOptions);
  await session.call("setColors", getEngineColors(resolvePalette(renderOptions)));
  await session.call(
    "resize",
    ...computeViewport(layout, sampleFrames[sampleFrames.length - 1], renderOptions),
    pixelRatio,
  );
  return { layout, renderOptions };
}

/** `session` is a copy of the figure's. */
export async function computeImage(
  session: RemoteSession,
  snapshot: Snapshot,
  options: ImageOptions,
): Promise<StaticImage> {
  const { step, metadata } = snapshot;
  const sampleFrame = await session.frame(step);
  const width = selectWidth(IMAGE_WIDTHS, sampleFrame, options);
  const prepared = await prepareLayout(session, snapshot, [sampleFrame], { ...options, width }, PIXEL_RATIO);
  return { ...prepared, frame: await session.frame(step), progress: step / (metadata.stepCount || 1) };
}

export function computeImageOnCopy(snapshot: Snapshot, options: ImageOptions, task: TaskContext): Promise<StaticImage> {
  return withSessionCopy(snapshot, task, (session) => {
    session.onProgress = task.onProgress;
    return computeImage(session, snapshot, options);
  });
}

export function paintImage(
  { frame, layout, renderOptions, progress }: StaticImage,
  canvas = document.createElement("canvas"),
  pixelRatio = PIXEL_RATIO,
): HTMLCanvasElement {
  const { colors, font } = resolvePalette(renderOptions);
  const surface = new CanvasSurface(canvas, layout.width, layout.height, pixelRatio, colors.paper, font);
  paintFigure(surface, frame, layout, renderOptions, progress);
  return canvas;
}

export const encodePng = (canvas: HTMLCanvasElement): Promise<Blob> =>
  new Promise((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob
        ? resolve(blob)
        : reject(new Error(`A ${canvas.width} × ${canvas.height} canvas could not be encoded as PNG`)),
    ),
  );

function encodeDataUrl(rgba: Uint8Array<ArrayBuffer>, width: number): string {
  const pixels = new ImageData(new Uint8ClampedArray(rgba), width);
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels.width, height: pixels.height });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

export function encodeSvg({ frame, layout, renderOptions, progress }: StaticImage): Blob {
  const { colors, font } = resolvePalette(renderOptions);
  const measurer = createMeasurer(renderOptions);
  const surface = new SvgSurface({
    measure: (text, size) => measurer.measure(text, size),
    encode: encodeDataUrl,
    digits: 2,
  });
  paintFigure(surface, frame, layout, renderOptions, progress);
  const metadata = {
    title: layout.heading || renderOptions.texts.format("title"),
    language: renderOptions.texts.language,
    paper: colors.paper,
    font,
  };
  return new Blob([surface.finish(layout.width, layout.height, metadata)], { type: "image/svg+xml" });
}
