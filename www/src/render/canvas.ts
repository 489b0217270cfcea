// The surface that paints on a canvas.

import { createCache } from "../i18n/cache.ts";
import { FONT } from "./palette.ts";
import type { Box, PathBuilder, PathStyle, Surface, TextSpan, TextStyle } from "./surface.ts";

const SOLID: number[] = [];
const getCachedWidth = createCache<number>(2000);
let scratchCanvas: HTMLCanvasElement | undefined;

const getContext = (canvas: HTMLCanvasElement): CanvasRenderingContext2D =>
  canvas.getContext("2d") as CanvasRenderingContext2D;

/** Resizing clears a canvas and reallocates it, so it is done only when needed. */
function resizeCanvas(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  return getContext(canvas);
}

export class CanvasSurface implements Surface {
  readonly #context: CanvasRenderingContext2D;
  #style?: PathStyle;
  #size = 0;
  readonly #font: string;

  /** Sizes `canvas` for `pixelRatio` device pixels to a CSS pixel, and fills it with `background`: a color or an image. */
  constructor(
    canvas: HTMLCanvasElement,
    width: number,
    height: number,
    pixelRatio: number,
    background?: string | HTMLCanvasElement,
    font: string = FONT,
  ) {
    this.#font = font;
    const context = resizeCanvas(canvas, Math.round(width * pixelRatio), Math.round(height * pixelRatio));
    context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
    context.lineJoin = "round";
    context.direction = "ltr";
    context.imageSmoothingEnabled = false;
    this.#context = context;
    if (typeof background === "string")
      this.#applyStyle({ color: background, opacity: 1 }).fillRect(0, 0, width, height);
    else if (background) this.#applyStyle({ color: "#000", opacity: 1 }).drawImage(background, 0, 0, width, height);
  }

  draw(style: PathStyle, trace: (path: PathBuilder) => void): void {
    const context = this.#applyStyle(style);
    context.beginPath();
    trace(context);
    if (style.width) context.stroke();
    else context.fill("evenodd");
  }

  text(spans: TextSpan[], x: number, y: number, { color, opacity, size, halo }: TextStyle, anchor: number): void {
    const widths = spans.map((span) => this.measure(span.text, span.size));
    let left = x - anchor * widths.reduce((sum, width) => sum + width, 0);
    spans.forEach(({ text, size: spanSize, baselineOffset }, index) => {
      if (!text) return;
      const baseline = y + baselineOffset;
      this.#applyFontSize(spanSize);
      if (halo)
        this.#applyStyle({ color: halo, opacity: 0.85 * opacity, width: size / 3.5 }).strokeText(text, left, baseline);
      this.#applyStyle({ color, opacity }).fillText(text, left, baseline);
      left += widths[index];
    });
  }

  measure(text: string, size: number): number {
    return getCachedWidth(`${size} ${this.#font} ${text}`, () => this.#applyFontSize(size).measureText(text).width);
  }

  image(rgba: Uint8Array<ArrayBuffer>, columns: number, box: Box, opacity: number): void {
    if (rgba.length === 0) return;
    const pixels = new ImageData(new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length), columns);
    scratchCanvas ??= document.createElement("canvas");
    resizeCanvas(scratchCanvas, pixels.width, pixels.height).putImageData(pixels, 0, 0);
    this.#applyStyle({ color: "#000", opacity }).drawImage(scratchCanvas, box.left, box.top, box.width, box.height);
  }

  clip(box: Box, paint: () => void): void {
    const context = this.#context;
    const size = this.#size;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    paint();
    context.restore();
    this.#style = undefined;
    this.#size = size;
  }

  /** Thousands of dots share one style, and setting a color costs more than drawing a dot. */
  #applyStyle(style: PathStyle): CanvasRenderingContext2D {
    const context = this.#context;
    if (style === this.#style) return context;
    this.#style = style;
    context.globalAlpha = style.opacity;
    if (style.width) {
      context.strokeStyle = style.color;
      context.lineWidth = style.width;
      context.lineCap = style.buttCap ? "butt" : "round";
      context.setLineDash(style.dash ?? SOLID);
    } else context.fillStyle = style.color;
    return context;
  }

  #applyFontSize(size: number): CanvasRenderingContext2D {
    if (size !== this.#size) this.#context.font = `${size}px ${this.#font}`;
    this.#size = size;
    return this.#context;
  }
}
