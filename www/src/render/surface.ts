// The drawing interface that canvas and SVG implement. Lengths are CSS pixels, from the top left.

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The part of a canvas context that traces a path. */
export type PathBuilder = Pick<CanvasPath, "moveTo" | "lineTo" | "rect" | "arc">;

/** With a `width` a stroke, and without one an even-odd fill. */
export interface PathStyle {
  color: string;
  opacity: number;
  width?: number;
  dash?: number[];
  /** Square ends, which are several times quicker to paint than round ones. */
  buttCap?: boolean;
}

export interface TextStyle {
  color: string;
  opacity: number;
  size: number;
  /** The color of an outline that keeps the text legible over marks. */
  halo?: string;
}

export interface TextSpan {
  text: string;
  size: number;
  /** How far its baseline lies below the line's middle. */
  baselineOffset: number;
}

export interface Surface {
  /** The only arcs traced are whole circles. */
  draw(style: PathStyle, trace: (path: PathBuilder) => void): void;
  /** Draws `spans` one after another, with the fraction `anchor` of their width before `x` and `y`. */
  text(spans: TextSpan[], x: number, y: number, style: TextStyle, anchor: number): void;
  measure(text: string, size: number): number;
  /** Unsmoothed RGBA pixels, `columns` to a row, stretched over `box`. */
  image(rgba: Uint8Array<ArrayBuffer>, columns: number, box: Box, opacity: number): void;
  clip(box: Box, paint: () => void): void;
}
